"""The likelihood of a logistic model with random intercepts, by Laplace's approximation.

The log odds of a row are X b + s1 u1[its first group] + s2 u2[its second group] + ..., where each
u is standard normal. For given b and s, find the likeliest u. The log-likelihood is then that of
the rows, less |u|² / 2, less half the log determinant of the curvature H at that u.

Bates, D., Mächler, M., Bolker, B. and Walker, S. (2015). Fitting linear mixed-effects models
using lme4. Journal of Statistical Software 67(1).
"""

import numpy as np


def log_likelihood(
    odds: np.ndarray, hits: np.ndarray, totals: np.ndarray
) -> tuple[float, np.ndarray]:
    """That of the rows, without its constant; and each row's chance of a hit."""
    small = np.exp(-abs(odds))
    chances = np.where(odds > 0, 1, small) / (1 + small)
    return hits @ odds - totals @ (np.maximum(odds, 0) + np.log1p(small)), chances


class Laplace:
    """Call it with (b, s) for minus the log-likelihood and its gradient.

    `groups` has a row of group numbers for each grouping, that with the most groups first. Its
    block of H is diagonal, so only the other groupings need a dense matrix. Their groups are
    numbered on from those of the one before.
    """

    def __init__(
        self, x: np.ndarray, hits: np.ndarray, totals: np.ndarray, groups: np.ndarray
    ) -> None:
        self.x, self.hits, self.totals, self.groups = x, hits, totals, groups
        self.u = np.zeros(groups.max() + 1)
        self.first, self.rest = groups[0].max() + 1, groups.max() - groups[0].max()
        # Where each row falls in the first rows of H beside its diagonal, and in the rest of H.
        later = groups[1:] - self.first
        self.beside, self.among = groups[0] * self.rest + later, later[:, None] * self.rest + later
        self.pairs, self.pair = np.unique(self.beside.ravel(), return_inverse=True)

    def gather(self, s: np.ndarray, values: np.ndarray) -> np.ndarray:
        """From a value for each row to one for each group."""
        parts = (sd * np.bincount(own, values, len(self.u)) for sd, own in zip(s, self.groups))
        return sum(parts, np.zeros(len(self.u)))

    def _curve(self, s: np.ndarray, weights: np.ndarray) -> None:
        """Take H apart as [[diagonal, beside], [beside', among]], by its Schur complement."""
        from scipy.linalg import cho_factor
        from scipy.sparse import csr_array

        rest, (rows, columns) = self.rest, np.divmod(self.pairs, max(self.rest, 1))
        self.diagonal = 1 + s[0] ** 2 * np.bincount(self.groups[0], weights)
        if not rest:
            return
        loads = np.bincount(self.pair, np.outer(s[0] * s[1:], weights).ravel())
        beside = csr_array((loads, (rows, columns)))
        self.lean = csr_array((loads / self.diagonal[rows], (rows, columns)))
        among = (np.outer(s[1:], s[1:])[:, :, None] * weights).ravel()
        among = np.bincount(self.among.ravel(), among, rest * rest).reshape(rest, rest)
        self.schur = cho_factor(np.eye(rest) + among - beside.T @ self.lean, check_finite=False)

    def solve(self, values: np.ndarray) -> np.ndarray:
        """H⁻¹ times a vector."""
        from scipy.linalg import cho_solve

        top = values[: self.first]
        if not self.rest:
            return top / self.diagonal
        rest = cho_solve(self.schur, values[self.first :] - top @ self.lean, check_finite=False)
        return np.concatenate([top / self.diagonal - self.lean @ rest, rest])

    def _inverted(self, s: np.ndarray) -> tuple[float, np.ndarray]:
        """The log determinant of H; and H⁻¹ times a row's loadings, at each of its own groups."""
        from scipy.linalg import cho_solve

        size, first = np.log(self.diagonal).sum(), self.groups[0]
        if not self.rest:
            return size, (s[0] / self.diagonal)[first][None]
        inverse = cho_solve(self.schur, np.eye(self.rest), check_finite=False)
        mixed = -(self.lean @ inverse)
        top = 1 / self.diagonal - self.lean.multiply(mixed).sum(axis=1)
        across = mixed.ravel()[self.beside]
        later = s[0] * across + np.einsum("l,kln->kn", s[1:], inverse.ravel()[self.among])
        own = np.vstack([s[0] * top[first] + s[1:] @ across, later])
        return size + 2 * np.log(self.schur[0].diagonal()).sum(), own

    def _settle(self, fixed: np.ndarray, s: np.ndarray) -> float:
        """Find the likeliest u by Newton's method, halving any step that overshoots."""
        best, step = -np.inf, np.zeros(len(self.u))
        for _ in range(200):
            u = self.u + step
            value, chances = log_likelihood(fixed + s @ u[self.groups], self.hits, self.totals)
            if (value := value - float(u @ u) / 2) < best - 1e-11 * abs(best):
                step /= 2
                continue
            self.u, self.chances, best = u, chances, value
            self.weights = self.totals * chances * (1 - chances)
            self.residuals = self.hits - self.totals * chances
            self._curve(s, self.weights)
            step = self.solve(self.gather(s, self.residuals) - u)
            if abs(step).max() < 1e-9:
                break
        return best

    def __call__(self, parameters: np.ndarray) -> tuple[float, np.ndarray]:
        b, s = np.split(parameters, [self.x.shape[1]])
        value = self._settle(self.x @ b, s)
        log_determinant, own = self._inverted(s)
        value -= log_determinant / 2

        # The determinant follows the weights, which follow the log odds, and so also u.
        pull = (s @ own) * self.weights * (self.chances - 0.5)
        shift = self.solve(self.gather(s, pull))[self.groups]
        total = self.residuals + pull - self.weights * (s @ shift)
        by_s = self.u[self.groups] @ total + shift @ self.residuals - own @ self.weights
        return -value, -np.concatenate([total @ self.x, by_s])

    def information(self, s: np.ndarray) -> np.ndarray:
        """About the curvature in b, at the latest call."""
        weighted = self.x.T * self.weights
        shared = np.array([self.gather(s, column) for column in weighted])
        return weighted @ self.x - shared @ np.array(list(map(self.solve, shared))).T
