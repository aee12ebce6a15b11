"""Agglomerative clustering in which only neighbours in time may merge."""

from collections.abc import Callable, Iterator
from heapq import heapify, heappop, heappush
from typing import Any

import numpy as np
import pandas as pd

from ..tables.bins import extents


def merge_neighbors(
    n: int, cost: Callable[[int, int, int], float]
) -> Iterator[tuple[int, int, int, int, int, float]]:
    """Merge the cheapest adjacent pair until one run is left; the earliest wins a tie.

    `cost(start, cut, stop)` prices joining rows start..cut with cut..stop. Each merge yields
    (before, start, cut, stop, after, cost), where `before` and `after` are the far ends of the
    runs on either side, or -1. The caller may update what `cost` reads before the next step.
    """
    left, right = list(range(-1, n)), [*range(1, n + 1), -1]
    heap = [(rounded(price := cost(i - 1, i, i + 1)), i, i - 1, i + 1, price) for i in range(1, n)]
    heapify(heap)
    while heap:
        _, cut, start, stop, price = heappop(heap)
        if left[cut] != start or right[cut] != stop:
            continue  # priced before one of its sides grew
        right[start], left[stop], left[cut] = stop, start, -1
        before, after = left[start], right[stop]
        yield before, start, cut, stop, after, price
        if before >= 0:
            price = cost(before, start, stop)
            heappush(heap, (rounded(price), start, before, stop, price))
        if after >= 0:
            price = cost(start, stop, after)
            heappush(heap, (rounded(price), stop, start, after, price))


def rounded(price: Any) -> Any:
    # Drop the last 16 bits (Veltkamp's split), so that rounding noise does not break a true tie.
    big = price * 65537
    return big - (big - price)


def merge_table(steps: np.ndarray, table: pd.DataFrame, edges: np.ndarray) -> pd.DataFrame:
    """Describe merges given as rows of (start, cut, stop) over units that begin at `edges`."""
    start, cut, stop = edges[steps.T]
    years, lasts, _ = extents(table)
    sums = np.r_[0, np.cumsum(table.index.get_level_values(0))]
    columns = {"start": years[start], "end": lasts[stop - 1], "boundary": years[cut]}
    columns["left_year"] = (sums[cut] - sums[start]) / (cut - start)
    columns["right_year"] = (sums[stop] - sums[cut]) / (stop - cut)
    columns |= {"first_row": start, "cut_row": cut, "stop_row": stop}
    return pd.DataFrame(columns, pd.RangeIndex(1, len(steps) + 1, name="step"))
