"""From a feature table to the hits and totals of each curve."""

from typing import Any

import numpy as np
import pandas as pd

from .._base.errors import HistsemError, listing, warn, word_list
from .._base.labels import tidy
from ..tables.bins import extents
from ..tables.columns import feature_columns, find_columns, is_whole, size_columns
from ..tables.draft import Names
from ..tables.features import as_features, as_frame, draft_of, texts_of
from ..tables.tallies import evident_variant, tally


def counts_of(
    data: Any, features: Names | None, by: str | None, years: tuple[int, int] | None
) -> tuple[pd.DataFrame, bool]:
    """A row for each curve and text: curve, text, year, hits, total; and if those are periods."""
    table, names, by = _table(data, None if features is None else word_list(features), by)
    first, last, _ = extents(table)
    keep = np.ones(len(table), bool)
    if years is not None:
        if np.shape(years) != (2,):
            raise HistsemError(f"Give years as (first, last), not {years!r}.")
        keep = (first >= years[0]) & (last <= years[1])
    kinds = None if by is None else tidy(table[find_columns(table, by)[0]]).astype(object)
    texts = texts_of(table)
    if kinds is not None and (blank := pd.isna(kinds) & keep).any():
        warn(f"Left out, since their {by} is blank: {listing(texts[blank])}.")
        keep &= ~blank
    parts = []
    for name in names:
        hits, total = _hits_and_totals(table, name)
        curve = str(name) if kinds is None else kinds
        curve = pd.Series(curve, range(len(table))).radd(
            f"{name}: " * (bool(by) and len(names) > 1)
        )
        part = {"curve": curve, "text": texts, "year": (first + last) / 2, "hits": hits}
        parts.append(pd.DataFrame(part | {"total": total, "row": range(len(table))})[keep])
    points = pd.concat(parts, ignore_index=True)
    pooled = (first < last).any() and (texts == first.astype(str)).all()
    return points[(points["total"] > 0) & points["hits"].notna()], bool(pooled)


def _table(
    data: Any, names: list[str] | None, by: str | None
) -> tuple[pd.DataFrame, list[Any], str | None]:
    """A long table is tallied, and then has a feature for each of its contexts."""
    data = as_frame(data)
    if "tallied" not in data.attrs and not any(str(name).endswith("_total") for name in data):
        draft = draft_of(data, long=True)
        if (variant := evident_variant(draft.table, names)) is not None:
            data = tally(draft, variant, by, (), "error")
    table = as_features(data)
    variant, context = table.attrs.get("tallied", (None, None))
    if context is not None and by in (None, context) and names in (None, [variant]):
        return table, feature_columns(table), None
    return table, feature_columns(table) if names is None else find_columns(table, names), by


def _hits_and_totals(table: pd.DataFrame, name: Any) -> tuple[np.ndarray, np.ndarray]:
    """From FEATURE_hits and FEATURE_total; or from a percentage and the texts' sizes."""
    totals = [c for c in (f"{name}_total", *size_columns(table)) if c in table]
    if name not in feature_columns(table) or not totals:
        raise HistsemError(
            f"A curve needs a feature's counts: the columns {name}_hits and {name}_total, or "
            f"{name} as a percentage beside a column of sizes such as clauses. "
            f"The features are: {listing(feature_columns(table))}."
        )
    total = table[totals[0]].to_numpy(float, na_value=np.nan)
    if f"{name}_hits" in table:
        return table[f"{name}_hits"].to_numpy(float, na_value=np.nan), total
    values = table[name]
    could_count = is_whole(values) and (values <= total).all()
    if could_count or not 1 < values.max() <= 100 or values.min() < 0:
        raise HistsemError(
            f"It is unclear whether {name} holds counts, shares or percentages of {totals[0]}. "
            f"Give its counts in the columns {name}_hits and {name}_total."
        )
    return (values.to_numpy(float, na_value=np.nan) * total / 100).round(), total
