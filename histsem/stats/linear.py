"""Linear mixed models with one random intercept, fitted exactly.

Given the ratio of group variance to residual variance, everything else has a closed form that
needs only each group's size and means. So the fit is a search along one number, and over a
hundred times as fast as statsmodels' general one.
"""

import numpy as np
import pandas as pd

from .._base.errors import HistsemError
from .fitted import MixedModel
from .formulas import check_terms


class RandomIntercept:
    """A design matrix and its groups, prepared once for any number of responses."""

    def __init__(self, design: pd.DataFrame, groups: pd.Series) -> None:
        self.terms, self.x = list(design.columns), np.asfortranarray(design.to_numpy(float))
        self.codes, labels = pd.factorize(groups)
        self.labels = pd.Index(labels, name=groups.name)
        self.sizes = np.bincount(self.codes)
        if len(self.sizes) < 2 or self.sizes.max() < 2 or len(self.x) <= len(self.terms) + 1:
            raise HistsemError(
                f"Cannot estimate the model from {len(self.x)} rows in {len(self.sizes)} groups: "
                "it needs two groups, a group with two rows, and more rows than terms."
            )
        self.gram = self.x.T @ self.x
        check_terms(self.gram, self.terms)
        self.means = np.column_stack([self._group_means(column) for column in self.x.T])
        self.within = self.gram - (self.means.T * self.sizes) @ self.means

    def _group_means(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.codes, values) / self.sizes

    def fit(self, response: pd.Series, reml: bool = True) -> MixedModel:
        from scipy.optimize import minimize_scalar

        observed, (n, p) = response.to_numpy(float), self.x.shape
        if not np.isfinite(observed).all():
            raise HistsemError("Cannot estimate the model: the response has infinite values.")
        # Working on least-squares residuals keeps the sums of squares well conditioned.
        start = np.linalg.solve(self.gram, self.x.T @ observed)
        y = observed - self.x @ start
        y_means = self._group_means(y)
        centred = y - y_means[self.codes]
        cross, left = self.x.T @ centred, centred @ centred
        if left <= 1e-24 * (observed @ observed):
            raise HistsemError("Cannot estimate the model: nothing varies within the groups.")
        within = np.block([[self.within, cross[:, None]], [cross, left]])
        # Groups of one size get one weight, so a triangular factor can stand for all their means.
        means = np.column_stack([self.means, y_means])
        sizes, repeats = np.unique(self.sizes, return_counts=True)
        factors = [np.linalg.qr(means[self.sizes == size], mode="r") for size in sizes]
        between, weights = np.vstack(factors), np.repeat(sizes, [len(f) for f in factors])
        freedom = n - p if reml else n

        def root(ratio: float) -> np.ndarray:
            shrunk = weights / (1 + weights * ratio)
            return np.linalg.cholesky(within + (between.T * (shrunk)) @ between)

        def deviance(ratio: float) -> float:
            try:
                logs = 2 * np.log(root(ratio).diagonal())
            except np.linalg.LinAlgError:
                return np.inf
            fit = freedom * (1 + logs[p] + np.log(2 * np.pi / freedom))
            return fit + repeats @ np.log1p(sizes * ratio) + (logs[:p].sum() if reml else 0)

        grid = np.r_[0, np.logspace(-5, 8, 27)]
        best = int(np.argmin([deviance(ratio) for ratio in grid]))
        if best == len(grid) - 1:
            raise HistsemError("Cannot estimate the model: it leaves no residual variance.")
        bounds = grid[max(best - 1, 0)], grid[best + 1]
        found = minimize_scalar(deviance, bounds=bounds, options={"xatol": 1e-10})
        ratio = found.x if found.fun < deviance(0) else 0.0

        def variances(ratio: float) -> np.ndarray:
            factor = root(ratio)
            return factor[p, p] ** 2 / freedom * (np.linalg.inv(factor[:p, :p]) ** 2).sum(axis=0)

        factor = root(ratio)
        scale, inverse = factor[p, p] ** 2 / freedom, np.linalg.inv(factor[:p, :p])
        step = inverse.T @ factor[p, :p]
        shrink = self.sizes * ratio / (1 + self.sizes * ratio)
        effects = shrink * (y_means - self.means @ step)
        residuals = pd.Series(y - self.x @ step - effects[self.codes], index=response.index)
        h = ratio / 100
        bend = deviance(ratio + h) - 2 * deviance(ratio) + deviance(ratio - h)
        ratio_error = h * np.sqrt(2 / bend) if bend > 0 else np.nan
        # Satterthwaite: a variance on d degrees of freedom has a log whose variance is 2 / d.
        slope = np.log(variances(ratio + h) / variances(ratio - h)) / (2 * h or 1)
        degrees = 2 / (2 / freedom + np.nan_to_num(slope * ratio_error) ** 2)
        names = [*self.terms, f"{self.labels.name} Var"]
        return MixedModel(
            params=pd.Series([*(start + step), ratio], index=names),
            bse=pd.Series([*np.sqrt(variances(ratio)), ratio_error], index=names),
            scale=float(scale),
            llf=-deviance(ratio) / 2,
            reml=reml,
            fittedvalues=observed - residuals,
            resid=residuals,
            freedom=pd.Series([*degrees, np.inf], index=names),
            _intercepts=(pd.Series(effects, index=self.labels),),
        )
