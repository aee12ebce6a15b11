"""Numbers as spreadsheets write them: 19,5 %, 1,234.5, 1 234."""

import re
from collections.abc import Iterable
from typing import Any

from ..errors import HistsemError, check_choice

_MISSING = {"", "na", "n/a", "nan", "null", "none", "-", "–", ".", "?"}
_SHAPES = {
    ".": re.compile(r"[-+]?(?:(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?"),
    ",": re.compile(r"[-+]?(?:(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,\d+)?|,\d+)(?:e[-+]?\d+)?"),
}


def is_missing(cell: Any) -> bool:
    return isinstance(cell, str) and (cell.lower() in _MISSING or cell.startswith("#"))


def readings(cell: Any) -> dict[str, float]:
    """The cell's value under each decimal mark that it allows. Percent signs are dropped."""
    if not isinstance(cell, str):
        number = isinstance(cell, int | float) and not isinstance(cell, bool)
        return dict.fromkeys(".,", float(cell)) if number else {}
    text = re.sub(r"(?<=\d)[\s'’](?=\d{3}(?!\d))", "", cell.lower().replace("−", "-")).strip(
        "% \xa0\u202f'"
    )
    return {
        mark: float(text.replace(other, "").replace(mark, "."))
        for mark, other in (".,", ",.")
        if _SHAPES[mark].fullmatch(text)
    }


def decimal_mark(
    cells: Iterable[dict[str, float]], given: str | None, european: bool
) -> str | None:
    """The one mark that a table's unambiguous cells use, or None if they do not settle it.

    With no evidence, 1.234 is taken at face value unless the file is separated by semicolons.
    """
    if given is not None:
        check_choice("decimal mark", given, ".,")
        return given
    cells = list(cells)
    marks = {next(iter(cell)) for cell in cells if len(cell) == 1}
    if marks:
        return marks.pop() if len(marks) == 1 else None
    commas = any(cell.get(".", 0) ** 2 > cell.get(",", 0) ** 2 for cell in cells)
    return None if commas or european else "."


def number(cell: Any, values: dict[str, float], mark: str | None, place: str) -> float:
    """The cell's one value, or an error that names the `place`."""
    if mark in values:
        return values[mark]
    if not mark and len(set(values.values())) == 1:
        return next(iter(values.values()))
    if len(values) > 1:
        raise HistsemError(
            f"{place} is {cell!r}, which may mean {values['.']:g} or {values[',']:g}. "
            'Name the decimal mark: decimal="." or decimal=",".'
        )
    raise HistsemError(
        f"{place} is missing." if is_missing(cell) else f"{place} is {cell!r}, not a number."
    )
