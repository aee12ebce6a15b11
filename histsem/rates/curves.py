"""S-curves: a change is a straight line in log odds, with a slope and a midpoint.

Kroch, A. S. (1989). Reflexes of grammar in patterns of language change. Language Variation and
Change 1(3), 199-244.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .._base.errors import HistsemError, listing, warn
from .._base.value import Shown
from ..tables.draft import Names
from .counts import counts_of
from .fitting import ALPHA, Curve, p_of_equal_slopes

MIN_TEXTS, MAX_CURVES = 4, 30


@dataclass(frozen=True, eq=False, repr=False)
class SCurves(Shown):
    """A curve for each feature, context or genre.

    Attributes
    ----------
    table
        The `slope` in log odds a century, and the `midpoint`, the year of 50%, each with a 95%
        interval. `shape` is "S-shaped", "flat", "not S-shaped", or "untested" with too few dates.
    p_value
        Of the test that all slopes are equal, Kroch's Constant Rate Effect; NaN for one curve.
    points, fitted
        The texts' hits and totals; and each curve's `probability`, low and high, by year.
    pooled
        Whether the rows were periods, and so no text had an intercept of its own.
    """

    table: pd.DataFrame
    p_value: float
    points: pd.DataFrame
    fitted: pd.DataFrame
    pooled: bool

    def describe(self) -> str:
        """The result in a few sentences."""
        table, rows = self.table, "periods" if self.pooled else "texts"
        said = [f"Fitted to {len(self.points.drop_duplicates(['text', 'year'])):,} {rows}."]
        verdicts = {
            "not S-shaped": "Not S-shaped, so that slope and midpoint may mislead",
            "flat": "No clear rise or fall",
            "untested": "Too few dates to test the shape",
        }
        for shape, verdict in verdicts.items():
            if len(names := table.index[table["shape"] == shape]):
                said.append(f"{verdict}: {listing(names)}.")
        inside = table["midpoint"].between(*self.points["year"].agg(["min", "max"]))
        if len(names := table.index[~inside & table["midpoint"].notna()]):
            said.append(f"The midpoint lies outside the data: {listing(names)}.")
        if self.p_value <= ALPHA:
            said.append(f"The slopes differ (p = {self.p_value:.2g}).")
        elif len(table) > 1:
            said.append(
                f"The slopes do not clearly differ (p = {self.p_value:.2f}), which does not show "
                "that they are equal: see how wide their intervals are."
            )
        return " ".join(said)

    @property
    def rounded(self) -> pd.DataFrame:
        """The table as a paper would print it."""
        table, shown = self.table, {}
        for name, form in (
            ("slope", "{:.2f} ({:.2f} to {:.2f})"),
            ("midpoint", "{:.0f} ({:.0f} to {:.0f})"),
        ):
            parts = table[[name, f"{name}_low", f"{name}_high"]].dropna()
            shown[name] = pd.Series(
                [form.format(*row) for row in parts.to_numpy()], parts.index, object
            )
        return pd.DataFrame(shown, table.index).fillna("none").join(table.iloc[:, 6:])

    def _shown(self) -> tuple[str, pd.DataFrame]:
        return self.describe(), self.rounded


def s_curve(
    features: Any,
    feature: Names | None = None,
    by: str | None = None,
    *,
    years: tuple[int, int] | None = None,
    pooled: bool | None = None,
) -> SCurves:
    """Fit a logistic curve to a feature's hits and totals, with a random intercept for each text.

    Parameters
    ----------
    features
        A table from `read_features` or `Treebank.count`.
    feature
        A feature, or a list of them, such as the contexts of one change. By default all.
    by
        A column, such as "genre", whose values get a curve each.
    years
        The first and last year to use.
    pooled
        Whether each row pools a period's texts; by default, if the rows have spans and no names.
        They are then dated to their midpoints and fitted by plain logistic regression, whose
        intervals are widened by as much as the rows scatter beyond chance.

    Examples
    --------
    >>> hs.s_curve(hs.datasets.icepahc(), "VO").table[["slope", "n_texts"]].round(2)
           slope  n_texts
    curve
    VO       0.2       61
    """
    points, spans = counts_of(features, feature, by, years)
    points, pooled = _usable(points), spans if pooled is None else pooled
    curves = {
        name: Curve.of(name, own, pooled) for name, own in points.groupby("curve", sort=False)
    }
    table = pd.DataFrame(
        [curve.facts() for curve in curves.values()], pd.Index(curves, name="curve")
    )
    fitted = pd.concat({name: curve.line() for name, curve in curves.items()}, names=["curve"])
    fitted = fitted.reset_index("curve").reset_index(drop=True)
    p = p_of_equal_slopes(list(curves.values())) if len(curves) > 1 else np.nan
    return SCurves(table, p, points.drop(columns="row"), fitted, pooled)


def _usable(points: pd.DataFrame) -> pd.DataFrame:
    """Without the curves that have too little to fit."""
    curves = points.groupby("curve")
    if curves.ngroups > MAX_CURVES:
        raise HistsemError(f"That makes {curves.ngroups:,} curves, and the most is {MAX_CURVES}.")
    sums = curves[["hits", "total"]].sum()
    few = (curves.size() < MIN_TEXTS) | (curves["year"].nunique() < 2)
    lacking = sums.index[few | (sums["hits"] == 0) | (sums["hits"] == sums["total"])]
    needs = f"A curve needs {MIN_TEXTS} texts, two dates and both outcomes"
    if len(lacking) == len(sums):
        raise HistsemError(f"{needs}. Too little: {listing(lacking) or 'no text is chosen'}.")
    if len(lacking):
        warn(f"{needs}. Left out: {listing(lacking)}.")
    return points[~points["curve"].isin(lacking)].reset_index(drop=True)
