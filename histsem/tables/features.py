"""The feature table: a row per text, indexed by (year, text), in date order."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from .._base.cures import cure
from .._base.errors import HistsemError, check_count, check_type, listing, warn
from .bins import Bin, amounts, binned, extents
from .columns import FEATURE, feature_columns, is_number_like, is_whole, warn_of_bookkeeping
from .draft import Draft, named_in
from .headings import holds_years, is_plainly_years, is_year_heading, summary_rows
from .keys import Keys, find_keys

MAX_TEXTS = 20_000
_UNNAMED = "the index"


def as_features(data: Any) -> pd.DataFrame:
    """A checked copy of a series or table, indexed by (year, text), in order of date and name."""
    data = as_frame(data)
    if not _is_indexed(data) or any(_has_digits(data[name]) for name in _of_objects(data)):
        draft = draft_of(data)
        draft.check_features()
        guessed, data = not _is_indexed(data), draft.finish()
        if guessed:
            warn_of_bookkeeping(data)
    return ordered(data)


def ordered(table: pd.DataFrame) -> pd.DataFrame:
    if not feature_columns(table) or not len(table):
        raise HistsemError(
            f"The table has no numeric features. Its columns: {listing(table.columns)}."
        )
    return table.take(_order(table))


def as_frame(data: Any) -> pd.DataFrame:
    if isinstance(data, dict):
        data = pd.Series(data)
    if isinstance(data, pd.Series):
        data = _series_table(data)
    check_type(
        data,
        pd.DataFrame,
        "a series by year, as hs.word_frequency gives, or a table from hs.read_features",
    )
    if data.columns.has_duplicates:
        raise HistsemError(
            f"Two columns are named {listing(data.columns[data.columns.duplicated()])}."
        )
    if not len(data):
        raise HistsemError("The table has no rows, and so no numeric features.")
    return data


def _is_indexed(data: pd.DataFrame) -> bool:
    return (
        list(data.index.names) == ["year", "text"]
        and data.index.levels[0].dtype.kind == "i"
        and (data.index.codes[0] >= 0).all()
    )


def _order(table: pd.DataFrame) -> np.ndarray:
    """By year, then name. Namesakes go by a hash of their values, which favours no trend."""
    years = years_of(table)
    if (years[1:] > years[:-1]).all():
        return np.arange(len(years))
    names = table.index.levels[1].astype(str)
    ranks = np.argsort(np.lexsort([names, names.str.casefold()]))[table.index.codes[1]]
    if table.index.is_unique:
        return np.lexsort([ranks, years])
    values = table[feature_columns(table)].to_numpy(float, na_value=np.nan)
    hashes = pd.util.hash_array(values.ravel()).reshape(values.shape).sum(axis=1)
    return np.lexsort([hashes, ranks, years])


def _series_table(series: pd.Series) -> pd.DataFrame:
    """A series is dated by its index, and is a feature, whatever its own name."""
    name = "value" if series.name is None else series.name
    table = series.to_frame("value")
    if len(table) and not _is_indexed(table):
        table = _keyed(table, None).finish()
    table = table[["value"]].set_axis([name], axis=1)
    table.attrs = {"roles": {name: FEATURE}}
    return table


def draft_of(
    data: pd.DataFrame,
    year: str | None = None,
    features: str | Iterable[str] | None = None,
    describe: str | Iterable[str] = (),
    long: bool = False,
) -> Draft:
    """Settle a DataFrame's columns, unless it may be `long` and so is yet to be tallied.

    One that is indexed by (year, text) is not guessed at again.
    """
    draft, guessing = _keyed(data, year), not _is_indexed(data)
    if guessing and len(data) <= MAX_TEXTS:
        draft = _without_summaries(draft, data, year)
    for name in _of_objects(draft.table):
        if _has_digits(cells := draft.table[name]):
            draft.typed[name] = cells
            draft.table[name] = values = pd.to_numeric(cells, errors="coerce")
            odd = cells[values.isna() & cells.notna()]
            draft.faults[name] = {
                row: f" is {c!r}, which is not a number." for row, c in odd.items()
            }
    if long:
        return draft
    draft.settle(features, describe, guessing)
    if guessing:
        draft.check_one_series_to_a_column(describe)
    return draft


def _without_summaries(draft: Draft, data: pd.DataFrame, year: str | None) -> Draft:
    rows = summary_rows([[text] for text in draft.texts])
    if not rows:
        return draft
    warn(f"Left out of the table as a summary: {listing(draft.texts[rows])}.")
    rest = data.take(np.delete(np.arange(len(data)), rows))
    numbered = isinstance(data.index, pd.RangeIndex)
    return _keyed(rest.reset_index(drop=True) if numbered else rest, year)


def _keyed(data: pd.DataFrame, year: str | None) -> Draft:
    """Find each row's year and name: in the index if it has them, or else in a column."""
    index = data.index
    numbered = isinstance(index, pd.RangeIndex) and index.start == 0 and not index.name
    levels = [] if numbered else [index.get_level_values(i) for i in range(index.nlevels)]
    parts = {_UNNAMED if level.name is None else level.name: level for level in levels}
    if year is None and _is_indexed(data):
        return Draft.of(data, Keys("year", "text", False), parts, "The table")
    by_year = any(
        is_plainly_years(n) or (is_year_heading(n) and holds_years(parts[n])) for n in parts
    )
    # Beside an index of years, numbers under "year" or "name" count those words. So do fractions.
    columns = {
        name: column
        for name, column in data.items()
        if name not in parts
        if column.dtype.kind not in "fiu"
        or year
        or (not by_year and (numbered or is_whole(column)))
    }
    keys = find_keys(parts | columns, year, "The table")
    first = next(iter(parts), None)
    if first is not None and keys.dates is None and (first != _UNNAMED or 0 not in levels[0]):
        keys = Keys(first, keys.names, False)  # early years, unless they are a filter's rows
    if keys.names is None:
        words = (n for n in parts if parts[n].dtype.kind == "O" and n != keys.dates)
        keys = keys._replace(names=next(words, None))
    spent = [name for name in dict.fromkeys(keys[:2]) if name in columns]
    return Draft.of(data.drop(columns=spent), keys, parts | columns, "The table")


