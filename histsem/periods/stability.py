"""How far a periodisation can be trusted, and how several compare."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._base.errors import HistsemError, check_count, check_type, listing
from .._base.value import Shown
from .._base.work import in_batches
from ..tables.bins import extents
from ..tables.features import as_features, texts_of
from .result import Periods, Recut, as_periods
from .rounds import Round
from .runs import BATCH
from .segment import segment

KEPT_SHARE = 0.8
#: Shuffles behind the figures for chance, and the reruns of each kind in one of them.
CHANCE_SHUFFLES, CHANCE_RERUNS = 40, 4


@dataclass(frozen=True, eq=False, repr=False)
class Stability(Shown):
    """What happens to each boundary when the sample of texts changes.

    Attributes
    ----------
    table
        A row per boundary: the share of `resampled` runs and of `leave_one_out` runs in which
        it survives, each beside the same share for the boundaries of shuffled texts, and the
        texts whose absence moves it (`moved_by`). For DiaHClust, `reordered` is the share of
        orders of each year's texts in which it survives.
    support
        For every year, the share of resampled runs in which a period begins there.
    """

    periods: Periods
    table: pd.DataFrame
    support: pd.Series

    def _shown(self) -> tuple[str, pd.DataFrame]:
        texts = [listing(texts, 4) for texts in self.table["moved_by"]]
        return f"Boundaries of {self.periods.method}", self.table.assign(moved_by=texts).round(2)


def stability(
    periods: Any, resamples: int = 200, *, leave_one_out: bool = True, seed: int = 0
) -> Stability:
    """Rerun a method with each text left out, and on random four-fifths of the texts.

    A boundary survives if a period begins in the year of its own period's first remaining text.
    Texts are drawn without replacement, since a text beside its own copy would always merge
    first, and those of one year come in random order. VNC and `segment` keep their number of
    periods; DiaHClust chooses its own each time.

    Even noise has boundaries that survive, so read each share beside its `_shuffled` column.

    Examples
    --------
    >>> table = hs.stability(hs.segment(hs.datasets.icepahc(), 2)).table
    >>> bool(table.loc[1882, "leave_one_out"] > table.loc[1882, "leave_one_out_shuffled"])
    True
    """
    periods = as_periods(periods)
    if (recut := periods.recut) is None:
        raise HistsemError(
            "These boundaries were given, not found, so there is no method to rerun."
        )
    check_count("resamples", resamples, 1, 100_000)
    years, rng = extents(periods.features)[0], np.random.default_rng(seed)
    n = len(years)
    if n < 5:
        raise HistsemError(f"stability needs at least five texts, and has {n}.")
    real = _Order(years, np.arange(n), periods.cuts)
    table = pd.DataFrame(index=pd.Index(periods.boundaries, name="boundary"))

    def run(trials: Iterable[Trial], count: int, label: str) -> list[Outcome]:
        return list(in_batches(partial(_outcomes, recut), trials, count, BATCH // n, label))

    draws = ((real, real.resample(rng)) for _ in range(resamples))
    survived, begun = zip(*run(draws, resamples, "Resampling"))
    table["resampled"] = np.mean(survived, axis=0)

    trials = _by_chance(recut, years, rng) if len(periods.cuts) else []
    chance = [own for own, _ in run(trials, len(trials), "Shuffling texts")]
    table["resampled_shuffled"] = pd.Series(chain(*chance[::2]), dtype=float).mean()
    table["leave_one_out"] = np.nan
    table["leave_one_out_shuffled"] = pd.Series(chain(*chance[1::2]), dtype=float).mean()
    if isinstance(periods, Round):
        draws = ((real, real.resample(rng, share=1)) for _ in range(resamples))
        table["reordered"] = np.mean(
            [own for own, _ in run(draws, resamples, "Reordering")], axis=0
        )
    table["moved_by"] = [[] for _ in periods.cuts]
    if leave_one_out:
        draws = ((real, real.without(place)) for place in range(n))
        held = np.array([own for own, _ in run(draws, n, "Leaving out")])
        table["leave_one_out"] = held.mean(axis=0)
        table["moved_by"] = [texts_of(periods.features)[~column].tolist() for column in held.T]
    counts = pd.Series(np.concatenate(begun)).value_counts().reindex(np.unique(years), fill_value=0)
    return Stability(periods, table, (counts / resamples).rename_axis("year").rename("support"))


class _Order(NamedTuple):
    """A method's `cuts` in the `texts`, which are rows of its table, each standing at a year."""

    years: np.ndarray
    texts: np.ndarray
    cuts: np.ndarray

    def resample(self, rng: np.random.Generator, share: float = KEPT_SHARE) -> np.ndarray:
        places = rng.permutation(len(self.years))[: round(share * len(self.years))]
        return places[np.argsort(self.years[places], kind="stable")]

    def without(self, place: int) -> np.ndarray:
        return np.delete(np.arange(len(self.years)), place)


