"""The best division into contiguous periods, and whether it beats chance and a smooth trend."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..errors import HistsemError, check_count
from ..work import by_blocks
from .features import as_features, check_texts, standardized, values_of, year_edges, years_of
from .result import Periods, text_weights

ALPHA = 0.05
MAX_PERIODS = 200


def best_divisions(
    sums: np.ndarray, weights: np.ndarray, latest: np.ndarray, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """Dynamic programming over where the last period starts, for several tables at once.

    `sums` (tables, years + 1, features) and `weights` (tables, years + 1) are running totals,
    and `latest` gives for each stop the last start that leaves enough texts in the period.
    A period's gain is |its sum|² / its weight, and the largest total gain leaves the least
    squared error. Returns, by [table, k - 1, stop], the best gain and the last period's start.
    """
    tables, n = weights.shape
    gain, start = np.full((tables, most, n), -np.inf), np.zeros((tables, most, n), np.int32)
    # |a - b|² as one matrix product: (a, |a|², 1) . (-2b, 1, |b|²)
    squares, ones = (sums**2).sum(axis=2, keepdims=True), np.ones((tables, n, 1))
    ends = np.concatenate([sums, squares, ones], axis=2)
    starts = np.concatenate([-2 * sums, ones, squares], axis=2).transpose(0, 2, 1).copy()
    rows = max(8, 50_000 // (tables * n))
    for first in range(1, n, rows):
        last = min(first + rows, n)
        block = ends[:, first:last] @ starts[:, :, :last]
        with np.errstate(all="ignore"):
            block /= weights[:, first:last, None] - weights[:, None, :last]
        edge = max(latest[first], 0)
        np.copyto(
            block[:, :, edge:], -np.inf, where=np.arange(edge, last) > latest[first:last, None]
        )
        gain[:, 0, first:last] = block[:, :, 0]
        options = np.empty_like(block)
        line = np.arange(0, block.size, last).reshape(tables, -1)
        for k in range(1, most if last == n else most - 1):  # nothing builds on the top level
            np.add(block, gain[:, None, k - 1, :last], out=options)
            start[:, k, first:last] = chosen = options.argmax(axis=2)
            gain[:, k, first:last] = options.take(line + chosen)
    return gain, start


@dataclass(frozen=True, eq=False)
class _Search:
    """Centred features, and the rows at which a new year begins."""

    points: np.ndarray
    weights: np.ndarray
    edges: np.ndarray
    min_texts: int
    most: int
    shuffles: int
    seed: int

    @cached_property
    def total(self) -> float:
        return float(self.weights @ (self.points**2).sum(axis=1))

    def _divide(self, orders: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        weighted = np.column_stack([self.points * self.weights[:, None], self.weights])
        running = np.zeros((len(orders), len(self.edges), weighted.shape[1]))
        running[:, 1:] = weighted[orders].cumsum(axis=1)[:, self.edges[1:] - 1]
        latest = np.searchsorted(self.edges, self.edges - self.min_texts, side="right") - 1
        gain, start = best_divisions(
            running[:, :, :-1], running[:, :, -1].copy(), latest, self.most
        )
        return (gain[:, :, -1] / (self.total or 1)).clip(0, 1), start

    @cached_property
    def real(self) -> tuple[np.ndarray, np.ndarray]:
        explained, start = self._divide(np.arange(len(self.points))[None])
        return explained[0], start[0]

    @cached_property
    def shuffled(self) -> np.ndarray:
        """The variance explained by the best 1, 2, ... periods, for texts in random order."""
        n = len(self.points)

        def explain(numbers: np.ndarray) -> tuple[np.ndarray]:
            orders = [np.random.default_rng([self.seed, i]).permutation(n) for i in numbers]
            return (self._divide(np.array(orders))[0],)

        size = max(1, min(50_000 // (32 * len(self.edges)), 2_000_000 // self.points.size))
        return by_blocks(explain, np.arange(self.shuffles), size, "Shuffling texts")[0]

    def cuts(self, k: int) -> np.ndarray:
        stops = [len(self.edges) - 1]
        for level in range(k - 1, 0, -1):
            stops.append(self.real[1][level, stops[-1]])
        return self.edges[stops[:0:-1]]

    def p_value(self, k: int | None) -> float:
        """How often shuffled texts divide as well: into k periods, or into any number."""
        if self.most == 1 or k == 1 or not self.total:
            return 1.0
        runs = np.vstack([self.real[0], self.shuffled])[:, slice(1, None) if k is None else [k - 1]]
        runs = runs.round(10)
        # The real order is standardised along with the others, which keeps the test exact.
        scores = ((runs - runs.mean(axis=0)) / runs.std(axis=0).clip(1e-9)).max(axis=1)
        return float((scores >= scores[0] - 1e-9).mean())

    def choose(self) -> int:
        """One period unless chance is ruled out; then each boundary must earn its place."""
        if self.p_value(None) > ALPHA:
            return 1
        n = len(self.points)
        error = np.log((1 - self.real[0]).clip(1e-12))
        # A boundary must gain a third more than one does in the luckiest 1% of shuffles. The
        # price rises as periods use up the texts, since the error then falls by itself.
        price = -4 / 3 * np.log((1 - np.quantile(self.shuffled[:, 1], 0.99)).clip(1e-12))
        prices = np.cumsum(price * (n - 1) / np.maximum(n - np.arange(1, self.most + 1), 1))
        return 2 + int(np.argmin((error + prices)[1:]))


@dataclass(frozen=True, eq=False, repr=False)
class Segmentation(Periods):
    """The best periods, with the evidence for them. Shuffles run when first needed."""

    _search: _Search
    _given: int | None

    @cached_property
    def p_value(self) -> float:
        """How often texts in random order divide this well. It speaks for the whole division."""
        return self._search.p_value(self._given)

    @property
    def explained(self) -> float:
        """The share of variance that lies between the periods, with weights if given."""
        return float(self._search.real[0][len(self) - 1])

    @property
    def scores(self) -> pd.DataFrame:
        """For each number of periods, the variance explained: real, and shuffled (mean, 95%)."""
        null = self._search.shuffled
        columns = {"explained": self._search.real[0], "shuffled": null.mean(axis=0)}
        columns["shuffled_high"] = np.quantile(null, 0.95, axis=0)
        return pd.DataFrame(columns, pd.RangeIndex(1, null.shape[1] + 1, name="n_periods"))

    @cached_property
    def steps_advantage(self) -> float:
        """BIC of the best smooth curve (degree 1 to 5) minus BIC of the steps."""
        search, years = self._search, years_of(self.features)
        n, root = len(years), np.sqrt(search.weights)[:, None]
        # Correlated features repeat each other, so count them by their effective number.
        rest = (search.points - self._means(search)) * root
        scatter = rest.T @ rest if rest.shape[1] < n else rest @ rest.T
        p = np.trace(scatter) ** 2 / (scatter**2).sum() if scatter.any() else 1.0

        def bic(error: float, parameters: float) -> float:
            return n * p * np.log(max(error, 1e-12 * search.total, 1e-300)) + parameters * np.log(n)

        time, curves = (years - years.mean()) / max(np.ptp(years) / 2, 1), []
        for degree in range(1, max(2, min(6, len(search.edges) // 2))):
            basis, target = (
                np.polynomial.legendre.legvander(time, degree) * root,
                search.points * root,
            )
            misses = target - basis @ np.linalg.lstsq(basis, target)[0]
            curves.append(bic((misses**2).sum(), (degree + 1) * p))
        # A boundary that was searched for costs two parameters.
        return float(min(curves) - bic((rest**2).sum(), len(self) * p + 2 * len(self.cuts)))

    def _means(self, search: _Search) -> np.ndarray:
        starts, weights = np.r_[0, self.cuts], search.weights[:, None]
        means = np.add.reduceat(search.points * weights, starts) / np.add.reduceat(weights, starts)
        return np.repeat(means, self.sizes, axis=0)

    @property
    def shape(self) -> str:
        """ "steps", "trend", "unclear" (a BIC gap under 6), or "flat" when chance will do."""
        if len(self) == 1 or self.p_value > ALPHA:
            return "flat"
        gap = self.steps_advantage
        return "steps" if gap > 6 else "trend" if gap < -6 else "unclear"

    def describe(self) -> str:
        if self._given == 1:
            return super().describe()
        verdict = {
            "flat": "No division beats texts in random order.",
            "steps": "Steps fit better than a smooth trend.",
            "trend": "A smooth trend fits better than steps, so the boundaries are a convenience.",
            "unclear": "Steps and a smooth trend fit about equally well.",
        }[self.shape]
        chance = self._search.shuffled[:, len(self) - 1].mean()
        share = f"They explain {self.explained:.0%} of the variance ({chance:.0%} if shuffled); "
        return f"{super().describe()} {share * (len(self) > 1)}p = {self.p_value:.3f}. {verdict}"


def segment(
    features: Any,
    n_periods: int | None = None,
    *,
    weights: Any = None,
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
    weights
        A column's name, such as "clauses", to let large texts count for more.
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
    years, values = years_of(table), values_of(table)
    edges = year_edges(years)
    sizes = np.ones(len(table)) if weights is None else text_weights(table, weights)
    sizes = sizes / sizes.mean()
    points = standardized(values, sizes) if standardize else values - np.average(values, 0, sizes)
    check_count("max_periods", max_periods, high=MAX_PERIODS)
    shuffles = (999 if len(edges) <= 301 else 199) if shuffles is None else shuffles
    check_count("shuffles", shuffles, 19, 100_000)
    check_count("min_texts", min_texts, high=len(table))
    room = _room(years, min_texts)
    most = min(max_periods, room, len(table) // 2)
    if n_periods is not None:
        check_count("n_periods", most := n_periods, high=MAX_PERIODS)
        if n_periods > room:
            raise HistsemError(
                f"There is room for {room} periods, not {n_periods}: the texts have "
                f"{len(edges) - 1} different years, and min_texts is {min_texts}."
            )
    search = _Search(points, sizes, edges, min_texts, most, shuffles, seed)
    k = n_periods or search.choose()

    def refit(part: pd.DataFrame) -> Periods:
        count = min(k, _room(years_of(part), min_texts))
        return segment(part, count, weights=weights, min_texts=min_texts, standardize=standardize)

    return Segmentation("Best split", table, search.cuts(k), search, n_periods, refit=refit)


def _room(years: np.ndarray, min_texts: int) -> int:
    """The most periods that these texts can be divided into."""
    count, start = 0, 0
    for stop in year_edges(years).tolist():
        if stop - start >= min_texts:
            count, start = count + 1, stop
    return count
