"""One S-curve's fit with its intervals, and the test that several have one slope."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._base.errors import HistsemError
from ..stats.fitted import LogisticModel
from ..stats.logistic import fit_logistic

ALPHA = 0.05


class Curve(NamedTuple):
    """One curve's rows, and its model of the log odds as a polynomial in centuries."""

    points: pd.DataFrame
    pooled: bool
    powers: pd.DataFrame
    model: LogisticModel

    @classmethod
    def of(cls, name: str, points: pd.DataFrame, pooled: bool, degree: int = 1) -> "Curve":
        time = (points["year"] - points["year"].mean()) / 100
        terms = ["Intercept", f"the year in {name}", "bend", "second bend"][: degree + 1]
        powers = pd.DataFrame({term: time**n for n, term in enumerate(terms)})
        groups = [] if pooled else [points["row"].rename(f"the texts in {name}")]
        model = fit_logistic(powers, points["hits"], points["total"].to_numpy(), groups)
        return cls(points, pooled, powers, model)

    @property
    def freedom(self) -> int:
        return len(self.points) - self.powers.shape[1]

    @property
    def excess(self) -> float:
        """How many times too small the model's variances are."""
        if not self.pooled:  # maximum likelihood finds too little variance among few texts
            return len(self.points) / self.freedom
        fitted = self.model.fittedvalues
        squares = self.points["total"] * self.model.resid**2 / (fitted * (1 - fitted)).clip(1e-12)
        return max(squares.sum() / self.freedom, 1)

    @property
    def covariance(self) -> np.ndarray:
        return self.excess * self.model.covariance.to_numpy()

    @property
    def band(self) -> np.ndarray:
        """The covariance, scaled to give 95% intervals."""
        from scipy.special import stdtrit

        return stdtrit(self.freedom, 0.975) ** 2 * self.covariance

    def facts(self) -> dict[str, Any]:
        line, reach = self.model.fe_params.to_numpy(), np.sqrt(self.band[1, 1])
        middle = self.points["year"].mean() + 100 * _midpoint(line, self.band)
        return {
            **dict(
                zip(["slope", "slope_low", "slope_high"], line[1] + reach * np.array([0, -1, 1]))
            ),
            **dict(zip(["midpoint", "midpoint_low", "midpoint_high"], middle)),
            "shape": self.bend() or ("S-shaped" if abs(line[1]) > reach else "flat"),
            "n_texts": len(self.points),
            "n_tokens": int(self.points["total"].sum()),
        }

    def line(self) -> pd.DataFrame:
        from scipy.special import expit

        years = self.points["year"]
        grid = np.linspace(years.min(), years.max(), 60)
        terms = np.c_[np.ones(len(grid)), (grid - years.mean()) / 100]
        odds, reach = terms @ self.model.fe_params, np.sqrt((terms @ self.band * terms).sum(axis=1))
        chances = expit([odds, odds - reach, odds + reach])
        return pd.DataFrame({"year": grid, **dict(zip(["probability", "low", "high"], chances))})

    def bend(self) -> str:
        """Do the log odds bend? The line is tested against a cubic, or a parabola for few dates."""
        from scipy.special import fdtrc

        if (dates := self.points["year"].nunique()) < 5:
            return "untested"
        extra = 1 + (dates >= 8)
        try:
            bent = Curve.of("", self.points, self.pooled, 1 + extra)
        except HistsemError:  # a curve can part a few hits from the misses perfectly
            return "untested"
        gain = max(2 * (bent.model.llf - self.model.llf), 0) / extra / bent.excess
        return "not S-shaped" if fdtrc(extra, bent.freedom, gain) <= ALPHA else ""

    def pulls(self) -> pd.Series:
        """How far each text pulls the slope."""
        residuals = self.model.resid * self.points["total"]
        return (self.powers @ self.covariance[1] * residuals).set_axis(self.points["row"])


def p_of_equal_slopes(curves: list[Curve]) -> float:
    """Welch's test. Contexts that share their texts err together, and that is allowed for."""
    from scipy.special import fdtrc

    k, slopes = len(curves), np.array([curve.model.params.iloc[1] for curve in curves])
    errors = np.sqrt([curve.covariance[1, 1] for curve in curves])
    freedom, alike = np.array([curve.freedom for curve in curves]), np.eye(k)
    if not curves[0].pooled:
        pulls = pd.concat([curve.pulls() for curve in curves], axis=1).fillna(0).to_numpy()
        pulls = pulls / np.linalg.norm(pulls, axis=0).clip(1e-300)
        trust = freedom.min() / (freedom.min() + k)  # few texts show correlations only roughly
        alike = np.where(alike, 1, trust * pulls.T @ pulls)
    steps = np.diff(np.eye(k), axis=0)
    spread = steps @ (alike * np.outer(errors, errors)) @ steps.T
    distance = steps @ slopes @ np.linalg.solve(spread, steps @ slopes)
    doubt = ((1 - errors**-2 / (errors**-2).sum()) ** 2 / freedom).sum() / (k**2 - 1)
    return float(fdtrc(k - 1, 1 / (3 * doubt), distance / (k - 1) / (1 + 2 * (k - 2) * doubt)))


def _midpoint(line: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """Where the log odds cross zero, and where their band does (Fieller's interval).

    With no clear slope the band never leaves zero behind, and there is no midpoint.
    """
    (a, b), (c, d) = np.outer(line, line) - spread
    if d <= 0:
        return np.full(3, np.nan)
    return np.array([-line[0] / line[1], *(-b + np.array([-1, 1]) * np.sqrt(b * c - a * d)) / d])