Trial = tuple[_Order, np.ndarray]  # an order, and the places in it that are kept
Outcome = tuple[list[bool], np.ndarray]  # which boundaries survive, and where periods begin


def _outcomes(recut: Recut, trials: list[Trial]) -> list[Outcome]:
    samples, outcomes = [(order.texts[kept], order.years[kept]) for order, kept in trials], []
    for (order, kept), (_, years), cuts in zip(trials, samples, recut(samples)):
        unclaimed, survived = years[cuts].tolist(), []
        for first, stop in pairwise(
            np.searchsorted(np.sort(kept), [*order.cuts, len(order.years)])
        ):
            # A period that has lost all its texts has lost its boundary, and a cut counts once.
            survived.append(0 < first < stop and years[first] in unclaimed)
            if survived[-1]:
                unclaimed.remove(years[first])
        outcomes.append((survived, np.unique(years[cuts])))
    return outcomes


def _by_chance(recut: Recut, years: np.ndarray, rng: np.random.Generator) -> list[Trial]:
    """Shuffled texts with their own boundaries: resampled, and with one left out, in turn."""
    n, orders, draws = len(years), [], []
    for _ in range(CHANCE_SHUFFLES):
        orders.append(order := _Order(years, rng.permutation(n), years[:0]))
        places = rng.choice(n, CHANCE_RERUNS, replace=False)
        draws.append([kept for at in places for kept in (order.resample(rng), order.without(at))])
    samples = ((order.texts, years) for order in orders)
    cuts = in_batches(recut, samples, len(orders), BATCH // n, "Shuffling texts")
    return [
        (o._replace(cuts=own), kept) for own, o, each in zip(cuts, orders, draws) for kept in each
    ]


def compare_periods(schemes: Mapping[str, Any], features: Any = None) -> pd.DataFrame:
    """Score several periodisations on the same features, by default those of the first.

    `explained` grows with the number of periods by itself, so `best_possible` gives the most
    that so many periods can explain without splitting a year. `silhouette` is on the true
    distances between standardised features, for every method alike.

    Examples
    --------
    >>> texts = hs.datasets.icepahc()
    >>> schemes = {"given": hs.Periods.from_boundaries(texts, [1540]), "best": hs.segment(texts, 2)}
    >>> hs.compare_periods(schemes)["explained"].is_monotonic_increasing
    True
    """
    check_type(schemes, Mapping, "named periods: {name: periods}, as hs.segment gives them")
    results = {name: as_periods(scheme) for name, scheme in schemes.items()}
    if not results:
        raise HistsemError("Name at least one periodisation: {name: periods}.")
    table = next(iter(results.values())).features if features is None else as_features(features)
    years, rows = extents(table)[1], {}
    for name, periods in results.items():
        cuts = periods.cuts
        if not periods.features.index.equals(table.index):
            cuts = np.setdiff1d(np.searchsorted(years, periods.boundaries), [0, len(years)])
        applied = Periods(name, table, cuts)
        rows[name] = {
            "n_periods": len(applied),
            "boundaries": listing(periods.boundaries, 30),
            "explained": applied.explained,
            "best_possible": segment(table, min(len(applied), len(set(years)))).explained,
            "silhouette": applied.silhouette,
        }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("scheme")
