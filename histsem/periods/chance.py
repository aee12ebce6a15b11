"""Does a division beat chance? The best periods of the real order, against those of shuffles."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .._base.work import in_batches
from .division import best_divisions, cuts_of, explained

ALPHA = 0.05
#: With fewer rows, over one shuffle in twenty puts a clean step back together.
MIN_ROWS = 8
_TIE = 1e-9


class Trial(NamedTuple):
    """The share of variance that 1, 2, ... periods explain, with texts counting by `weights`."""

    weights: np.ndarray
    real: np.ndarray  # (most,)
    shuffled: np.ndarray  # (shuffles, most), each divided as well as it can be

    def p_value(self, k: int | None) -> float:
        """How often a shuffle does as well, with k periods or with whichever number suits it."""
        runs = np.vstack([self.real, self.shuffled]).round(10)
        runs = runs[:, 1:] if k is None else runs[:, [k - 1]]
        # The real order is standardised along with the others, which keeps the test exact.
        scores = ((runs - runs.mean(axis=0)) / runs.std(axis=0).clip(_TIE)).max(axis=1)
        return float((scores >= scores[0] - _TIE).mean())

    def n_periods(self) -> int:
        """Two or more. A boundary must gain a third more than in the luckiest 1% of shuffles."""
        n, counts = len(self.weights), np.arange(1, len(self.real) + 1)
        error = np.log((1 - self.real).clip(1e-12))
        price = -4 / 3 * np.log(max(1 - np.quantile(self.shuffled[:, 1], 0.99), 1e-12))
        # The price rises as periods use up the texts, since the error then falls by itself.
        prices = np.cumsum(price * (n - 1) / np.maximum(n - counts, 1))
        return 2 + int(np.argmin((error + prices)[1:]))


@dataclass(frozen=True, eq=False)
class Search:
    """The best 1 to `most` periods of some texts, in their real order and in shuffled ones.

    Attributes
    ----------
    points
        Shape (texts, features), with a weighted mean of zero.
    sizes
        How much text lies behind each row. All are equal if that is not known.
    edges
        The rows at which a new year begins, and then the number of rows.
    check
        Another form of the same texts, in which periods must beat chance too.
    """

    points: np.ndarray
    weights: np.ndarray
    sizes: np.ndarray
    edges: np.ndarray
    min_texts: int
    most: int
    shuffles: int
    seed: int
    check: "Search | None" = None

    @cached_property
    def _starts(self) -> np.ndarray:
        tables = self.points[None]
        return best_divisions(tables, self.weights, self.edges, self.min_texts, self.most)[1][0]

    def cuts(self, k: int) -> np.ndarray:
        return cuts_of(self._starts, self.edges, k)

    @cached_property
    def trials(self) -> list[Trial]:
        """One trial for each kind of noise: all texts may be equally noisy, or small ones noisier.

        If so, a corpus that grows has its wildest values together at the start, and a plain
        shuffle takes that for a period.
        """
        equal = self._trial(self.weights, np.ones(len(self.points)))
        sized = [self._trial(self.sizes, self.sizes)] if np.ptp(self.sizes) else []
        return [equal, *sized, *(self.check.trials if self.check else [])]

    def _trial(self, weights: np.ndarray, sizes: np.ndarray) -> Trial:
        """Shuffle the deviations from the mean, each scaled to the text whose place it takes."""
        n, noise = len(sizes), np.sqrt(1 / sizes)[:, None]
        deviations = self.points - np.average(self.points, axis=0, weights=sizes)
        deviations /= np.sqrt(1 / sizes - 1 / sizes.sum())[:, None]

        def best_shares(numbers: list[int]) -> np.ndarray:
            orders = [np.random.default_rng([self.seed, i]).permutation(n) for i in numbers]
            tables = deviations[np.array(orders)] * noise  # (shuffles, texts, features)
            tables -= (weights @ tables / weights.sum())[:, None]
            gain, _ = best_divisions(tables, weights, self.edges, self.min_texts, self.most)
            totals = np.einsum("stf,stf->st", tables, tables) @ weights
            return (gain / totals.clip(1e-300)[:, None]).clip(0, 1)

        size = min(50_000 // (32 * len(self.edges)), 2_000_000 // self.points.size)
        numbers = range(self.shuffles)
        shuffled = np.array(
            list(in_batches(best_shares, numbers, len(numbers), size, "Shuffling texts"))
        )
        real = [explained(self.points, self.cuts(k), weights) for k in range(1, self.most + 1)]
        return Trial(weights, np.array(real), shuffled)

    def p_value(self, k: int | None) -> float:
        """For k periods, or for any number, under the kind of noise that makes it largest."""
        return max(trial.p_value(k) for trial in self.trials)

    def p_value_of(self, cuts: np.ndarray) -> float:
        """The same for other cuts than the best."""
        shares = (np.full(self.most, explained(self.points, cuts, t.weights)) for t in self.trials)
        return max(t._replace(real=s).p_value(len(cuts) + 1) for t, s in zip(self.trials, shares))

    def obstacle(self, k: int | None) -> str:
        """Why these texts could not have passed the test, or "" if they could."""
        if self.p_value(k) <= ALPHA or not self.points.any():
            return ""
        if len(self.points) < MIN_ROWS:
            return f"that takes {MIN_ROWS} values, and there are {len(self.points)}"
        _, real, shuffled = self.trials[0]
        column = (k or 2) - 1
        if real[column] >= shuffled[:, column].max() - _TIE:  # shuffles only ever tie with it
            return "too few values lie on one side of the best boundary"
        return ""

    def choose(self) -> int:
        """One period unless chance is ruled out; then each boundary must earn its place."""
        if self.most == 1 or self.p_value(None) > ALPHA:
            return 1
        return min(trial.n_periods() for trial in self.trials)
