"""The squared distance between two means, less the share of it that is sampling noise.

Each row is a mean over some uses. Rows of one unit, such as a document, err together, and
different units independently. A word's own noise is so estimated from its own units.

Chen, S. X. and Qin, Y.-L. (2010). A two-sample test for high-dimensional data. Annals of
Statistics 38(2).
"""

from typing import Any, NamedTuple

import numpy as np

#: How alike two uses in one document are taken to be, as a correlation.
ALIKE = 0.1


class Distances(NamedTuple):
    """For each word: `change`, its standard `error` and z, and the p-value of no change."""

    change: np.ndarray
    error: np.ndarray
    z: np.ndarray
    p_value: np.ndarray


def worth(uses: np.ndarray) -> np.ndarray:
    """How many independent uses so many in one document are worth: never more than ten."""
    return uses / (1 + ALIKE * (uses - 1))


def runs(*keys: np.ndarray) -> np.ndarray:
    """Number the runs of rows in which all the keys stay the same."""
    return np.cumsum(np.any([np.diff(key, prepend=key[:1]) != 0 for key in keys], axis=0))


def summed(groups: np.ndarray, weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The weighted sum of the rows of each group."""
    from scipy.sparse import csr_array

    return csr_array((weights.astype(rows.dtype), (groups, np.arange(len(groups))))) @ rows


def shares(
    word: np.ndarray, stratum: np.ndarray, later: np.ndarray, uses: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's weight within its stratum and period, and the signed weight of that pair.

    Rows are sorted by word, stratum and period, and each stratum of a word has both periods.
    A stratum counts by how well it can tell them apart.
    """
    sides, heft = runs(word, stratum, later), worth(uses)
    totals = np.bincount(sides, heft)
    precision = 1 / (1 / totals[::2] + 1 / totals[1::2])
    owner = word[np.searchsorted(sides, np.arange(0, len(totals), 2))]
    precision /= np.bincount(owner, precision)[owner]
    return heft / totals[sides], np.where(later, 1, -1) * precision[sides // 2]


def distances(
    means: np.ndarray,
    uses: np.ndarray,
    word: np.ndarray,
    stratum: np.ndarray,
    later: np.ndarray,
    unit: np.ndarray,
) -> Distances:
    """Test the words 0, 1, ... at once. `means` is (rows, dimensions), sorted as for `shares`."""
    within, between = shares(word, stratum, later, uses)
    sides = runs(word, stratum, later)
    shift = summed(word, within * between, means).astype(float)
    residuals = means - summed(sides, within, means)[sides]

    units, merged = np.unique(word * (unit.max() + 1) + unit, return_inverse=True)
    errors = summed(merged, between * within / np.sqrt(1 - within), residuals)
    edges = np.searchsorted(units, np.arange(len(shift) + 1) * (unit.max() + 1))
    moments = [_moments(errors[a:b], own) for a, b, own in zip(edges, edges[1:], shift)]
    noise, variance, along = np.array(moments).T

    change = np.einsum("wd,wd->w", shift, shift) - noise
    error = np.sqrt(variance + 4 * (along - variance / 2).clip(0))
    # Uses that are all alike leave no noise to measure against.
    variance = np.where(variance > 1e-10 * noise**2 + 1e-24, variance, np.nan)
    z = change / np.sqrt(variance)
    return Distances(change, error, z, _p_value(z, noise**2 / (3 * variance)))


def _moments(errors: np.ndarray, shift: np.ndarray) -> tuple[float, float, float]:
    """What noise adds to the squared distance, the variance of that, and the noise along it."""
    errors = errors.astype(float)
    scatter, own, along = errors.T @ errors, np.einsum("ud,ud->u", errors, errors), errors @ shift
    return own.sum(), max(2 * (np.vdot(scatter, scatter) - own @ own), 0), along @ along


def _p_value(z: np.ndarray, freedom: np.ndarray) -> Any:
    """A sum of squares is skewed, so z is read as a standardised chi-square.

    Its few degrees of freedom were chosen to match permutations of real documents, down to
    p = 0.001: they also allow for the variance being an estimate.
    """
    from scipy.special import chdtrc

    return chdtrc(freedom, (freedom + z * np.sqrt(2 * freedom)).clip(0))
