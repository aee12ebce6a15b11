"""The leading eigenvectors of M M', for a large sparse M.

Not SciPy's eigsh, which multiplies M by one vector at a time. A block of vectors costs little
more than one, and so this takes under half as long to reach the same tolerance.

Stewart, G. W. (2002). A Krylov-Schur algorithm for large eigenproblems. SIAM Journal on Matrix
Analysis and Applications 23(3).
"""

from typing import Any

import numpy as np

from .._base.errors import HistsemError
from .._base.work import progress

BLOCK, TOLERANCE = 16, 1e-4


def leading(matrix: Any, count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The `count` largest eigenvalues in rising order, and a column for each."""
    n, size = matrix.shape[0], 2 * count + 10 * BLOCK
    if n <= 2 * size:
        dense = matrix.toarray().astype(float)
        values, vectors = np.linalg.eigh(dense @ dense.T)
        return values[-count:], vectors[:, -count:].astype(np.float32)

    # `basis` has orthonormal rows, and `small` is M M' as they see it.
    basis, small = np.empty((size + BLOCK, n), np.float32), np.zeros((size, size))
    rng = np.random.default_rng(seed)
    start = rng.standard_normal((BLOCK, n), np.float32)
    basis[:BLOCK], done, recent = _orthonormal(start, basis[:0], rng), 0, 0
    by_columns, transposed = matrix.tocsc(), matrix.T  # twice as fast as by rows
    for _ in progress(iter(range(1000)), "Finding dimensions", unit=" rounds"):
        while (top := done + BLOCK) <= size:
            product = (by_columns @ (transposed @ basis[done:top].T)).T
            # Only rounding ties it to rows before the recent ones.
            small[done:top, recent:top] = known = product @ basis[recent:top].T
            product = product - known @ basis[recent:top]
            basis[top : top + BLOCK] = _orthonormal(product, basis[:top], rng)
            recent, done = done, top
        values, turn = np.linalg.eigh(small[:done, :done])
        missed = basis[done : done + BLOCK] @ product.T @ turn[-BLOCK:, -count:]
        allowed = TOLERANCE * np.maximum(values[-count:], 1e-3 * values[-1])
        if (np.linalg.norm(missed, axis=0) <= allowed).all():
            return values[-count:], basis[:done].T @ turn[:, -count:].astype(np.float32)
        kept = count + count // 3 + BLOCK  # start again from the best so far
        basis[:kept] = turn[:, -kept:].T.astype(np.float32) @ basis[:done]
        basis[kept : kept + BLOCK] = basis[done : done + BLOCK]
        small, recent, done = np.diag(np.r_[values[-kept:], np.zeros(size - kept)]), 0, kept
    raise HistsemError("The vectors did not converge. Try another seed, or fewer dimensions.")


def _orthonormal(rows: np.ndarray, basis: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Orthonormal rows that span what these add to the basis, made up with random ones."""
    while True:
        rows = np.linalg.qr(rows.T)[0].T
        rows = rows - rows @ basis.T @ basis
        squares, turn = np.linalg.eigh(rows @ rows.T)
        rows = turn.T @ rows
        if squares[0] > 0.25:  # little was taken away, so rounding has left little behind
            return rows / np.sqrt(squares)[:, None]
        lost = squares < 1e-6  # as when the matrix has a low rank
        rows[lost] = rng.standard_normal((lost.sum(), rows.shape[1]))
