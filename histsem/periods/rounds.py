"""The result of `diahclust`: each round, with its silhouette beside two checks."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from .._base.errors import listing
from .._base.value import Shown
from ..tables.columns import account_of
from .chain import unit_silhouettes
from .merging import merge_table
from .result import Periods, silhouettes
from .runs import Clustering, Run


@dataclass(frozen=True, eq=False, repr=False)
class Round(Periods):
    """The periods after one round. Read `silhouette` beside its two checks, never alone."""

    number: int
    last: bool
    _found: Clustering
    _run: Run

    @property
    def _edges(self) -> np.ndarray:
        """The text at which each of this round's units begins, and then the number of texts."""
        return np.append(self._found.edges[0, :-1], len(self._years))

    @cached_property
    def silhouette(self) -> float:
        """The authors' figure, on distances in which non-adjacent texts are all far apart."""
        return float(self._found.silhouettes[0])

    @property
    def true_silhouette(self) -> float:
        """The texts' mean silhouette on their real distances."""
        return float(self.texts["true_silhouette"].mean())

    @cached_property
    def shuffled_silhouettes(self) -> np.ndarray:
        """The authors' figure at the same stage, for texts in random order."""
        runs = self._run.shuffled
        return np.array([run[-1] if self.last else run[: self.number][-1] for run in runs])

    @property
    def shuffled_silhouette(self) -> float:
        return float(self.shuffled_silhouettes.mean())

    @property
    def shuffled_share(self) -> float:
        """The share of random orders that score at least as high as the real one."""
        return float((self.shuffled_silhouettes >= self.silhouette - 1e-12).mean())

    @property
    def threshold_missed(self) -> bool:
        threshold = self._run.min_silhouette
        return threshold is not None and self.silhouette < threshold - 1e-12

    @cached_property
    def texts(self) -> pd.DataFrame:
        """Each text's period, the silhouette of the unit that it is in, and its true one."""
        cuts = np.flatnonzero(self._found.begins[0])[1:]
        return self.labels.to_frame().assign(
            silhouette=np.repeat(
                unit_silhouettes(self._found.closeness[0], cuts), np.diff(self._edges)
            ),
            true_silhouette=silhouettes(self._run.points, self.labels.to_numpy()),
        )

    @property
    def merges(self) -> pd.DataFrame:
        """The round's dendrogram: a row per merge, with its `height`."""
        start, stop, cost, step = (part[0] for part in self._found.merges)
        cuts = np.argsort(step)[: len(step) - 2]
        table = merge_table(np.c_[start[cuts], cuts, stop[cuts]], self.features, self._edges)
        return table.assign(height=self._found.z[0] * (1 + cost[cuts]))

    @property
    def scores(self) -> pd.Series:
        """The authors' figure for every number of clusters that the round could have kept."""
        scores = self._found.scores[0, :-3][::-1].copy()
        index = pd.RangeIndex(2, len(scores) + 2, name="n_periods")
        return pd.Series(scores, index, name="silhouette")

    def describe(self) -> str:
        missed = (
            f" The threshold of {self._run.min_silhouette:g} was missed."
            if self.threshold_missed
            else ""
        )
        return (
            f"{super().describe()} Silhouette {self.silhouette:.3f} by the authors' method, and "
            f"{self.true_silhouette:.3f} on the true distances. Shuffled texts reach "
            f"{self.shuffled_silhouette:.3f} on average, and do at least as well in "
            f"{self.shuffled_share:.0%} of {self._run.shuffles:,} orders.{missed}"
        )


@dataclass(frozen=True, eq=False, repr=False)
class DiaHClust(Shown):
    """Every round of a DiaHClust run."""

    rounds: list[Round]

    @property
    def periods(self) -> Round:
        """The last round."""
        return self.rounds[-1]

    @property
    def outliers(self) -> list[str]:
        """Texts that stand alone at the end."""
        return [texts[0] for texts in self.periods.members.values() if len(texts) == 1]

    @property
    def threshold_missed(self) -> bool:
        """Whether any round fell short of `min_silhouette`."""
        return any(each.threshold_missed for each in self.rounds)

    @property
    def table(self) -> pd.DataFrame:
        """A row per round, with the authors' silhouette beside its checks."""
        names = ["silhouette", "true_silhouette", "shuffled_silhouette", "shuffled_share"]
        names += ["threshold_missed"] * self.threshold_missed
        rows = [{"n_periods": len(r), **{n: getattr(r, n) for n in names}} for r in self.rounds]
        return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="round"))

    def describe(self) -> str:
        outliers = f" Possible outliers: {listing(self.outliers)}." if self.outliers else ""
        return f"DiaHClust stages: {listing(self.periods.names, 30)}.{outliers}"

    def _shown(self) -> tuple[str, pd.DataFrame]:
        return f"{self.describe()}\n{account_of(self.periods.features)}", self.table.round(3)
