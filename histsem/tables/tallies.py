"""Tables as variationists keep them: a row for each token, or counts for each period and context.

Both become a feature table like `Treebank.count`'s: percentages, each with `_hits` and `_total`.
"""

import re
from typing import Any

import numpy as np
import pandas as pd

from .._base.cures import cure
from .._base.errors import HistsemError, listing, warn
from .._base.labels import tidy
from .._base.years import dates_in
from .bins import Bin, binned
from .columns import FEATURE, WORDS, find_columns, is_whole, roles_of
from .draft import Draft, Names
from .headings import plain

MAX_SERIES = 200
_HEADINGS = {
    "hits": re.compile(r"hits|incoming|innovative|new|successes|applications"),
    "total": re.compile(r"total|trials|total (n|tokens|count)"),
    "count": re.compile(r"n|count|counts|freq|frequency|tokens"),
    "variant": re.compile(r"variant"),
    "context": re.compile(r"context|environment"),
    "end": re.compile(r"(period )?(end|to|last)( year| date)?|(year|date) (end|to)"),
    # Two texts may share a title and a year, but hardly these too.
    "whose": re.compile(r"author|speaker|writer|language"),
}


def _headed(table: pd.DataFrame, kind: str) -> Any:
    return next((name for name in table if _HEADINGS[kind].fullmatch(plain(name))), None)


def evident_variant(table: pd.DataFrame, named: list[str] | None = None) -> Any:
    """The column to count, if the headings or the `named` one show the table to be of this kind."""
    hits, total, variant = (_headed(table, kind) for kind in ("hits", "total", "variant"))
    hits = named[0] if named and len(named) == 1 and named[0] in table else hits
    if None not in (hits, total) and _is_numeric(table[hits]) and is_whole(table[hits]):
        return hits if (table[hits] <= table[total]).mean() > 0.5 else None
    numbers = [name for name, role in roles_of(table).items() if role == FEATURE]
    return variant if variant is not None and set(numbers) <= {_headed(table, "count")} else None


def tally(
    draft: Draft, variant: str | None, context: str | None, exclude: Names, incomplete: str
) -> pd.DataFrame:
    """A row for each text or period, and a feature for each variant or context, or pair of them."""
    if variant is None:
        raise HistsemError(
            f"Name the column to count in each {context}. {cure('variant', 'hits')}."
        )
    (variant,) = find_columns(draft.table, variant)
    numeric = _is_numeric(draft.table[variant])
    size = _headed(draft.table.drop(columns=variant), "total" if numeric else "count")
    if size is None and numeric and draft.table[variant].max() > 1:
        raise HistsemError(
            f"{variant!r} holds numbers. If they are counts, {draft.owner} needs a column headed "
            "total beside them. If they are codes, write the variants as words, or as 0 and 1."
        )
    counted = [*[variant] * numeric, *[size] * (size is not None)]
    draft.choose(counted)
    rows = draft.finish(exclude, incomplete)
    _check_counts(rows, counted, draft.owner)
    context = _headed(rows, "context") if context is None else find_columns(rows, context)[0]

    kinds = {name: tidy(rows[name]) for name in (variant, context) if name not in (None, *counted)}
    for name, cells in kinds.items():
        if cells.isna().any():
            warn(f"Left out {cells.isna().sum():,} rows of {draft.owner}, whose {name} is blank.")
    known = np.all([np.ones(len(rows), bool), *(cells.notna() for cells in kinds.values())], 0)
    rows, kinds = rows[known], {name: cells[known] for name, cells in kinds.items()}
    if not len(rows):
        raise HistsemError(f"{draft.owner} has no row with a {listing(kinds)}.")
    sizes = np.ones(len(rows)) if size is None else rows[size].to_numpy(float)
    texts, index = _texts(rows, draft, by_token=size is None)

    variants = [variant] if numeric else kinds[variant].categories
    contexts = [None] if context is None else kinds[context].categories
    if len(variants) * len(contexts) > MAX_SERIES:
        raise HistsemError(f"{listing(kinds)} would make over {MAX_SERIES} features.")
    rates, counts = {}, dict[str, np.ndarray]()
    for place in contexts:
        inside = sizes * (place is None or kinds[context] == place)
        for kind in variants:
            own = rows[variant].to_numpy(float) if numeric else sizes * (kinds[variant] == kind)
            hits = own * (inside > 0)
            name = kind if place is None else place if numeric else f"{kind} in {place}"
            found, possible = (np.bincount(texts, each).astype(int) for each in (hits, inside))
            rates[name] = 100 * found / np.where(possible, possible, np.nan)
            counts |= {f"{name}_hits": found, f"{name}_total": possible}
    spent = [variant, context, size, _headed(rows, "end"), *rates]
    details = _details(rows.drop(columns=[name for name in rows if name in spent]), texts)
    table = pd.DataFrame(rates | details | counts, index)
    table.attrs = {"roles": dict.fromkeys(rates, FEATURE), "tallied": (variant, context)}
    return table


