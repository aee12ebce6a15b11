"""`Periods`: the one result of every method that divides time."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from .._base.errors import HistsemError, check_type, listing
from .._base.value import Shown
from .._base.years import Spans, parse_year
from ..stats.proportions import mean_interval, share_interval
from ..stats.scaling import standardize
from ..tables.bins import extents
from ..tables.columns import account_of, column_roles, feature_columns, size_columns
from ..tables.features import as_features, texts_of, values_of, years_of
from .division import explained

Sample = tuple[np.ndarray, np.ndarray]  # some rows of a table, and a year for each
Recut = Callable[[Sequence[Sample]], list[np.ndarray]]


def one_by_one(method: Callable[..., np.ndarray], samples: Sequence[Sample]) -> list[np.ndarray]:
    """A `Recut`, for a method that takes one sample."""
    return [method(*sample) for sample in samples]


@dataclass(frozen=True, eq=False, repr=False)
class Periods(Shown):
    """Texts in date order, cut into runs. Periods are numbered from 1.

    Attributes
    ----------
    features
        The table that was divided.
    cuts
        The row at which each period after the first begins.
    recut
        For each of some samples, the cuts that the same method makes in it.
    """

    method: str
    features: pd.DataFrame
    cuts: np.ndarray
    recut: Recut | None = field(default=None, kw_only=True)
    limits: Spans | None = field(default=None, kw_only=True)

    @classmethod
    def from_boundaries(
        cls, features: Any, boundaries: Iterable[int], name: str = "given"
    ) -> "Periods":
        """Divide texts at years of your own. Each boundary is the first year of a new period.

        Examples
        --------
        >>> hs.Periods.from_boundaries(hs.datasets.icepahc(), [1540]).table
                start   end  n_texts
        period
        1        1150  1539       26
        2        1540  2008       35
        """
        table = as_features(features)
        years, lasts, _ = extents(table)
        starts = sorted({parse_year(year, "A boundary") for year in boundaries})
        if not starts or starts[0] > years[0]:
            starts.insert(0, int(years[0]))
        ends = [start - 1 for start in starts[1:]] + [int(lasts[-1])]
        cuts = np.searchsorted(years, starts[1:])
        for start, cut in zip(starts[1:], cuts):
            if start <= lasts[cut - 1]:
                raise HistsemError(
                    f"A period cannot begin in {start}: one value stands for all of "
                    f"{years[cut - 1]}-{lasts[cut - 1]}. Use narrower bins."
                )
        sizes = np.diff(cuts, prepend=0, append=len(years))
        if empty := [start for start, size in zip(starts, sizes) if not size]:
            raise HistsemError(
                f"No text falls in the period from {listing(empty)}. The texts run from "
                f"{years[0]} to {lasts[-1]}."
            )
        return Periods(name, table, cuts, limits={a: (a, b) for a, b in zip(starts, ends)})

    def __len__(self) -> int:
        return len(self.cuts) + 1

    @cached_property
    def sizes(self) -> np.ndarray:
        """The number of rows in each period."""
        return np.diff(self.cuts, prepend=0, append=len(self._years))

    @cached_property
    def _years(self) -> np.ndarray:
        return years_of(self.features)

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row per period: the first and last year of its data (start, end), and n_texts."""
        (first, last, counts), starts = extents(self.features), np.r_[0, self.cuts]
        edges = (first[starts], np.maximum.reduceat(last, starts))
        start, end = np.array(list(self.limits.values())).T if self.limits else edges
        index = pd.RangeIndex(1, len(self) + 1, name="period")
        n_texts = np.add.reduceat(counts, starts)
        return pd.DataFrame({"start": start, "end": end, "n_texts": n_texts}, index)

    @property
    def boundaries(self) -> list[int]:
        """The first year of each period after the first."""
        return self.table["start"].tolist()[1:]

    @property
    def names(self) -> list[str]:
        """Each period as "1150-1210"."""
        spans = self.table[["start", "end"]].to_numpy()
        return [f"{a}-{b}" if a != b else str(a) for a, b in spans]

    @cached_property
    def labels(self) -> pd.Series:
        """The period of each text."""
        numbers = np.repeat(self.table.index, self.sizes)
        return pd.Series(numbers, self.features.index, name="period")

    @property
    def members(self) -> dict[int, list[str]]:
        """The texts of each period."""
        return {
            i: list(t)
            for i, t in enumerate(np.split(texts_of(self.features).to_numpy(), self.cuts), 1)
        }

    @property
    def spans(self) -> Spans:
        """The periods as `train` takes them. Each runs on until the next begins."""
        starts = self.table["start"].tolist()
        if len(set(starts)) < len(starts):
            raise HistsemError(f"Two periods begin in the same year: {listing(self.names, 30)}.")
        ends = [start - 1 for start in starts[1:]] + [int(self.table["end"].iloc[-1])]
        return {start: (start, end) for start, end in zip(starts, ends)}

    def label(self, years: Iterable[Any]) -> pd.Series:
        """The period of new rows, by year: the last period to have begun by then.

        Years outside the time that the periods cover get no label.
        """
        dates = np.array([parse_year(year, "A row to label") for year in years], int)
        index = years.index if isinstance(years, pd.Series) else None
        found = np.searchsorted(self.table["start"], dates, side="right")
        labels = pd.Series(found, index, "Int64", name="period")
        return labels.mask((found == 0) | (dates > self.table["end"].iloc[-1]))

    def summary(
        self, features: Any = None, *, pooled: bool = False, weights: Any = None
    ) -> pd.DataFrame:
        """Each feature in each period, as the mean over texts; then their 95% intervals.

        The intervals, `FEATURE_low` and `FEATURE_high`, take texts as the units. They do not allow
        for the periods having been chosen to differ.

        With `pooled=True` large texts count for more: each by its `FEATURE_total` or else its
        `clauses`, which gives the rate over all clauses. `weights` names another column.
        Another table of `features` is matched by text, or failing that by year.
        """
        table = self.features if features is None else as_features(features)
        if table.index.equals(self.features.index):
            labels = self.labels.to_numpy()
        else:
            own = self.labels[~self.labels.index.duplicated()].reindex(table.index).to_numpy(float)
            by_year = self.label(extents(table)[0]).to_numpy(float, na_value=np.nan)
            labels = np.where(np.isnan(own), by_year, own)
        means, intervals = {}, dict[str, np.ndarray]()
        taken = set(self.table)
        members = [np.flatnonzero(labels == number) for number in self.table.index]
        plain = pd.DataFrame(table)  # without the roles, which pandas copies with every column
        for name in feature_columns(table):
            size = np.ones(len(table))
            if pooled or weights is not None:
                known = [c for c in (f"{name}_total", *size_columns(table)) if c in table]
                size = text_weights(table, known[0] if weights is None and known else weights, True)
            heading = f"{name} (feature)" if name in taken else name
            means[heading], low, high = _means(plain, name, size, members).T
            intervals |= {f"{heading}_low": low, f"{heading}_high": high}
        columns = [pd.DataFrame(part, self.table.index) for part in (means, intervals)]
        return pd.concat([self.table, *columns], axis=1)

    @cached_property
    def _points(self) -> np.ndarray:
        return standardize(values_of(self.features))

    @property
    def explained(self) -> float:
        """The share of the standardised features' variance that lies between the periods."""
        return explained(self._points, self.cuts, np.ones(len(self._points)))

    @cached_property
    def silhouette(self) -> float:
        """The mean silhouette, on distances between the standardised features."""
        return float(silhouettes(self._points, self.labels.to_numpy()).mean())

    def describe(self) -> str:
        """The result in a sentence or two."""
        count = f"{len(self)} period{'s' * (len(self) > 1)}"
        return f"{self.method}: {count} from {self._material}."

    @property
    def _material(self) -> str:
        rows, texts = len(self._years), self.table["n_texts"].sum()
        return f"{texts:,} texts" + f" in {rows:,} bins" * int(texts > rows)

    @property
    def columns(self) -> pd.Series:
        """What each column of the table was taken for: a feature, or why it was set aside."""
        return column_roles(self.features)

    def _shown(self) -> tuple[str, pd.DataFrame]:
        columns = f"\n{account_of(self.features)}" if len(self.features.columns) > 1 else ""
        return self.describe() + columns, self.table


