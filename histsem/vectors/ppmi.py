"""Word vectors from co-occurrence counts: positive pointwise mutual information, SVD."""

from typing import Any

import numpy as np

from .eigen import leading


def ppmi_vectors(counts: Any, dimensions: int, seed: int) -> np.ndarray:
    """Weigh counts by PPMI (contexts raised to 0.75) and keep U times the root of S.

    Lanczos iteration runs to convergence. A randomised SVD would move similarities
    by about 0.02, which would read as change.
    """
    totals = counts.sum(axis=1, dtype=float)
    contexts = totals**0.75 / (totals**0.75).sum()
    matrix = counts.astype(np.float32)
    matrix.data /= np.repeat(totals.astype(np.float32), np.diff(matrix.indptr))
    matrix.data /= contexts.astype(np.float32)[matrix.indices]
    np.log(np.maximum(matrix.data, 1, out=matrix.data), out=matrix.data)
    matrix.eliminate_zeros()
    if not matrix.nnz:
        return np.zeros((len(totals), dimensions), np.float32)
    values, vectors = leading(matrix, dimensions, seed)
    vectors[np.diff(matrix.indptr) == 0] = 0  # no informative context: absent, not rounding noise
    vectors *= np.sign(vectors[abs(vectors).argmax(axis=0), np.arange(dimensions)])
    return (vectors * values.clip(0).astype(np.float32) ** 0.25)[:, ::-1]
