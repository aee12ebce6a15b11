"""Intervals for proportions whose cases come in texts, and so are not independent.

Korn, E. L. and Graubard, B. I. (1998). Confidence intervals for proportions with small expected
number of positive counts estimated from survey data. Survey Methodology 24(2).
"""

import numpy as np


def spread_of_mean(values: np.ndarray, weights: np.ndarray) -> tuple[float, float, float]:
    """A weighted mean of texts' values, its variance by the jackknife, and the texts' worth.

    A few large texts are worth less than their number.
    """
    shares = weights / weights.sum()
    mean, worth = shares @ values, 1 / (shares @ shares)
    if len(values) < 2:
        return mean, np.nan, worth
    without_each = shares * (values - mean) / (1 - shares)
    return mean, (len(values) - 1) * without_each.var(), worth


def share_interval(hits: np.ndarray, totals: np.ndarray) -> tuple[float, float, float]:
    """The share of hits over some texts, and its 95% interval, which needs two texts.

    It is Wilson's interval for as many independent cases as would vary as much as these texts do,
    and never for more cases than there are.
    """
    from scipy.special import stdtrit

    hits, totals = hits[totals > 0], totals[totals > 0]
    share, variance, _ = spread_of_mean(hits / totals, totals)
    if np.isnan(variance):
        return share, np.nan, np.nan
    share = float(np.clip(share, 0, 1))
    # Where all cases agree, nothing shows how alike a text's cases are: each text counts once.
    cases = share * (1 - share) / max(variance, 1e-300) if 1e-12 < share < 1 - 1e-12 else len(hits)
    pull = stdtrit(len(hits) - 1, 0.975) ** 2 / min(cases, totals.sum())
    reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = np.clip((share + pull / 2 + np.array([-reach, reach])) / (1 + pull), 0, 1)
    return share, min(low, share), max(high, share)
