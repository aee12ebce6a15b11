"""From a formula and a table to matrices of terms."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from .._base.errors import HistsemError, listing


def with_index(data: pd.DataFrame) -> pd.DataFrame:
    """Numbered rows. A named index, such as a feature table's year and text, becomes columns."""
    levels = [name for name in data.index.names if name is not None and name not in data]
    return (data.reset_index(levels) if levels else data).reset_index(drop=True)


def matrices(formula: Any, frame: pd.DataFrame, depth: int) -> Any:
    """The formula may use the names of the caller who is `depth` calls above this one."""
    import formulaic

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", formulaic.errors.DataMismatchWarning)
            return formulaic.model_matrix(formula, frame, context=depth)
    except (formulaic.errors.FormulaicError, formulaic.errors.DataMismatchWarning) as error:
        written = str(getattr(formula, "formula", formula))
        raise HistsemError(f"Cannot use the formula {written!r}: {error}") from error


def check_terms(gram: np.ndarray, terms: list[str]) -> None:
    """Refuse terms that cannot be told apart, given their matrix of products."""
    norms = np.sqrt(gram.diagonal())
    if infinite := [term for term, norm in zip(terms, norms) if not np.isfinite(norm)]:
        raise HistsemError(f"Cannot estimate the model: {listing(infinite)} has infinite values.")
    norms = np.where(norms > 0, norms, 1)
    values, vectors = np.linalg.eigh(gram / np.outer(norms, norms))
    if values[0] < 1e-12:
        tangled = [term for term, weight in zip(terms, vectors[:, 0]) if abs(weight) > 1e-4]
        raise HistsemError(
            f"Cannot estimate the model: these terms are constant or repeat each other: "
            f"{listing(tangled)}."
        )
