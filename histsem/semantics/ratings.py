"""A score for a word's change that follows people's ratings of pairs of its uses."""

from typing import Any

import numpy as np
import pandas as pd

from .._base.errors import HistsemError, listing, warn
from .._base.years import checked_pair, period_spans
from .uses import Uses

MIN_USES, MAX_USES = 5, 2000


def score(old: np.ndarray, new: np.ndarray) -> float:
    """From the unit vectors of two periods' uses, three views of the cosine distances.

    All pairs across the periods see a broad change. Each use's nearest twentieth of the other
    period sees a sense that has no counterpart there. The last term is what sets pairs across the
    periods apart from pairs within them. None depends on the number of uses.
    """
    across = 1 - old @ new.T
    nearest = np.mean([np.quantile(across, 0.05, axis=axis).mean() for axis in (0, 1)])
    within = np.mean([(1 - x @ x.T).sum() / (len(x) * (len(x) - 1)) for x in (old, new)])
    return float((across.mean() + nearest) / 2 + (across.mean() - within))


def rated_change(uses: Uses, between: tuple[int, int] | None, period: Any) -> pd.DataFrame:
    """`usage_change` for uses: word, score, and the number of uses before and after."""
    order = uses.order
    table, vectors = uses.table.iloc[order], uses.vectors
    sides, rows, few = _sides(table, between, period), [], []
    for word in table["target"].unique():
        old, new = (order[side & (table["target"] == word).to_numpy()] for side in sides)
        if min(len(old), len(new)) < MIN_USES:
            few.append(f"{word} ({len(old)} and {len(new)})")
            continue
        thinned = (vectors[at[:: -(-len(at) // MAX_USES)]] for at in (old, new))
        rows.append((word, score(*thinned), len(old), len(new)))
    too_few = f"A score needs {MIN_USES} uses in each period. Too few: {listing(few)}."
    if not rows:
        raise HistsemError(too_few)
    if few:
        warn(too_few)
    scores = pd.DataFrame(rows, columns=["word", "score", "n_before", "n_after"])
    return scores.sort_values(["score", "word"], ascending=[False, True], ignore_index=True)


def _sides(table: pd.DataFrame, between: tuple[int, int] | None, period: Any) -> list[np.ndarray]:
    """Which uses are earlier and which later. By default DWUG's own `grouping` says so."""
    if between is None and period == 10 and "grouping" in table:
        groups = table["grouping"].unique()
        if len(groups) == 2:
            return [(table["grouping"] == group).to_numpy() for group in groups]
    spans = period_spans(period, table["year"].to_numpy())
    pair = checked_pair((min(spans), max(spans)) if between is None else between, spans)
    return [table["year"].between(*spans[label]).to_numpy() for label in pair]
