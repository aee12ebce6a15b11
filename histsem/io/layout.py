"""Finding the table in a sheet: under its title, above its notes, either way up."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable
from typing import Any

from ..errors import HistsemError, HistsemWarning, listing
from ..years import years_in
from .numbers import readings
from .tables import Row

MAX_CELLS = 2_000_000
Grid = list[list[Any]]


def columns_of(rows: Iterable[Row], label: str, dates: tuple[str, ...]) -> dict[str, list[Any]]:
    """The cells under each heading, with a cell for each text. `dates` are headings of years."""
    kept, cells = [], 0
    for row in rows:
        kept.append(row)
        if (cells := cells + len(row[1])) > MAX_CELLS:
            raise HistsemError(f"{label} is over the limit of {MAX_CELLS:,} cells.")
    grid = _upright(_rectangle(_table_rows(kept, label, dates), label, dates), dates)
    names = [str(cell) or ("label" if i == 0 else "") for i, cell in enumerate(grid[0])]
    if 2 * sum(bool(readings(cell)) for cell in grid[0]) >= len(names):
        raise HistsemError(f"{label} has no header. Add a row of names, such as year and value.")
    if "" in names:
        raise HistsemError(f"In {label}, column {names.index('') + 1} has values but no heading.")
    if repeated := [name for name, n in Counter(names).items() if n > 1]:
        raise HistsemError(f"{label} has more than one column named {listing(repeated)}.")
    return {name: list(column) for name, column in zip(names, zip(*grid[1:]))}


def _is_data(cell: Any) -> bool:
    return bool(readings(cell) or years_in(str(cell)))


def _table_rows(rows: list[Row], label: str, dates: tuple[str, ...]) -> list[Row]:
    """The rows from the header to the last text."""
    filled = [[cell for cell in cells if cell != ""] for _, cells in rows]
    widths = Counter(len(cells) for cells in filled if len(cells) > 1)
    if not widths or len(rows) < 2:
        raise HistsemError(f"{label} holds no table with a header and two or more columns.")
    width = widths.most_common(1)[0][0]

    def names_only(i: int) -> bool:
        return not any(map(_is_data, filled[i]))

    def is_title(i: int) -> bool:
        # A title that holds the separator can be as wide as a narrow table.
        names_follow = names_only(i + 1) and len(filled[i + 1]) >= len(filled[i])
        return names_follow and 2 * sum(map(_is_data, filled[i])) <= len(filled[i])

    # A header may lack the heading of its row names.
    wide = [i for i in range(min(len(rows) - 1, 50)) if len(filled[i]) >= width - 1]
    dating = [i for i in wide if names_only(i) and {str(c).lower() for c in filled[i]} & set(dates)]
    top = next(
        iter([i for i in dating if len(filled[i]) > 1] or [i for i in wide if not is_title(i)]), 0
    )
    if top + 2 < len(rows) and names_only(top + 1) and len(filled[top + 1]) < len(filled[top]):
        message = f"{label}, line {rows.pop(top + 1)[0]} is taken for units: "
        message += listing(filled.pop(top + 1))
        warnings.warn(message, HistsemWarning, stacklevel=4)
    bottom = len(rows)
    while len(filled[bottom - 1]) == 1 and not re.match(
        r"X?\d", note := str(filled[bottom - 1][0])
    ):
        bottom -= 1
        message = f"{label}, line {rows[bottom][0]} is taken for a note: {note[:80]}"
        warnings.warn(message, HistsemWarning, stacklevel=4)
    if bottom - top < 2:
        raise HistsemError(f"{label} has a header but no rows.")
    return rows[top:bottom]


def _rectangle(rows: list[Row], label: str, dates: tuple[str, ...]) -> Grid:
    """Rows of one width, without empty columns, repeated headers or row numbers."""
    header = rows[0][1]
    body = [(line, cells) for line, cells in rows[1:] if cells != header]
    if {len(cells) for _, cells in body} == {len(header) + 1} and body[0][1][-1] != "":
        header = ["", *header]  # R leaves its row names without a heading
    for line, cells in body:
        if any(cell != "" for cell in cells[len(header) :]):
            raise HistsemError(
                f"{label}, line {line}: {len(cells)} cells under {len(header)} headings."
            )
    padded = [header, *((cells + [""] * len(header))[: len(header)] for _, cells in body)]
    columns = [column for column in zip(*padded) if any(cell != "" for cell in column)]
    heading, *first = map(str, columns[0])
    years_elsewhere = any(str(name).lower() in dates for name in header)
    numbers = heading in ("", "Unnamed: 0") and all(map(str.isdigit, first))
    if numbers and (years_elsewhere or {"0", "1"} & set(first)):
        del columns[0]
    return [list(row) for row in zip(*columns)]


def _upright(grid: Grid, dates: tuple[str, ...]) -> Grid:
    """Turn a table with a column per text so that it has a row per text."""
    turned = [list(column) for column in zip(*grid)]
    across, down = ([str(cell) for cell in cells] for cells in (grid[0], turned[0]))

    def dated(labels: list[str]) -> bool:
        return 2 * sum(bool(years_in(label)) for label in labels[1:]) > len(labels) - 1

    def named(labels: list[str]) -> bool:
        return any(label.lower() in dates for label in labels)

    if dated(down) or named(across[1:]):
        return grid
    if dated(across) or (named(down[1:]) and not named(across)):
        return [[across[0] if named(across) else "text", *turned[0][1:]], *turned[1:]]
    return grid
