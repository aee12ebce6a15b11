"""Finding the table in a sheet: under its title, above its notes and totals, either way up."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from itertools import groupby, pairwise
from typing import Any

from ..._base.errors import HistsemError, listing, warn
from ..._base.work import progress
from ..._base.years import years_in
from ...tables.headings import is_plainly_years, is_year_heading, summary_rows
from .excel import Row
from .numbers import readings
from .rows import check_headings, filled, find_header, fitted, is_data

MAX_CELLS = 5_000_000
Grid = list[list[Any]]


def columns_of(rows: Iterable[Row], label: str, year: str | None) -> dict[str, list[Any]]:
    """The cells under each heading, with a cell for each text. A warning names other lines."""
    kept, cells = [], 0
    for row in progress(rows, "Reading", unit=" rows"):
        kept.append(row)
        if (cells := cells + len(row[1])) > MAX_CELLS:
            raise HistsemError(f"{label} is over the limit of {MAX_CELLS:,} cells.")
    if len(kept) < 2 or all(len(filled(cells)) < 2 for _, cells in kept):
        raise HistsemError(f"{label} holds no table with a header and two or more columns.")
    (_, header), *body = kept[find_header(kept, partial(is_year_heading, chosen=year)) :]
    body = _without_remarks([row for row in body if row[1] != header], header, label)
    if not body:
        raise HistsemError(f"{label} has a header but no rows.")
    grid = _upright(_rectangle(header, body, label), year)
    names = [str(cell) for cell in grid[0]]
    if 2 * sum(bool(readings(cell)) for cell in grid[0]) >= len(names):
        raise HistsemError(f"{label} has no header. Add a row of names, such as year and value.")
    names[0] = names[0] or "Unnamed: 0" + ".1" * ("Unnamed: 0" in names)  # as pandas calls it
    if "" in names:
        raise HistsemError(f"In {label}, column {names.index('') + 1} has values but no heading.")
    check_headings(names, label)
    return {name: list(column) for name, column in zip(names, zip(*grid[1:]))}


def _without_remarks(body: list[Row], header: list[Any], label: str) -> list[Row]:
    """The rows of texts: not comments, totals, the units at the top or the notes at the foot."""
    kinds = {line: "a comment" for line, cells in body if _is_comment(cells, len(header))}
    rows = [(line, filled(cells)) for line, cells in body if line not in kinds]
    if len(rows) > 1 and _is_units(rows[0][1], len(filled(header))):
        kinds[rows[0][0]] = "units"
    while len(rows) > 1 and len(rows[-1][1]) == 1 and not re.match(r"X?\d", str(rows[-1][1][0])):
        kinds[rows.pop()[0]] = "a note"
    if not _is_our_own(header, rows):
        labels = [cells[:-1][:3] for _, cells in rows]
        kinds |= {rows[i][0]: "a summary" for i in summary_rows(labels)}
    remarks = defaultdict(list)
    for line, cells in body:
        if line in kinds:
            remarks[kinds[line]].append(f"line {line} ({listing(filled(cells), 3)[:50]})")
    if remarks:
        parts = (f"as {kind}, {listing(lines, 4)}" for kind, lines in remarks.items())
        warn(f"Left out of {label}: {'; '.join(parts)}.")
    return [row for row in body if row[0] not in kinds]


def _is_comment(cells: list[Any], width: int) -> bool:
    first = cells[0]
    return isinstance(first, str) and first[:1] == "#" and (first[1:2] == " " or len(cells) < width)


def _is_units(cells: list[Any], width: int) -> bool:
    in_brackets = all(re.fullmatch(r"[(\[].*[)\]]|[%‰]|per .*", str(cell)) for cell in cells)
    return in_brackets or (len(cells) < width and not any(map(is_data, cells)))


def _is_our_own(header: list[Any], rows: list[Row]) -> bool:
    """Whether write_table may have written this. Its rows are all texts, in order of date."""
    if header[:2] != ["year", "text"]:
        return False
    firsts = groupby(cells[0] for _, cells in rows)
    years = [readings(cell).get(".", math.nan) for cell, _ in firsts]
    return all(earlier <= later for earlier, later in pairwise(years))


def _rectangle(header: list[Any], body: list[Row], label: str) -> Grid:
    """Rows of one width, without the columns that hold nothing at all."""
    if {len(cells) for _, cells in body} == {len(header) + 1} and body[0][1][-1] != "":
        header = ["", *header]  # R leaves its row names without a heading
    padded = [header, *(fitted(row, len(header), label) for row in body)]
    columns = [column for column in zip(*padded) if column.count("") < len(column)]
    return [list(row) for row in zip(*columns)]


def _upright(grid: Grid, year: str | None) -> Grid:
    """Turn a table with a column per text so that it has a row per text."""
    across, down = [str(cell) for cell in grid[0]], [str(row[0]) for row in grid]

    def dated(labels: list[str]) -> bool:
        return 2 * sum(bool(years_in(label)) for label in labels[1:200]) > len(labels[1:200])

    def named(labels: list[str]) -> bool:
        return any(is_year_heading(label, year) and not years_in(label) for label in labels[:200])

    if named(across[1:]) or dated(down):
        return grid
    if dated(across) or (named(down[1:]) and not named(across)):
        turned = [list(column) for column in zip(*grid)]
        turned[0][0] = across[0] if is_plainly_years(across[0]) or across[0] == year else "text"
        return turned
    return grid
