"""Fitting a logistic model with any number of crossed random intercepts, as lme4's glmer does."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from .._base.errors import HistsemError, listing
from .._base.work import one_blas_thread, progress
from .fitted import LogisticModel
from .formulas import check_terms
from .laplace import Laplace, log_likelihood

#: The groups of all groupings but the largest, and that times the groups of the largest.
MAX_CROSSED, MAX_PAIRS = 3000, 30_000_000
_MAX_SPREAD = 20  # in log odds, at which nearly every group is all hits or none


def fit_logistic(
    design: pd.DataFrame, hits: pd.Series, totals: np.ndarray, groups: Sequence[pd.Series]
) -> LogisticModel:
    """`design` has a column for each term, and each of `groups` a label for each row."""
    from scipy.special import expit, gammaln

    terms, x, counts = list(design.columns), design.to_numpy(float), hits.to_numpy(float)
    _check_counts(hits, totals)
    coded = [pd.factorize(labels, sort=True) for labels in groups]
    # Rows that agree in everything but the response can be counted together.
    keys = pd.DataFrame(dict(enumerate([*x.T, *(codes for codes, _ in coded)])))
    cell = keys.groupby(list(keys), sort=False).ngroup().to_numpy()
    row = np.empty(cell.max() + 1, int)
    row[cell] = np.arange(len(cell))
    pooled = np.bincount(cell, counts), np.bincount(cell, totals)
    gram = (x[row].T * pooled[1]) @ x[row]
    check_terms(gram, terms)
    scaling = np.linalg.inv(
        np.linalg.cholesky(gram / totals.sum())
    ).T  # makes the terms orthonormal
    plain, codes = np.asfortranarray(x[row] @ scaling), [each[row] for each, _ in coded]

    with one_blas_thread():
        found, covariance, llf = _without_groups(plain, *pooled, scaling, x[row], terms)
        effects = list[np.ndarray]()
        if groups:
            names = [str(labels.name) for labels in groups]
            found, covariance, llf, effects = _with_groups(plain, *pooled, codes, found, names)
    p = len(terms)
    b, spreads = scaling @ found[:p], abs(found[p:])
    fixed = scaling @ covariance[:p, :p] @ scaling.T
    chances = expit(x @ b + sum(own[each] for own, (each, _) in zip(effects, coded)))
    several = totals > 1
    n, k = totals[several], counts[several]
    index = [*terms, *(f"{labels.name} Var" for labels in groups)]
    errors = [*fixed.diagonal() ** 0.5, *2 * spreads * covariance.diagonal()[p:] ** 0.5]
    return LogisticModel(
        params=pd.Series([*b, *spreads**2], index),
        bse=pd.Series(errors, index),
        scale=1.0,
        llf=float(llf + (gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)).sum()),
        reml=False,
        fittedvalues=pd.Series(chances, hits.index),
        resid=hits / totals.clip(1) - chances,
        freedom=pd.Series([*_freedom(x[row], codes), *[np.inf] * len(groups)], index),
        _intercepts=tuple(
            pd.Series(own, pd.Index(known, name=labels.name))
            for own, (_, known), labels in zip(effects, coded, groups)
        ),
        covariance=pd.DataFrame(fixed, terms, terms),
    )


def _check_counts(hits: pd.Series, totals: np.ndarray) -> None:
    if (bad := ~((hits >= 0) & (hits <= totals) & (hits % 1 == 0) & (totals % 1 == 0))).any():
        first = bad.to_numpy().argmax()
        raise HistsemError(
            f"Hits must be whole numbers from 0 to the total, unlike {hits.iloc[first]:g} of "
            f"{totals[first]:g} in row {hits.index[first]}. Give counts, and not percentages."
        )
    if hits.sum() in (0, totals.sum()):
        raise HistsemError("Cannot estimate the model: every token has the same outcome.")


def _without_groups(
    x: np.ndarray,
    hits: np.ndarray,
    totals: np.ndarray,
    scaling: np.ndarray,
    unscaled: np.ndarray,
    terms: list[str],
) -> tuple[np.ndarray, np.ndarray, float]:
    """Plain logistic regression by Newton's method: estimates, covariance, log-likelihood.

    If the steps never shrink, they point along the terms that divide hits from misses perfectly.
    """
    b = step = np.zeros(x.shape[1])
    best, accepted = -np.inf, 0
    while accepted < 24:
        value, chances = log_likelihood(x @ (b + step), hits, totals)
        if value < best - 1e-11 * abs(best):
            step = step / 2
            continue
        b, best, accepted = b + step, value, accepted + 1
        covariance = np.linalg.pinv((x.T * totals * chances * (1 - chances)) @ x, 1e-16, True)
        step = covariance @ ((hits - totals * chances) @ x)
        if abs(x @ step)[totals > 0].max() < 1e-7:
            return b, covariance, best
    reach = abs(scaling @ step) * np.ptp(unscaled, axis=0)
    dividing = listing(np.array(terms)[reach > reach.max() / 100])
    raise HistsemError(
        f"Cannot estimate the model: for some values of {dividing}, all tokens have the same "
        "outcome (separation), so the effect has no finite size. Leave those rows or that term "
        "out, or join the level with another."
    )


def _with_groups(
    x: np.ndarray,
    hits: np.ndarray,
    totals: np.ndarray,
    codes: list[np.ndarray],
    start: np.ndarray,
    names: list[str],
) -> tuple[np.ndarray, np.ndarray, float, list[np.ndarray]]:
    """The same with groups, whose standard deviations end the estimates; and their intercepts."""
    sizes = np.array([own.max() + 1 for own in codes])
    _check_groups(hits, totals, codes, sizes, names)
    order = np.argsort(-sizes, kind="stable")
    edges, back, p = np.r_[0, np.cumsum(sizes[order])], np.argsort(order), len(start)
    model = Laplace(x, hits, totals, np.array([codes[i] + at for i, at in zip(order, edges)]))
    found, curvature = _maximum(model, np.r_[start, np.ones(len(codes))], sizes[order])
    value, gradient = model(found)
    stuck = np.linalg.eigvalsh(curvature)[0] <= 0
    if (
        stuck
        or abs(found[p:]).max() > _MAX_SPREAD
        or gradient @ np.linalg.solve(curvature, gradient) > 1e-6
    ):
        raise HistsemError(
            f"The model did not converge: the variance of {names[order[abs(found[p:]).argmax()]]} "
            "cannot be settled. Its groups may be too few, or nearly all of one outcome."
        )
    effects = [sd * u for sd, u in zip(found[p:], np.split(model.u, edges[1:-1]))]
    places = np.r_[:p, p + back]
    covariance = np.linalg.inv(curvature)[np.ix_(places, places)]
    return found[places], covariance, -value, [effects[i] for i in back]


def _maximum(model: Laplace, start: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The likeliest parameters, and the curvature there from differences of the gradient."""
    from scipy.linalg import block_diag
    from scipy.optimize import minimize

    model(start)
    # In these units each parameter has an error of about one, which the search likes.
    rough = block_diag(model.information(start[-len(sizes) :]), np.diag(2.0 * sizes))
    units = np.linalg.inv(np.linalg.cholesky(rough)).T
    with progress(None, "Fitting", unit=" steps") as bar:

        def objective(at: np.ndarray) -> tuple[float, np.ndarray]:
            bar.update()
            value, gradient = model(start + units @ at)
            return value, gradient @ units

        at = minimize(objective, np.zeros(len(start)), jac=True, method="BFGS", tol=1e-3).x
        gradient, h = objective(at)[1], 1e-4
        curvature = (
            np.array([objective(at + h * step)[1] - gradient for step in np.eye(len(at))]) / h
        )
    curvature, back = (curvature + curvature.T) / 2, np.linalg.inv(units)
    at -= np.linalg.lstsq(curvature, gradient)[0]
    return start + units @ at, back.T @ curvature @ back


