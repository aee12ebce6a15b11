"""Fitted mixed models: what the linear and the logistic one can both be asked."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from .._base.errors import HistsemError, check_type
from .._base.value import Value
from .formulas import matrices, with_index


@dataclass(frozen=True, eq=False, repr=False)
class Fitted(Value):
    """A fitted model, with the attribute names of statsmodels' `MixedLMResults`.

    As there, `params` ends with each grouping's variance, divided by the residual one (`scale`).
    Tests and intervals use Student's t with `freedom` degrees: with few groups, the normal
    distribution would make them too confident. `left_out` has the labels of incomplete rows.
    """

    params: pd.Series
    bse: pd.Series
    scale: float
    llf: float
    reml: bool
    fittedvalues: pd.Series
    resid: pd.Series
    freedom: pd.Series
    _intercepts: tuple[pd.Series, ...]  # for each grouping, by group
    left_out: tuple[Any, ...] = field(default=(), kw_only=True)
    _design: Any = field(default=None, kw_only=True)  # how the formula makes its terms

    @property
    def nobs(self) -> int:
        return len(self.resid)

    @property
    def effects(self) -> pd.Series:
        """Each group's own intercept. With several groupings, the index also names the grouping."""
        own = {each.index.name: each for each in self._intercepts}
        return pd.concat(own) if len(own) > 1 else next(iter(own.values()), pd.Series()).copy()

    @property
    def fe_params(self) -> pd.Series:
        return self.params.iloc[: len(self.params) - len(self._intercepts)]

    @property
    def bse_fe(self) -> pd.Series:
        return self.bse.iloc[: len(self.fe_params)]

    @property
    def cov_re(self) -> pd.DataFrame:
        names = [each.index.name for each in self._intercepts]
        return pd.DataFrame(
            np.diag(self.params.iloc[len(self.fe_params) :] * self.scale), names, names
        )

    @property
    def random_effects(self) -> dict[Any, pd.Series]:
        name = self.effects.index.name or "Group"
        return {group: pd.Series({name: value}) for group, value in self.effects.items()}

    @property
    def tvalues(self) -> pd.Series:
        return self.params / self.bse

    @property
    def pvalues(self) -> pd.Series:
        from scipy.special import stdtr

        return 2 * stdtr(self.freedom, -self.tvalues.abs())

    def conf_int(self, alpha: float = 0.05) -> pd.DataFrame:
        """Intervals, with the lower bound in column 0 and the upper in column 1."""
        from scipy.special import stdtrit

        reach = stdtrit(self.freedom, 1 - alpha / 2) * self.bse
        return pd.DataFrame({0: self.params - reach, 1: self.params + reach})

    def predict(self, data: pd.DataFrame) -> pd.Series:
        """The response for new rows, in a typical group: one whose own intercept is zero."""
        terms = self._terms(data, 2)
        return (terms @ self.fe_params).reindex(range(len(data))).set_axis(data.index)

    def _terms(self, data: pd.DataFrame, depth: int) -> pd.DataFrame:
        check_type(data, pd.DataFrame, "a table with a value for each of the model's terms")
        return matrices(self._design, with_index(data), depth + 1)

    def lr_test(self, other: "Fitted") -> pd.Series:
        """The likelihood-ratio test against a model with fewer or more terms: chi2, df, p_value."""
        from scipy.special import chdtrc

        check_type(other, type(self), "another model of the same family from hs.mixed_model")
        if self.reml or other.reml:
            raise HistsemError("Likelihoods by REML cannot be compared. Fit both with reml=False.")
        ours, theirs = (np.sort(fit.fittedvalues + fit.resid) for fit in (self, other))
        if len(ours) != len(theirs) or not np.allclose(ours, theirs):
            raise HistsemError(
                f"The models must be of the same rows and response, and have {len(ours):,} and "
                f"{len(theirs):,} rows. Leave incomplete rows out of both."
            )
        small, large = sorted((self, other), key=lambda fit: len(fit.params))
        gain, extra = 2 * (large.llf - small.llf), len(large.params) - len(small.params)
        if not extra or gain < -1e-4:
            raise HistsemError("One model must have all the terms of the other, and some more.")
        return pd.Series(
            {"chi2": max(gain, 0), "df": extra, "p_value": chdtrc(extra, max(gain, 0))}
        )

    def _about(self) -> tuple[str, dict[str, str], pd.DataFrame]:
        """For the summary: its title, its first facts, and any further columns."""
        raise NotImplementedError

    def summary(self) -> Any:
        """The fit as a statsmodels summary, for printing or for a paper."""
        from statsmodels.iolib.summary2 import Summary

        parts = [self.params, self.bse, self.freedom, self.tvalues, self.pvalues, self.conf_int()]
        table = pd.concat(parts, axis=1)[: len(self.fe_params)]
        table.columns = ["Coef.", "Std.Err.", "df", "t", "P>|t|", "[0.025", "0.975]"]
        title, facts, more = self._about()
        facts["No. Observations:"] = str(self.nobs)
        facts |= {"Incomplete rows left out:": str(len(self.left_out))} if self.left_out else {}
        facts["No. Groups:"] = ", ".join(str(len(each)) for each in self._intercepts) or "none"
        facts["Log-Likelihood:"] = f"{self.llf:.4f}"
        facts |= {f"{name} Var:": f"{self.cov_re.at[name, name]:.4f}" for name in self.cov_re}
        summary = Summary()
        summary.add_title(title)
        summary.add_dict(facts)
        summary.add_df(table.join(more), float_format="%.4f")
        return summary

    def __repr__(self) -> str:
        return str(self.summary())


