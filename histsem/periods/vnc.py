"""Variability-based neighbour clustering: first as defined, then for long series.

Gries, S. Th. and Hilpert, M. (2008). The identification of stages in diachronic data:
variability-based neighbour clustering. Corpora 3, 59-81.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from math import sqrt
from statistics import stdev
from typing import Any

import numpy as np
import pandas as pd

from .._base.errors import HistsemError, check_choice, check_count, listing
from .._base.value import Shown
from .._base.work import progress
from ..tables.columns import FEATURE, feature_columns
from ..tables.features import (
    as_features,
    as_frame,
    one_series,
    texts_of,
    values_of,
    year_edges,
    years_of,
)
from ..tables.headings import is_year_heading
from .merging import merge_neighbors, merge_table
from .result import Periods, one_by_one

MAX_POINTS = 2_000_000
Price = Callable[[int, int, int], float]
Join = Callable[[int, int], None]


def merge_by_definition(values: list[float]) -> Iterator[tuple[float, list[list[float]]]]:
    """Merge the two neighbours whose pooled values vary least. Yields each cost, and the periods.

    >>> next(merge_by_definition([1, 5, 9, 9]))
    (0.0, [[1], [5], [9, 9]])
    """
    periods = [[value] for value in values]
    while len(periods) > 1:
        costs = [stdev(earlier + later) for earlier, later in pairwise(periods)]
        i = costs.index(min(costs))
        periods = [*periods[:i], periods[i] + periods[i + 1], *periods[i + 2 :]]
        yield costs[i], periods


def vnc(series: Any, cost: str = "sd") -> "MergeTree":
    """Merge the adjacent periods whose pooled values vary least, again and again.

    Parameters
    ----------
    series
        Values indexed by year. Spacing may be uneven. Values of one year start as one period.
        For "correlation", a table with a column for each count, or the result of `collocates`.
    cost
        "sd", the sample standard deviation of the pooled values, or "cv", that divided by
        the size of their mean; or "correlation", 1 minus Pearson's r of two mean profiles.

    Examples
    --------
    >>> hs.vnc(pd.Series({1900: 1, 1910: 2, 1950: 9, 1960: 8})).cut(2).names
    ['1900-1910', '1950-1960']
    """
    check_choice("cost", cost, ("sd", "cv", "correlation"))
    if hasattr(series, "__len__") and len(series) > MAX_POINTS:
        raise HistsemError(f"vnc takes at most {MAX_POINTS:,} values, not {len(series):,}.")
    table = _profiles(series) if cost == "correlation" else one_series(series)
    years, values = years_of(table), values_of(table)
    if years[0] == years[-1]:
        raise HistsemError(f"vnc needs at least two different years, and has only {years[0]}.")
    if cost == "cv" and values.min() < 0 < values.max():
        raise HistsemError(
            'cost="cv" divides by the mean, which signed values can make zero: use "sd".'
        )
    edges = year_edges(years)
    steps, costs = _merges(values, edges, cost)
    merges = merge_table(steps, table, edges)
    merges.insert(2, "cost", costs)
    merges.insert(3, "height", np.cumsum(costs))
    return MergeTree(table, merges, cost)


def _merges(values: np.ndarray, edges: np.ndarray, cost: str) -> tuple[np.ndarray, list[float]]:
    """The fast form, which pools sums and reprices only the two pairs that a merge touches.

    Gives each merge as (start, cut, stop) among the years, with shape (merges, 3), and its cost.
    """
    size, by_profile = len(edges) - 1, cost == "correlation"
    price, join = _by_correlation(values, edges) if by_profile else _by_spread(values, edges, cost)
    steps, costs = [], []
    for _, start, cut, stop, _, paid in progress(
        merge_neighbors(size, price), "Merging", total=size - 1
    ):
        join(start, cut)
        steps.append((start, cut, stop))
        costs.append(paid)
    return np.array(steps, int).reshape(-1, 3), costs


def _by_spread(values: np.ndarray, edges: np.ndarray, cost: str) -> tuple[Price, Join]:
    values, sizes = values[:, 0], np.diff(edges)
    centres = np.add.reduceat(values, edges[:-1]) / sizes
    spreads = np.add.reduceat((values - np.repeat(centres, sizes)) ** 2, edges[:-1])
    # A run's count, mean and sum of squared deviations, kept at its first position.
    runs = list(zip(sizes.tolist(), centres.tolist(), spreads.tolist()))

    def pooled(start: int, cut: int) -> tuple[int, float, float]:
        (m, mean, squares), (n, other, more) = runs[start], runs[cut]
        shift = (other - mean) * n / (m + n)
        return m + n, mean + shift, squares + more + (other - mean) * shift * m

    def price(start: int, cut: int, _: int) -> float:
        n, mean, squares = pooled(start, cut)
        sd = sqrt(squares / (n - 1))
        return sd / abs(mean) if cost == "cv" and sd else sd

    def join(start: int, cut: int) -> None:
        runs[start] = pooled(start, cut)

    return price, join


def _by_correlation(values: np.ndarray, edges: np.ndarray) -> tuple[Price, Join]:
    """A run's sum correlates as its mean does."""
    sums = np.add.reduceat(values - values.mean(axis=1, keepdims=True), edges[:-1])

    def price(start: int, cut: int, _: int) -> float:
        a, b = sums[start], sums[cut]
        return max(1 - float(a @ b / (sqrt((a @ a) * (b @ b)) or 1)), 0)

    def join(start: int, cut: int) -> None:
        sums[start] += sums[cut]

    return price, join


