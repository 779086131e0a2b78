"""Where the files of a catalogued source come from, and where they are kept."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ccsvm.benchmark.catalog import RawFile, Source
from ccsvm.paths import project_root

if TYPE_CHECKING:
    from ccsvm.benchmark.download import Download

RAW = "resources/downloads/{origin}/{source}/{file}"
_BUNDLE = project_root() / "resources" / "data"


def origin_of(config: Mapping[str, Any], source: Source) -> str:
    is_bundled = (_BUNDLE / source.name).is_dir() and not config["force_download"]
    return "bundled" if is_bundled else "fetched"


def download_of(
    config: Mapping[str, Any], origin: str, source: Source, file: RawFile
) -> "Download":
    from ccsvm.benchmark.download import Download  # requests is slow to import

    mirror = str(_BUNDLE) if origin == "bundled" else config["mirror"]
    return Download(source, file, mirror, config["download_timeout"], config["download_attempts"])
