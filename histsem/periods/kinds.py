"""Taking the differences between kinds of text, such as genres, out of a table of features."""

import numpy as np
import pandas as pd

from .._base.errors import HistsemError
from .._base.labels import tidy
from ..tables.columns import feature_columns, find_columns


def without_kinds(
    table: pd.DataFrame, column: str, values: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The values less each kind's level, estimated in two ways.

    The first compares only neighbours in time, so that a genre of one age does not take that
    age's features with it. It places the boundaries. The second takes off the kinds' plain means,
    and with them all that kinds could explain. Periods must beat chance in both.
    """
    (name,) = find_columns(table, column)
    if name in feature_columns(table):
        raise HistsemError(f"allow_for takes a column that describes the texts, unlike {name}.")
    codes, kinds = pd.factorize(tidy(table[name]), use_na_sentinel=False)
    if 2 * len(kinds) > len(table):
        raise HistsemError(
            f"{name} has {len(kinds)} different values in {len(table)} texts, which would explain "
            "everything. Join the rare ones."
        )
    members = np.eye(len(kinds))[codes]
    trust = (1 / weights[1:] + 1 / weights[:-1])[:, None] ** -0.5
    steps = np.diff(members, axis=0) * trust, np.diff(values, axis=0) * trust
    means = (members.T * weights) @ values / (weights @ members)[:, None]
    return values - members @ np.linalg.lstsq(*steps)[0], values - means[codes]
