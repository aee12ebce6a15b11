"""`mixed_model`: from a formula to a linear or a logistic model with random intercepts."""

from collections.abc import Sized
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from .._base.errors import HistsemError, check_choice, check_type, listing, warn
from .fitted import Fitted
from .formulas import matrices, with_index
from .linear import RandomIntercept
from .logistic import fit_logistic


def mixed_model(
    formula: str,
    data: pd.DataFrame,
    groups: Any,
    *,
    family: str | None = None,
    trials: str | None = None,
    reml: bool = True,
    **richer: Any,
) -> Any:
    """Fit a linear or logistic model with a random intercept for each group.

    Parameters
    ----------
    formula
        As in statsmodels: ``"y ~ x + C(decade)"``. Rows with a missing value are named and
        left out.
    groups
        A column name, or a label for each row. A logistic model also takes a list of column
        names, for crossed intercepts; or None, to treat every token as independent.
    family
        "gaussian" or "binomial". By default it is binomial if there are `trials`, or if the
        response has just two values. The later of those in alphabetical order counts as a hit.
    trials
        The column of totals, where the response counts hits.
    reml
        For a linear model: restricted maximum likelihood, or with False the plain one.
    **richer
        For a linear model: `re_formula`, `vc_formula` and the like. With any of them statsmodels'
        `MixedLM` does the fit, and its result is returned.

    Examples
    --------
    >>> frame = pd.DataFrame({"y": [1, 2, 4, 6, 8, 9], "x": [0, 1] * 3, "word": list("aabbcc")})
    >>> hs.mixed_model("y ~ x", frame, groups="word").fe_params.round(2).to_dict()
    {'Intercept': 4.33, 'x': 1.33}
    >>> texts = hs.datasets.icepahc()
    >>> model = hs.mixed_model("V1_hits ~ I(year / 100)", texts, "text", trials="V1_total")
    >>> model.odds_ratios["odds_ratio"].round(2).tolist()[1]
    0.76
    """
    check_type(formula, str, 'a formula first, such as "score ~ verb", and then its table')
    check_type(data, pd.DataFrame, "a table with a row for each observation")
    check_choice("family", family, (None, "binomial") if trials else (None, "binomial", "gaussian"))
    frame = with_index(data)
    labels = _labels(frame, groups)
    needed = [*labels, *([_totals(frame, trials)] if trials else [])]
    lacking = [column for column in needed if column.hasnans]
    complete = frame[np.all([column.notna() for column in lacking], 0)] if lacking else frame
    sides = matrices(formula, _without_unused_levels(complete, formula), 2)
    if not hasattr(sides, "lhs") or sides.lhs.shape[1] > 2 or len(sides.lhs.model_spec.terms) != 1:
        raise HistsemError(
            f"The formula {formula!r} needs one numeric response before '~', or one with two "
            "values."
        )
    rows = sides.lhs.index
    if left_out := tuple(data.index.delete(rows)):
        gaps = frame.drop(rows).isna().any()
        used = sides.lhs.model_spec.required_variables | sides.rhs.model_spec.required_variables
        causes = [name for name in gaps.index[gaps] if name in used]
        causes += [column.name if column.name == trials else "group" for column in lacking]
        message = f"Left out {len(left_out):,} of {len(data):,} rows, which have no value for "
        warn(f"{message}{listing(dict.fromkeys(causes)) or 'a term'}: {listing(left_out)}.")
    if not len(rows):
        raise HistsemError("Cannot estimate the model: no row is complete.")
    name, labels = sides.lhs.columns[-1], [column.iloc[rows] for column in labels]
    response = pd.Series(sides.lhs[name].to_numpy(float), data.index[rows])
    ends = response.min(), response.max()
    two_valued = ends[0] < ends[1] and ((response == ends[0]) | (response == ends[1])).all()

    fit: Fitted
    if family == "binomial" or trials or (two_valued and family is None):
        for option in richer:
            raise HistsemError(f'{option} is for linear models only: add family="gaussian".')
        if not trials and two_valued:
            name += f" = {ends[1]:g}" * (ends != (0, 1))
            response = (response == ends[1]).astype(float)
        elif not trials and not response.isin([0, 1]).all():
            raise HistsemError(f"{name} has more than two values. For counts, name trials=.")
        totals = needed[-1].to_numpy(float)[rows] if trials else np.ones(len(rows))
        fit = replace(fit_logistic(sides.rhs, response, totals, labels), outcome=name)
    elif len(labels) != 1:
        raise HistsemError("A linear model takes one column of groups. For more, use vc_formula.")
    elif richer:
        from statsmodels.regression.mixed_linear_model import MixedLM

        groups = groups if isinstance(groups, str) else labels[0]
        table = frame.iloc[rows].set_axis(response.index)
        return MixedLM.from_formula(formula, table, groups=groups, **richer).fit(reml=reml)
    else:
        fit = RandomIntercept(sides.rhs, labels[0]).fit(response, reml)
    return replace(fit, left_out=left_out, _design=sides.rhs.model_spec)


def _labels(frame: pd.DataFrame, groups: Any) -> list[pd.Series]:
    """For each grouping, a label for each row."""
    if groups is None:
        return []
    check_type(groups, Sized, "the name of the column of groups, or a list of such names")
    names = [groups] if isinstance(groups, str) else groups
    if isinstance(groups, str) or len(groups) != len(frame):
        if len(names) > 10 or not all(isinstance(name, str) for name in names):
            raise HistsemError(f"groups has {len(groups)} labels for {len(frame)} rows.")
        for name in names:
            check_choice("groups column", name, frame.columns)
        return [frame[name] for name in dict.fromkeys(names)]
    return [pd.Series(np.asarray(groups), name="Group")]


def _totals(frame: pd.DataFrame, trials: str) -> pd.Series:
    check_choice("trials column", trials, frame.columns)
    if frame[trials].dtype.kind not in "fiu":
        raise HistsemError(f"trials must be a column of numbers, unlike {trials}.")
    return frame[trials]


def _without_unused_levels(frame: pd.DataFrame, formula: str) -> pd.DataFrame:
    """Choosing rows leaves categories that nothing has, whose terms could not be estimated."""
    frame = frame.copy(deep=False)
    for name, kind in frame.dtypes.items():
        if isinstance(kind, pd.CategoricalDtype) and str(name) in formula:
            frame[name] = frame[name].cat.remove_unused_categories()
    return frame