def _of_objects(data: pd.DataFrame) -> list[Any]:
    kinds = zip(data.columns, data.dtypes)
    return [
        n for n, kind in kinds if kind.kind == "O" and not isinstance(kind, pd.CategoricalDtype)
    ]


def _has_digits(column: pd.Series) -> bool:
    """A column of mostly numbers is a feature, so text in it is a mistake, not a description."""
    cells = [cell for cell in column.dropna() if not isinstance(cell, bool)]
    numbers = sum(isinstance(cell, Real) or is_number_like(str(cell)) for cell in cells)
    return 2 * numbers >= max(len(cells), 1)


def years_of(table: pd.DataFrame) -> np.ndarray:
    return table.index.get_level_values(0).to_numpy()


def year_edges(years: np.ndarray) -> np.ndarray:
    """The row at which each new year begins, and then the number of rows."""
    return np.flatnonzero(np.diff(years, prepend=years[0] - 1, append=years[-1] + 1))


def texts_of(table: pd.DataFrame) -> pd.Index:
    return table.index.get_level_values(1)


def values_of(table: pd.DataFrame) -> np.ndarray:
    """The features as a matrix, in which every cell must be a number."""
    columns = feature_columns(table)
    values = table[columns].to_numpy(float, na_value=np.nan)
    for row, column in np.argwhere(~np.isfinite(values))[:1]:
        text, others = texts_of(table)[row], columns[:column] + columns[column + 1 :]
        raise HistsemError(
            f"Column {columns[column]!r} has no finite number for text {text!r}. "
            f"{cure('exclude', text)}." + f" {cure('features', *others)}." * bool(others)
        )
    return values


def without(table: pd.DataFrame, exclude: str | Iterable[str]) -> pd.DataFrame:
    """Leave out texts by name, in any letter case."""
    named = named_in(texts_of(table), exclude)
    return table[~named] if named.any() else table


def check_texts(table: pd.DataFrame, fewest: int, method: str) -> None:
    if not fewest <= len(table) <= MAX_TEXTS:
        raise HistsemError(
            f"{method} takes {fewest} to {MAX_TEXTS:,} texts, and has {len(table):,}: "
            f"{listing(texts_of(table))}."
        )


def bin_series(series: Any, width: int) -> pd.Series:
    """Average a series over bins of `width` years, each labelled by its first year.

    Examples
    --------
    >>> hs.bin_series(pd.Series({1851: 1, 1859: 3, 1860: 5}), 10).to_dict()
    {1850: 2.0, 1860: 5.0}
    """
    check_count("width", width)
    table = one_series(series)
    labels, (first, last, n_texts) = years_of(table) // width * width, extents(table)
    edges = year_edges(labels)
    starts, sizes = edges[:-1], np.diff(edges)
    behind = (np.add.reduceat(each, starts) for each in (n_texts, amounts(table)))
    bins = map(Bin, first[starts], last[edges[1:] - 1], *behind)
    means = np.add.reduceat(values_of(table)[:, 0], starts) / sizes
    index = binned(dict(zip(labels[starts].tolist(), bins)))
    return pd.Series(means, index, name=feature_columns(table)[0])


def one_series(data: Any) -> pd.DataFrame:
    """Like `as_features`, for a method that takes a single feature."""
    table = as_features(data)
    if len(columns := feature_columns(table)) > 1:
        raise HistsemError(
            f"Choose one column. There are: {listing(columns)}. {cure('feature', columns[0])}."
        )
    return table
