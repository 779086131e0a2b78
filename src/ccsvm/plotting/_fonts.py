"""The fonts of a figure: a trimmed main font, then whatever the user's names need."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

from fontTools import subset
from matplotlib import font_manager

from ccsvm.errors import InputError

_FULL_FONT = "DejaVu Sans"  # ships with matplotlib
_TRIMMED_FONT = "CcsvmSans"
_TRIMMED_CHARACTERS = [*range(0x20, 0x7F), 0x2026, 0x2212]  # ASCII, the ellipsis and the minus
_FAMILY_NAME_IDS = (1, 4, 6, 16)


@cache
def main_families() -> tuple[str, str]:
    """Register the common characters of the main font as a family of their own, to come first.

    Each PDF embeds a subset, and cutting it from the full font takes half of the drawing time.
    """
    options = subset.Options(layout_features=[], legacy_kern=True, notdef_outline=True)
    options.drop_tables += ["FFTM", "GDEF", "GPOS", "GSUB", "MATH"]
    folder = tempfile.mkdtemp(prefix="ccsvm-font-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    path = Path(folder, f"{_TRIMMED_FONT}.ttf")
    with subset.load_font(str(_font_path(_FULL_FONT)), options) as font:
        subsetter = subset.Subsetter(options)
        subsetter.populate(unicodes=_TRIMMED_CHARACTERS)
        subsetter.subset(font)
        for record in font["name"].names:
            if record.nameID in _FAMILY_NAME_IDS:
                record.string = _TRIMMED_FONT
        font.save(path)
    font_manager.fontManager.addfont(path)
    return _TRIMMED_FONT, _FULL_FONT


def installed_family(family: str) -> str:
    """Matplotlib would silently draw in another font."""
    try:
        properties = font_manager.FontProperties(family=[family])
        font_manager.findfont(properties, fallback_to_default=False)
    except ValueError as error:
        raise InputError(f"the font {family!r} of the figures is not installed") from error
    return family


def fallback_families(text: str) -> list[str]:
    """Installed font families for the characters that the main font lacks."""
    printable = {ord(character) for character in text if character.isprintable()}
    missing = _lacking(_FULL_FONT, printable)
    installed = {entry.name for entry in font_manager.fontManager.ttflist if entry.weight == 400}
    families = []
    for family in sorted(installed, key=lambda name: ("Sans" not in name, " SC" not in name, name)):
        if not missing:
            break
        if not family.startswith("Last Resort") and (left := _lacking(family, missing)) != missing:
            families.append(family)
            missing = left
    return families


def _font_path(family: str) -> str:
    return font_manager.findfont(font_manager.FontProperties(family=[family]))


def _lacking(family: str, characters: set[int]) -> set[int]:
    font = font_manager.get_font(_font_path(family))
    return {character for character in characters if not font.get_char_index(character)}
