"""The feature table: a row per text, indexed by (year, text), in date order."""

import re
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..errors import HistsemError, check_choice, check_count, listing
from ..spelling import word_list
from ..years import YEAR_NAMES, parse_year

#: Numeric columns that give a text's size. They describe it, and are not features.
SIZE_COLUMNS = ("clauses", "words", "tokens", "n_clauses", "n_words", "n_tokens", "size", "weight")
TEXT_NAMES = ("text", "name", "title", "label", "file", "id")
MAX_TEXTS = 20_000


def feature_columns(table: pd.DataFrame) -> list[str]:
    """The columns that the methods use as features.

    These are the numeric ones, except sizes (`clauses`, `words` and the like) and the counts
    behind a percentage (`V1_hits` and `V1_total` beside `V1`).

    Examples
    --------
    >>> hs.feature_columns(pd.DataFrame({"V1": [20.5], "genre": ["saga"], "clauses": [900]}))
    ['V1']
    """
    counts = {f"{name}_{part}" for name in table.columns for part in ("hits", "total")}
    return [
        name
        for name, kind in table.dtypes.items()
        if kind.kind in "fiu" and name not in counts and str(name).lower() not in SIZE_COLUMNS
    ]


def as_features(data: Any) -> pd.DataFrame:
    """Check a series or table, give it the (year, text) index, and sort it by date.

    Texts of one year keep their order.
    """
    if isinstance(data, dict):
        data = pd.Series(data)
    if isinstance(data, pd.Series):
        data = data.to_frame("value" if data.name is None else data.name)
    if not isinstance(data, pd.DataFrame):
        raise HistsemError(
            "Expected a pandas Series indexed by year, or a table from read_features, "
            f"not a {type(data).__name__}."
        )
    if data.columns.has_duplicates:
        raise HistsemError(
            f"Two columns are named {listing(data.columns[data.columns.duplicated()])}."
        )
    if (
        list(data.index.names) != ["year", "text"]
        or data.index.levels[0].dtype.kind != "i"
        or (data.index.codes[0] < 0).any()
    ):
        data = _dated(data)
    for name in data.columns[[kind.kind == "O" for kind in data.dtypes]]:
        data = _numbers_checked(data, name)
    if not feature_columns(data) or not len(data):
        raise HistsemError(
            f"The table has no numeric features. Its columns: {listing(data.columns)}."
        )
    years = years_of(data)
    return data if (years[1:] >= years[:-1]).all() else data.iloc[np.argsort(years, kind="stable")]


def _dated(data: pd.DataFrame) -> pd.DataFrame:
    numbered = (
        isinstance(data.index, pd.RangeIndex) and data.index.start == 0 and not data.index.name
    )
    flat = (
        data
        if numbered
        else data.reset_index(names=[n or "label" for n in data.index.names], allow_duplicates=True)
    )
    flat = flat.loc[:, ~flat.columns.duplicated(keep="last")]
    heads = {str(name).lower(): name for name in flat.columns}
    text = next((heads[name] for name in TEXT_NAMES if name in heads), None)
    year = next(
        (heads[name] for name in YEAR_NAMES if name in heads), text if numbered else flat.columns[0]
    )
    if year is None:
        raise HistsemError("The texts have no year: add a year column, or index them by year.")
    names = flat[year if text is None else text].astype(str)
    years = flat[year]
    if years.dtype.kind not in "iu":
        years = [parse_year(value, f"Text {name!r}") for value, name in zip(years, names)]
    spent = [year, text, *(["label"] if not numbered and None in data.index.names else [])]
    index = pd.MultiIndex.from_arrays([np.asarray(years, np.int64), names], names=["year", "text"])
    return flat.drop(columns=spent, errors="ignore").set_axis(index)


def _numbers_checked(data: pd.DataFrame, name: str) -> pd.DataFrame:
    """A column of mostly numbers is a feature, so text in it is a mistake, not a description."""
    if isinstance(data[name].dtype, pd.CategoricalDtype):
        return data
    cells = data[name].dropna()
    numeric = np.array(
        [isinstance(c, Real) or bool(re.fullmatch(r"[-+\d.,%e ]*\d[ %]*", str(c))) for c in cells],
        bool,
    )
    if 2 * numeric.sum() < max(len(cells), 1):
        return data
    values = pd.to_numeric(data[name], errors="coerce")
    for (_, text), cell in data[name][values.isna() & data[name].notna()].items():
        raise HistsemError(
            f"Column {name!r} has {cell!r} for text {text!r}, which is not a number."
        )
    data = data.copy()
    data[name] = values
    return data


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
        raise HistsemError(
            f"Column {columns[column]!r} has no finite number for text {texts_of(table)[row]!r}. "
            "Fill it in, or leave out that text or column."
        )
    return values


def without(table: pd.DataFrame, exclude: str | Iterable[str]) -> pd.DataFrame:
    """Leave out texts by name, in any letter case."""
    names = word_list(exclude)
    if not names:
        return table
    texts = texts_of(table).str.lower()
    for name in names:
        if name.lower() not in texts:
            close = texts_of(table)[texts.str.contains(name.lower(), regex=False)]
            check_choice("text", name, close if len(close) else texts_of(table))
    return table[~texts.isin([name.lower() for name in names])]


def check_texts(table: pd.DataFrame, fewest: int, method: str) -> None:
    if not fewest <= len(table) <= MAX_TEXTS:
        raise HistsemError(
            f"{method} takes {fewest} to {MAX_TEXTS:,} texts, and has {len(table):,}: "
            f"{listing(texts_of(table))}."
        )


def standardized(values: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """Columns with mean 0 and variance 1. A constant column becomes all zeros."""
    centred = values - np.average(values, axis=0, weights=weights)
    spread = np.sqrt(np.average(centred**2, axis=0, weights=weights))
    return np.divide(centred, spread, out=np.zeros_like(centred), where=np.ptp(values, axis=0) > 0)


def bin_series(series: Any, width: int) -> pd.Series:
    """Average a series over bins of `width` years, each labelled by its first year.

    Examples
    --------
    >>> hs.bin_series(pd.Series({1851: 1, 1859: 3, 1860: 5}), 10).to_dict()
    {1850: 2.0, 1860: 5.0}
    """
    check_count("width", width)
    table = one_series(series)
    values = pd.Series(values_of(table)[:, 0], name=feature_columns(table)[0])
    return values.groupby(years_of(table) // width * width).mean().rename_axis("year")


def one_series(data: Any) -> pd.DataFrame:
    """Like `as_features`, for a method that takes a single feature."""
    table = as_features(data)
    if len(columns := feature_columns(table)) > 1:
        raise HistsemError(
            f"Choose one column, as in table[{columns[0]!r}]. There are: {listing(columns)}."
        )
    return table
