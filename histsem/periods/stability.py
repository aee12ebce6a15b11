"""How far a periodisation can be trusted, and how several compare."""

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from ..errors import HistsemError, check_count, listing
from ..work import progress
from .features import as_features, texts_of, years_of
from .result import Periods, as_periods
from .segment import segment

KEPT_SHARE = 0.8


@dataclass(frozen=True, eq=False, repr=False)
class Stability:
    """What happens to each boundary when the sample of texts changes.

    Attributes
    ----------
    table
        A row per boundary: the share of `resampled` runs and of `leave_one_out` runs in which
        it survives, and the texts whose absence moves it (`moved_by`).
    support
        For every year, the share of resampled runs in which a period begins there.
    """

    periods: Periods
    table: pd.DataFrame
    support: pd.Series

    def _shown(self) -> pd.DataFrame:
        return self.table.assign(
            moved_by=[listing(texts, 4) for texts in self.table["moved_by"]]
        ).round(2)

    def __repr__(self) -> str:
        return self._shown().to_string()

    def _repr_html_(self) -> str:
        return f"<p>Boundaries of {escape(self.periods.method)}</p>{self._shown().to_html()}"


def stability(
    periods: Any, resamples: int = 200, *, leave_one_out: bool = True, seed: int = 0
) -> Stability:
    """Rerun a method with each text left out, and on random four-fifths of the texts.

    A boundary survives if the rerun divides the nearest remaining texts on its two sides.
    Texts are drawn without replacement, since a text beside its own copy would always merge
    first. VNC and `segment` keep their number of periods; DiaHClust chooses its own each time.

    Examples
    --------
    >>> hs.stability(hs.segment(hs.datasets.icepahc(), 2)).table.shape
    (1, 3)
    """
    periods = as_periods(periods)
    table, cuts, refit = periods.features, periods.cuts, periods.refit
    if refit is None:
        raise HistsemError(
            "These boundaries were given, not found, so there is no method to rerun."
        )
    check_count("resamples", resamples, 1, 100_000)
    n, rng = len(table), np.random.default_rng(seed)
    if n < 5:
        raise HistsemError(f"stability needs at least five texts, and has {n}.")

    def rerun(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        found = refit(table.iloc[rows]).cuts
        return np.isin(np.searchsorted(rows, cuts), found), rows[found]

    draws = (np.sort(rng.choice(n, round(KEPT_SHARE * n), replace=False)) for _ in range(resamples))
    survived, starts = zip(*map(rerun, progress(draws, "Resampling", total=resamples)))
    result = pd.DataFrame(
        {"resampled": np.mean(survived, axis=0)}, pd.Index(periods.boundaries, name="boundary")
    )
    result["leave_one_out"], result["moved_by"] = np.nan, [[] for _ in cuts]
    if leave_one_out:
        held = np.array(
            [rerun(np.delete(np.arange(n), i))[0] for i in progress(range(n), "Leaving out")]
        )
        result["leave_one_out"] = held.mean(axis=0)
        result["moved_by"] = [texts_of(table)[~column].tolist() for column in held.T]
    years = years_of(table)
    begun = pd.Series(np.concatenate([np.unique(years[rows]) for rows in starts])).value_counts()
    support = begun.reindex(np.unique(years), fill_value=0).rename_axis("year") / resamples
    return Stability(periods, result, support.rename("support"))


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
    results = {name: as_periods(scheme) for name, scheme in schemes.items()}
    if not results:
        raise HistsemError("Name at least one periodisation: {name: periods}.")
    table = next(iter(results.values())).features if features is None else as_features(features)
    years, rows = years_of(table), {}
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