def _is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "fiub"


def _check_counts(rows: pd.DataFrame, counted: list[Any], owner: str) -> None:
    values = rows[counted].to_numpy(float, na_value=np.nan)
    sound = ((values >= 0) & (values % 1 == 0) & (values <= values[:, -1:])).all(axis=1)
    for row in np.flatnonzero(~sound)[:1]:
        raise HistsemError(
            f"{owner} has {' of '.join(f'{n:g}' for n in values[row])} under {listing(counted)} "
            f"for {rows.index[row][1]}. Counts must be whole numbers, from 0 to their total."
        )


def _texts(rows: pd.DataFrame, draft: Draft, by_token: bool) -> tuple[np.ndarray, pd.MultiIndex]:
    """The number of each row's text, and the index of those texts."""
    keys = rows.index.to_frame(index=False).set_axis(["year", "text"], axis=1)
    keys["text"] = pd.Series(tidy(keys["text"]), dtype=object).fillna(keys["text"])
    owners = [name for name in rows if _HEADINGS["whose"].fullmatch(plain(name))]
    whose = pd.Series("", keys.index)
    for name in owners:
        whose = (whose + " " + pd.Series(tidy(rows[name]), dtype=object).fillna("")).str.strip()
    if draft.keys.names is None or (by_token and keys["text"].is_unique):  # those name the tokens
        keys["text"] = whose.where(whose != "", keys["year"].astype(str))
    shared = whose.groupby([keys["year"], keys["text"]]).transform("nunique") > 1
    keys["text"] = keys["text"].mask(shared, keys["text"] + " (" + whose + ")")
    texts, index = pd.MultiIndex.from_frame(keys).factorize(sort=True)
    return texts, index.set_names([_title(rows, keys["year"]), "text"])


def _title(rows: pd.DataFrame, years: pd.Series) -> str:
    """The name of the index of years, which remembers where each period ends."""
    if (end := _headed(rows, "end")) is None:
        return rows.index.names[0]
    spans = {(year, *dates_in(cell)) for year, cell in zip(years, rows[end])}
    if any(len(span) != 2 or span[0] > span[1] for span in spans) or len(spans) > years.nunique():
        return "year"  # uncertain dates of texts, not periods
    starts = set(years)  # of 1400-1425 and 1425-1475, the second has the shared year
    return binned({a: Bin(a, b - (b > a and b in starts), 1) for a, b in sorted(spans)}).name


def _details(rows: pd.DataFrame, texts: np.ndarray) -> dict[Any, Any]:
    """The columns of words that say the same in all rows of a text."""
    words = [name for name, role in roles_of(rows).items() if role == WORDS]
    grouped = rows[words].reset_index(drop=True).groupby(texts)
    steady = [name for name in words if grouped[name].nunique(dropna=False).max() == 1]
    return {name: pd.Categorical(grouped[name].first()) for name in steady}