def _check_groups(
    hits: np.ndarray,
    totals: np.ndarray,
    codes: list[np.ndarray],
    sizes: np.ndarray,
    names: list[str],
) -> None:
    for own, size, name in zip(codes, sizes, names):
        found, possible = np.bincount(own, hits), np.bincount(own, totals)
        if size < 2:
            raise HistsemError(f"Cannot estimate the model: {name} has only one group.")
        if not ((found > 0) & (found < possible)).any():
            raise HistsemError(
                f"Cannot estimate the model: no group of {name} has both outcomes (separation), "
                "so their variance has no finite size."
            )
    crossed = sizes.sum() - sizes.max()
    if crossed > MAX_CROSSED or crossed * sizes.max() > MAX_PAIRS:
        raise HistsemError(
            f"The groupings have {listing(sizes)} groups. Beside the largest there may be "
            f"{min(MAX_CROSSED, MAX_PAIRS // sizes.max()):,}. Pool the rarest groups."
        )


def _freedom(x: np.ndarray, codes: list[np.ndarray]) -> np.ndarray:
    """A term that is constant within groups has only as much evidence as there are groups."""
    freedom = np.full(x.shape[1], np.inf)
    for own in codes:
        example = np.empty(own.max() + 1, int)
        example[own] = np.arange(len(own))
        between = (x == x[example[own]]).all(axis=0)
        freedom[between] = np.minimum(freedom[between], max(len(example) - between.sum(), 1))
    return freedom
