"""Feature tables and single series, as Excel and R write them."""

import os
import re
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from ..._base.errors import HistsemError, check_type, listing, warn
from ..._base.work import progress, without_collection
from ...tables.columns import feature_columns, settle_roles, warn_of_bookkeeping
from ...tables.draft import MISSING, Draft, Names
from ...tables.features import as_frame, draft_of, one_series, ordered, texts_of
from ...tables.keys import find_keys
from ...tables.tallies import evident_variant, tally
from ..files import File, PathLike, warn_of_encodings
from .layout import columns_of
from .ngrams import holds_ngrams, read_ngram
from .numbers import decimal_mark, doubtful_shares, holds_numbers, number, readings, settled
from .rows import has_semicolons, rows_of


def read_features(
    path: PathLike | File | pd.DataFrame,
    *,
    variant: str | None = None,
    context: str | None = None,
    features: Names | None = None,
    exclude: Names = (),
    incomplete: str = "error",
    year: str | None = None,
    describe: Names = (),
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a CSV or Excel table with a row, or a column, for each text; or a DataFrame.

    The year comes from a column of dates, or from labels such as ``1150.FIRSTGRAMMAR``. Words,
    sizes, row numbers and the like are kept but are not features: `column_roles` lists them.

    Parameters
    ----------
    variant, context
        For a table with a row for each token, or with counts for each period and context: the
        column of variants, or of counts beside a `total`; and the column of contexts. The result
        has a percentage for each variant or context, with its `_hits` and `_total`.
    features
        The columns to use as features. By default all the numbers that are not bookkeeping.
    exclude
        Texts to leave out, by name. A row without a name goes by its year.
    incomplete
        "skip" leaves out each text that lacks a year or a number, and names it in a warning.
    year
        The heading of the years, if it is not plain from the headings.
    describe
        Columns that describe a text and are not features, such as a shelf mark.
    decimal
        "." or ",", for a table in which 1,234 could mean either.
    sheet, encoding
        As for `read_corpus`.

    Examples
    --------
    >>> _ = open("v1.csv", "w").write("Text;V1\\n1350.B;24,5 %\\n1150.A;19,5 %\\n1400.C;")
    >>> hs.read_features("v1.csv", exclude="1400.C")["V1"].to_dict()
    {(1150, '1150.A'): 19.5, (1350, '1350.B'): 24.5}
    """
    given = isinstance(path, pd.DataFrame | pd.Series)
    if given:
        draft = draft_of(as_frame(path), year, long=True)
    else:
        check_type(path, str | os.PathLike | File, "the path of a CSV or Excel file, or a table")
        draft = read_draft(_file(path), year, decimal, sheet, encoding)
    if variant is None and not _is_settled(path):
        variant = evident_variant(draft.table)
    if variant is not None or context is not None:
        table = tally(draft, variant, context, exclude, incomplete)
        table = settle_roles(table, None, features or feature_columns(table), describe)
        return ordered(_complete(table) if incomplete == "skip" else table)
    if given:
        draft = draft_of(as_frame(path), year, features, describe)
        for name in feature_columns(draft.table):
            gaps = dict.fromkeys(np.flatnonzero(draft.table[name].isna()).tolist(), MISSING)
            draft.faults[name] = gaps | draft.faults.get(name, {})
    else:
        draft.settle(features, describe)
        draft.check_features()
        draft.check_one_series_to_a_column(describe)
    draft.check_features()
    table = ordered(draft.finish(exclude, incomplete))
    if features is None and table.attrs != getattr(path, "attrs", None):
        warn_of_bookkeeping(table)
    return table


def _is_settled(path: Any) -> bool:
    """Whether this is a table that histsem has made or read."""
    return "roles" in getattr(path, "attrs", {})


def _file(path: PathLike | File) -> File:
    return path if isinstance(path, File) else File.at(path)


def _complete(table: pd.DataFrame) -> pd.DataFrame:
    lacking = table[feature_columns(table)].isna().any(axis=1)
    if lacking.any():
        warn(f"Left out for want of tokens in some context: {listing(texts_of(table)[lacking])}.")
    return table[~lacking]


def read_draft(
    file: File,
    year: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Draft:
    """A file's table with its numbers read, and a note of each cell that is no number."""
    with without_collection():
        found = columns_of(rows_of(file, encoding, sheet), file.label, year)
    read, as_typed = (lru_cache(None, typed=True)(f) for f in (readings, _as_typed))  # cells repeat
    columns = {_as_typed(name): cells for name, cells in found.items()}
    warn_of_encodings([file])
    keys = find_keys(columns, year, file.label)
    for name in {keys.names, keys.dates} - {None}:  # R puts an X before a name such as 1150.SAGA
        columns[name] = [as_typed(cell, r"X(?=\d{3})") for cell in columns[name]]
    others = {name: cells for name, cells in columns.items() if name not in keys[:2]}
    values = {name: list(map(read, others[name])) for name in progress(others, "Reading columns")}
    numeric = [n for n in others if holds_numbers(others[n], values[n]) or not any(others[n])]
    european = has_semicolons(file)
    mark = decimal_mark((value for name in numeric for value in values[name]), decimal, european)
    table: dict[str, Any] = dict.fromkeys(others)
    faults = {}
    for name in numeric:
        table[name], faults[name] = _numbers(others[name], values[name], mark)
    for name in others.keys() - numeric:
        table[name] = pd.Categorical([str(as_typed(cell)) for cell in others[name]])
    rows = range(len(next(iter(columns.values()))))
    draft = Draft.of(pd.DataFrame(table, rows), keys, columns, file.label)
    draft.faults, draft.typed = faults, {name: others[name] for name in numeric}
    return draft


def _as_typed(cell: Any, prefix: str = "(?!)") -> Any:
    """Text without the apostrophe by which write_table keeps it from being a formula."""
    return re.sub(rf"^(?:'(?=[=+\-@])|{prefix})", "", cell) if isinstance(cell, str) else cell


def _numbers(
    cells: list[Any], values: list[dict[str, float]], mark: str | None
) -> tuple[np.ndarray, dict[int, str]]:
    """A column's numbers, and what is wrong in each row that has none."""
    numbers, faults = np.array([settled(value, mark) for value in values], float), {}
    for row in np.flatnonzero(np.isnan(numbers)).tolist():
        try:
            number(cells[row], values[row], mark, "")
        except HistsemError as error:
            faults[row] = str(error)
    for row in doubtful_shares(cells, values):
        faults[row] = (
            f" is {cells[row]} among percentages, which may mean {numbers[row]:g}% or "
            f"{100 * numbers[row]:g}%. Give it a percent sign or format, like the others."
        )
    return numbers, faults


def read_series(
    path: PathLike | File,
    column: str | None = None,
    *,
    totals: PathLike | None = None,
    **options: Any,
) -> pd.Series:
    """Read one column of values by year, for `vnc` or `segment`. Options are `read_features`'.

    In a file of Google Books n-grams, version 2 or 3, `column` is the n-gram. `totals` is Google's
    file of total counts, which turns its matches into rates per million.

    Examples
    --------
    >>> _ = open("series.csv", "w").write("Uses per million\\n\\nYEAR,Value\\n1910s,4\\n1900s,3")
    >>> hs.read_series("series.csv").to_dict()
    {1900: 3.0, 1910: 4.0}
    """
    if isinstance(path, str | os.PathLike | File) and holds_ngrams(file := _file(path)):
        return read_ngram(file, column, None if totals is None else File.at(totals))
    if totals is not None:
        raise HistsemError("totals= is for Google Books n-grams, and this is not a file of them.")
    chosen: dict[str, Any] = {} if column is None else {"features": [column]}
    table = one_series(read_features(path, **options | chosen))
    return table[feature_columns(table)[0]].droplevel("text")
