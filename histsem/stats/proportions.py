"""Intervals for proportions whose cases come in texts, and so are not independent.

Korn, E. L. and Graubard, B. I. (1998). Confidence intervals for proportions with small expected
number of positive counts estimated from survey data. Survey Methodology 24(2).
"""

import numpy as np


def mean_interval(values: np.ndarray, weights: np.ndarray) -> tuple[float, float, float]:
    """The weighted mean of some texts' values, and its 95% interval, which needs two texts."""
    mean, variance, t = _spread(values, weights)
    return mean, mean - t * variance**0.5, mean + t * variance**0.5


def share_interval(
    hits: np.ndarray, totals: np.ndarray, weights: np.ndarray | None = None
) -> tuple[float, float, float]:
    """The same for the texts' shares of hits, which by default count by their totals.

    It is Wilson's interval for as many independent cases as would vary as much as these texts do,
    and never for more cases than there are.
    """
    weights = (totals if weights is None else weights) * (totals > 0)
    share, variance, t = _spread(hits / totals.clip(1), weights)
    if np.isnan(variance):
        return share, np.nan, np.nan
    share, texts = float(np.clip(share, 0, 1)), np.count_nonzero(weights)
    # Where all cases agree, nothing shows how alike a text's cases are: each text counts once.
    cases = share * (1 - share) / max(variance, 1e-300) if 1e-12 < share < 1 - 1e-12 else texts
    pull = t**2 / min(cases, totals[weights > 0].sum())
    reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = np.clip((share + pull / 2 + np.array([-reach, reach])) / (1 + pull), 0, 1)
    return share, min(low, share), max(high, share)


def _spread(values: np.ndarray, weights: np.ndarray) -> tuple[float, float, float]:
    """A weighted mean, its variance by the jackknife over texts, and Student's t for 95%."""
    from scipy.special import stdtrit

    known = (weights > 0) & ~np.isnan(values)
    values, weights = values[known], weights[known]
    mean = values @ weights / weights.sum() if len(values) else np.nan
    if len(values) < 2:
        return mean, np.nan, np.nan
    without_each = weights * (values - mean) / (weights.sum() - weights)
    return mean, (len(values) - 1) * without_each.var(), stdtrit(len(values) - 1, 0.975)
