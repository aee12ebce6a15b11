"""Years as people write them, and the periods that group them."""

import datetime
import re
from collections.abc import Mapping
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np

from .errors import HistsemError, check_count

LAST_YEAR = 2100
#: Headings under which a table may give the year, the likeliest first.
YEAR_NAMES = ("year", "date", "decade", "period", "years", "jahr", "année", "annee", "datum")
Spans = dict[int, tuple[int, int]]

_PLAIN = re.compile(r"(-?\d{1,4})(?:[.,]0+|['’]?[sS])?")
_COMPACT_DATE = re.compile(r"(?<!\d)(\d{4})[01]\d[0-3]\d(?!\d)")
_CLOCK = re.compile(r"[T ]\d\d?:\d\d.*")


def years_in(text: str) -> list[int]:
    """The different years that a name or date mentions, in order of appearance.

    >>> years_in("X1150.FIRSTGRAMMAR"), years_in("3 March 1850"), years_in("950_beowulf")
    ([1150], [1850], [950])
    """
    text = _COMPACT_DATE.sub(r"\1", _CLOCK.sub("", text))
    found = [n for n in re.findall(r"(?<!\d)\d{4}(?!\d)", text) if 500 <= int(n) <= LAST_YEAR]
    # Three digits are more often a serial number, so they count only at the very start.
    found = found or re.findall(r"^(?:X|c\.? ?|ca\.? ?)?([5-9]\d\d)(?!\d)", text)
    return list(dict.fromkeys(map(int, found)))


def parse_year(value: object, owner: str) -> int:
    """Read 1850, "1850s" or a full date as a year. `owner` names the source in an error."""
    if isinstance(value, datetime.date | Real) and value != value:
        value = ""
    if isinstance(value, datetime.date):
        return value.year
    text = "" if value is None else str(value).strip()
    plain = _PLAIN.fullmatch(text)
    found = [int(plain[1])] if plain else years_in(text)
    if len(found) == 1 and found[0] <= LAST_YEAR:
        return found[0]
    if not text:
        raise HistsemError(f"{owner} has no year.")
    problem = "holds several years" if len(found) > 1 else "is not a year"
    raise HistsemError(
        f"{owner} has no clear year: {text[:60]!r} {problem}. "
        "Write it as 1850, 1850s or a date with a four-digit year."
    )


def period_spans(period: Any, years: np.ndarray) -> Spans:
    """Turn a width, a {label: (first, last)} mapping or a `Periods` into sorted spans."""
    period = getattr(period, "spans", period)
    if not isinstance(period, Mapping):
        check_count("period", period)
        return {int(y): (int(y), int(y + period - 1)) for y in np.unique(years // period * period)}
    try:
        spans = {int(label): (int(a), int(b)) for label, (a, b) in period.items()}
    except (TypeError, ValueError):
        raise HistsemError(
            "Give periods as {label: (first year, last year)}, with years for labels: "
            "{1850: (1850, 1869), 1990: (1990, 2009)}."
        ) from None
    spans = dict(sorted(spans.items()))
    edges = list(spans.values())
    if (
        not edges
        or any(a > b for a, b in edges)
        or any(earlier[1] >= later[0] for earlier, later in pairwise(edges))
    ):
        raise HistsemError(f"Periods must run forward in time and not overlap: {spans}.")
    return spans