def _means(
    table: pd.DataFrame, name: Any, size: np.ndarray, members: list[np.ndarray]
) -> np.ndarray:
    """A row of mean, low and high for each period. That of a percentage is within 0 to 100."""
    values = table[name].to_numpy(float)
    if f"{name}_total" in table and f"{name}_hits" in table:
        hits, totals = (table[f"{name}_{part}"].to_numpy(float) for part in ("hits", "total"))
        if np.allclose(np.nan_to_num(values) * totals, 100 * hits):
            return 100 * np.array(
                [share_interval(hits[at], totals[at], size[at]) for at in members]
            )
    return np.array([mean_interval(values[at], size[at]) for at in members])


def silhouettes(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Each point's silhouette: 0 if it stands alone, and missing if there is one cluster."""
    from sklearn import config_context
    from sklearn.metrics import silhouette_samples

    clusters = len(np.unique(labels))
    if clusters in (1, len(points)):
        return np.full(len(points), np.nan if clusters == 1 else 0.0)
    with config_context(working_memory=64):
        return silhouette_samples(points, labels)


def text_weights(table: pd.DataFrame, weights: Any, zeros: bool = False) -> np.ndarray:
    """A weight for each text, from a column's name or a Series with the table's index."""
    if isinstance(weights, pd.Series) and set(table.index) <= set(weights.index):
        sizes = weights if weights.index.equals(table.index) else weights.reindex(table.index)
    elif isinstance(weights, str) and weights in table:
        sizes = table[weights]
    else:
        raise HistsemError(
            "Weighing texts needs their sizes: give weights= the name of a column, or a Series "
            f"indexed like the table. The columns are: {listing(table.columns)}."
        )
    values = pd.to_numeric(sizes, errors="coerce").to_numpy(float)
    if (bad := ~np.isfinite(values) | (values < 0 if zeros else values <= 0)).any():
        raise HistsemError(f"These texts need a positive weight: {listing(texts_of(table)[bad])}.")
    return values


def as_periods(result: Any) -> Periods:
    """A `Periods`, from one or from a DiaHClust result."""
    periods = getattr(result, "periods", result)
    makers = "hs.segment, hs.diahclust, hs.vnc(...).cut(k) or hs.Periods.from_boundaries"
    check_type(periods, Periods, f"periods, as {makers} gives")
    return periods
