"""Choosing rows of a table by their details, such as genre or author."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from .._base.errors import HistsemError, listing
from .._base.labels import label_key
from .._base.years import parse_year


def column_named(table: pd.DataFrame, name: str) -> pd.Series:
    """A column, by its name in any letter case."""
    for heading in table:
        if label_key(heading) == label_key(name):
            return table[heading]
    raise HistsemError(f"There is no column {name!r}. Choose from: {listing(table.columns, 30)}.")


def groups_of(table: pd.DataFrame, name: str) -> np.ndarray:
    """A number for each different value of a column, in alphabetical order; -1 for a blank."""
    return pd.factorize(column_named(table, name).map(label_key).replace("", None), sort=True)[0]


def rows_where(table: pd.DataFrame, wanted: Mapping[str, Any]) -> np.ndarray:
    """The rows that have, in each named column, the value or one of the values."""
    keep = np.ones(len(table), bool)
    for name, value in wanted.items():
        column = column_named(table, name)
        many = isinstance(value, Iterable) and not isinstance(value, str)
        values = list(value) if many else [value]
        if column.name == "year":
            years = [parse_year(year, "The choice") for year in values]
            is_span = isinstance(value, tuple) and len(years) == 2
            keep &= (column.between(*years) if is_span else column.isin(years)).to_numpy()
            continue
        cells, asked = column.map(label_key), {label_key(value): value for value in values}
        if unknown := [repr(asked[key]) for key in sorted(asked.keys() - set(cells))]:
            known = listing(sorted(map(str, column[cells != ""].drop_duplicates())), 50)
            raise HistsemError(f"No {column.name} is {listing(unknown)}. Choose from: {known}.")
        keep &= cells.isin(asked).to_numpy()
    if not keep.any():
        asked_for = " and ".join(f"{name}={value!r}" for name, value in wanted.items())
        raise HistsemError(f"Nothing has {asked_for}.")
    return np.flatnonzero(keep)