def _profiles(data: Any) -> pd.DataFrame:
    """Every column of numbers is a count here, even one for the word "total"."""
    data = as_frame(data)
    if {"period", "collocate", "count"} <= set(data.columns):
        data = data.set_index(["period", "collocate"])["count"].unstack(fill_value=0)
    if data.index.nlevels == 1 and is_year_heading(data.index.name):
        rows = as_features(pd.Series(np.arange(len(data)), data.index))
        data = data.iloc[rows["value"]].set_axis(rows.index)
        data.attrs = {"roles": dict.fromkeys(data.select_dtypes("number"), FEATURE)}
    table = as_features(data)
    if len(names := feature_columns(table)) < 3:
        raise HistsemError(f"A profile needs three columns of counts, and has: {listing(names)}.")
    if (flat := np.ptp(values_of(table), axis=1) == 0).any():
        raise HistsemError(
            f"All counts are equal in {listing(texts_of(table)[flat])}, so no correlation can be "
            "computed. Leave those rows out, or use wider periods."
        )
    return table


@dataclass(frozen=True, eq=False, repr=False)
class MergeTree(Shown):
    """Every merge of a VNC run. Cut it at any number of periods.

    Attributes
    ----------
    merges
        A row per merge: the `start` and `end` of the new period, the `boundary` that it
        removes, its `cost`, and `height`, the running sum of costs.
    """

    features: pd.DataFrame
    merges: pd.DataFrame
    cost: str

    @property
    def scree(self) -> pd.Series:
        """For each k, the cost of the merge that leaves k periods."""
        index = pd.RangeIndex(1, len(self.merges) + 1, name="n_periods")
        return pd.Series(self.merges["cost"].to_numpy()[::-1], index, name="cost")

    def cut(self, k: int) -> Periods:
        """The k periods that stand before the last k - 1 merges."""
        check_count("The number of periods", k, high=len(self.merges) + 1)
        cuts = np.sort(self.merges["cut_row"].to_numpy()[::-1][: k - 1])
        recut = partial(one_by_one, partial(_recut, values_of(self.features), self.cost, k))
        return Periods(f"VNC ({self.cost})", self.features, cuts, recut=recut)

    def _shown(self) -> tuple[str, pd.DataFrame]:
        return f"VNC merges by {self.cost}", self.merges[["start", "end", "cost", "height"]]


def _recut(
    values: np.ndarray, cost: str, k: int, rows: np.ndarray, years: np.ndarray
) -> np.ndarray:
    edges = year_edges(years)
    return np.sort(edges[_merges(values[rows], edges, cost)[0][::-1, 1][: k - 1]])
