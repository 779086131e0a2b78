"""Converting the part "encoding", which models of formats 1 and 2 hold, to today's parts."""

from collections.abc import Sequence

import numpy as np

from ccsvm.model.parts.basic import Chain, Scaled, Stack
from ccsvm.model.parts.frames import FIRST_CODE, GAP, Codes, Effect, Filled, Matches, Pick


def encoding(
    numbers: list[str],
    categories: list[str],
    values: list[list[str]],
    median: np.ndarray,
    offset: np.ndarray,
    scale: np.ndarray,
    scaling: str,
    gapped: Sequence[int] = (),
    rated: Sequence[str] = (),
    rated_values: Sequence[list[str]] = (),
    effects: Sequence[np.ndarray] = (),
) -> Chain:
    """Its columns were the numbers, the indicators of values, those of gaps, and the effects."""
    count, known = len(numbers), dict(zip(categories, values, strict=True))
    known |= zip(rated, rated_values, strict=True)
    code = {
        name: {value: code for code, value in enumerate(held, FIRST_CODE)} | {"": GAP}
        for name, held in known.items()
    }
    cells: list[tuple[int, ...]] = []
    for column, (name, held) in enumerate(zip(categories, values, strict=True), count):
        codes = [code[name][value] for value in held]
        cells += [(column, *codes[::-1])] if len(held) == 2 else [(column, c, -1) for c in codes]
    filled = Chain([Pick(np.arange(count)), Filled(median, np.array(gapped, np.intp))])
    members = [
        Chain([filled, Pick(np.arange(count)), Scaled(offset, scale)]),
        Matches(*np.array(cells, np.intp).reshape(-1, 3).T),
        Chain([filled, Pick(count + np.arange(len(gapped)))]),
    ]
    if scaling == "symmetric":
        members[1:] = [Chain([Stack(members[1:]), Scaled(np.array(0.5), np.array(0.5))])]
    for name, held, amounts in zip(rated, rated_values, effects, strict=True):
        levels, order = np.unique([code[name][value] for value in held], return_index=True)
        column = count + categories.index(name)
        members.append(Effect([column], [levels], np.arange(len(levels)), amounts[order]))
    return Chain([Codes([*[None] * count, *known.values()], numbers + categories), Stack(members)])