class MixedModel(Fitted):
    """A linear model. Its degrees of freedom are Satterthwaite's, as in lmerTest."""

    def _about(self) -> tuple[str, dict[str, str], pd.DataFrame]:
        facts = {"Method:": "REML" if self.reml else "ML", "Scale:": f"{self.scale:.4f}"}
        return "Mixed Linear Model Regression Results", facts, pd.DataFrame()


@dataclass(frozen=True, eq=False, repr=False)
class LogisticModel(Fitted):
    """A logistic model. `params` are log odds, and `fittedvalues` the chances of the `outcome`.

    A term that is constant within groups has as many degrees of freedom as there are groups, less
    the number of such terms.
    """

    covariance: pd.DataFrame
    outcome: str = field(default="", kw_only=True)

    @property
    def odds_ratios(self) -> pd.DataFrame:
        """By how much a step of one in each term multiplies the odds, with a 95% interval."""
        low, high = self.conf_int()[: len(self.fe_params)].to_numpy().T
        with np.errstate(over="ignore"):
            table = np.exp(self.fe_params.to_frame("odds_ratio").assign(low=low, high=high))
        return table.assign(p_value=self.pvalues)

    def predict(self, data: pd.DataFrame) -> pd.DataFrame:
        """The `probability` for new rows, with low and high (95%), in a typical group."""
        from scipy.special import expit, stdtrit

        terms = self._terms(data, 2)
        odds, spread = terms @ self.fe_params, (terms @ self.covariance * terms).sum(axis=1) ** 0.5
        reach = stdtrit(self.freedom.min(), 0.975) * spread
        table = expit(
            pd.DataFrame({"probability": odds, "low": odds - reach, "high": odds + reach})
        )
        return table.reindex(range(len(data))).set_axis(data.index)

    def _about(self) -> tuple[str, dict[str, str], pd.DataFrame]:
        facts = {"Log odds of:": self.outcome, "Method:": "Laplace" if self._intercepts else "ML"}
        ratios = self.odds_ratios["odds_ratio"].to_frame("Odds ratio")
        return "Mixed Logistic Model Regression Results", facts, ratios
