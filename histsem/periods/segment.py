"""The division of time into periods with the least squared error.

The best division into k periods ends with some last period, and what comes before that is the
best division into k - 1. `least_error` is that sentence as code, and division.py its fast form.
chance.py asks whether the periods beat a shuffle, and shape.py whether they beat gradual change.

Fisher, W. D. (1958). On grouping for maximum homogeneity. JASA 53, 789-798.
"""

from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd

from .._base.errors import HistsemError, check_count
from ..stats import scaling
from ..tables.bins import amounts
from ..tables.columns import feature_columns, size_columns
from ..tables.features import as_features, check_texts, values_of, year_edges, years_of
from .chance import Search
from .division import best_divisions, cuts_of, room
from .kinds import without_kinds
from .result import one_by_one, text_weights
from .segmentation import Segmentation

MAX_PERIODS = 200


def least_error(points: np.ndarray, k: int) -> tuple[float, list[int]]:
    """The definition: the least error of k runs, and the row at which each later run begins.

    >>> least_error(np.array([[1], [2], [8], [9]]), 2)
    (1.0, [2])
    """

    def error(start: int, stop: int) -> float:
        run = points[start:stop]
        return float(((run - run.mean(axis=0)) ** 2).sum())

    @cache
    def best(stop: int, k: int) -> tuple[float, list[int]]:
        if k == 1:
            return error(0, stop), []
        before = {start: best(start, k - 1) for start in range(k - 1, stop)}
        return min((e + error(start, stop), [*cuts, start]) for start, (e, cuts) in before.items())

    return best(len(points), k)


def segment(
    features: Any,
    n_periods: int | None = None,
    *,
    weights: Any = None,
    allow_for: str | None = None,
    max_periods: int = 9,
    min_texts: int = 1,
    standardize: bool = True,
    shuffles: int | None = None,
    seed: int = 0,
) -> Segmentation:
    """Find the contiguous periods with the least squared error. Texts of one year stay together.

    Parameters
    ----------
    features
        A series indexed by year, or a table of features.
    n_periods
        By default it is chosen, up to `max_periods`, and is 1 when no division beats chance.
        It is also 1 when there is too little to test, and then `untested` says why.
    weights
        A column's name, such as "clauses", to let large texts count for more.
    allow_for
        A column, such as "genre", whose kinds differ in level. Periods are then found in what is
        left when that is taken off.
    min_texts
        The fewest texts that a period may have. At 1, an odd text can become a period.
    standardize
        Give each feature the same variance first.
    shuffles, seed
        Random orders behind `p_value`: by default 999, or 199 beyond 300 different years.

    Examples
    --------
    >>> hs.segment(pd.Series([1, 2, 1, 2, 1, 8, 9, 8, 9, 8], range(1900, 2000, 10))).names
    ['1900-1940', '1950-1990']
    """
    table = as_features(features)
    check_texts(table, 2, "segment")
    edges, given = year_edges(years_of(table)), None
    if weights is not None:
        given = text_weights(table, weights)
        if isinstance(weights, str) and weights in feature_columns(table):
            table = as_features(table.drop(columns=weights))  # a weight is no feature
    values, heft = values_of(table), np.ones(len(table)) if given is None else given / given.mean()
    shuffles = (999 if len(edges) <= 301 else 199) if shuffles is None else shuffles
    check_count("shuffles", shuffles, 19, 100_000)
    check_count("max_periods", max_periods, high=MAX_PERIODS)
    check_count("min_texts", min_texts)
    if min_texts > len(table):
        raise HistsemError(f"A period is to have {min_texts} texts, and there are {len(table)}.")
    space = room(edges, min_texts)
    limits = f"the texts have {len(edges) - 1} different years, and a period needs {min_texts}"
    most = min(max_periods, space, max(len(table) // 2, 2))
    if n_periods is not None:
        check_count("n_periods", n_periods, high=MAX_PERIODS)
        most = n_periods
        if n_periods > space:
            raise HistsemError(f"There is room for {space} periods, not {n_periods}: {limits}.")
    no_room = "" if most > 1 else limits if space < 2 else "only one was allowed"
    sizes, method, check = _sizes(table) if given is None else given, "Best split", None
    settings = heft, sizes, edges, min_texts, most, shuffles, seed
    if allow_for is not None:
        values, left = without_kinds(table, allow_for, values, heft)
        method += f", allowing for {allow_for}"
        check = Search(_centred(left, heft, standardize), *settings)
    search = Search(_centred(values, heft, standardize), *settings, check)
    k = n_periods or search.choose()
    recut = partial(one_by_one, partial(_recut, values, heft, k, min_texts, standardize))
    cuts = search.cuts(k)
    return Segmentation(method, table, cuts, search, n_periods, no_room, recut=recut)


def _centred(values: np.ndarray, weights: np.ndarray, scaled: bool) -> np.ndarray:
    if scaled:
        return scaling.standardize(values, weights)
    return (values - np.average(values, 0, weights)) * (np.ptp(values, axis=0) > 0)


def _sizes(table: pd.DataFrame) -> np.ndarray:
    """How much text lies behind each row, as far as the table says."""
    totals = [f"{name}_total" for name in feature_columns(table) if f"{name}_total" in table]
    for name in [*size_columns(table), *totals]:
        if (sizes := pd.to_numeric(table[name], errors="coerce").astype(float)).gt(0).all():
            return sizes.to_numpy()
    return amounts(table)


def _recut(
    values: np.ndarray,
    weights: np.ndarray,
    k: int,
    min_texts: int,
    standardize: bool,
    rows: np.ndarray,
    years: np.ndarray,
) -> np.ndarray:
    points, edges = _centred(values[rows], weights[rows], standardize), year_edges(years)
    k = max(1, min(k, room(edges, min_texts)))
    return cuts_of(best_divisions(points[None], weights[rows], edges, min_texts, k)[1][0], edges, k)
