"""Which columns of a table are features, and why the others are not."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from .._base.errors import HistsemError, check_type, listing, warn, word_list
from .headings import plain

FEATURE, WORDS, EMPTY, COUNTS, SIZE = "feature", "words", "empty", "counts", "size"
ROW_NUMBERS, IDS, DATES, NOT_CHOSEN = "row numbers", "ids", "dates", "not chosen"

#: What a size counts, the likeliest to suit a percentage first.
_UNITS = ("clause", "sentence", "word", "token")
_UNIT = "|".join(_UNITS)
_SIZE = re.compile(
    rf"(n ?|no |num |total )?((no|nr|number) of )?(all |main |matrix )?({_UNIT})s( total| in .*)?"
    rf"|({_UNIT})s? ?counts?"
    r"|((text|corpus|sample) )?(size|length)( (in )?(words|tokens))?|weight|total( count)?|n"
    r"|n (texts|documents|docs)|worter|wortzahl|mots"
)
#: Whole numbers under these headings keep the books. No word is spelt like them.
_BOOKKEEPING = {
    ROW_NUMBERS: re.compile(r"unnamed( \d+)+|level \d|row (names?|no|nr|num|number)|lfd nr"),
    IDS: re.compile(r"(.* )?id|id .*|(text|doc|file)id|(text|doc|file|ms|serial) (no|nr|number)"),
    DATES: re.compile(r"(?!.*\bper\b)(.+ (year|date|century)|(year|date|century) .+)"),
}
#: These may head the counts of a word, so the numbers must bear the heading out.
_SERIAL = re.compile(r"no?|nr|nº|num|number|nummer|index|idx|row|x|\d|item|line|serial")
_PERIOD = re.compile(
    r"century|cent|jahrhundert|jh|siecle|decade|period|periode|stage|era|month|day"
)
_CODE = re.compile(r"(genre|author|register|dialect|region|group)( code)?")
_COUNTS = re.compile(r"(.+)[ _.](?:hits|total|n|count)", re.IGNORECASE)
_DATE = re.compile(r"years?|date|born|birth|died|death|start|end|from|to|mid ?point")
_NUMBER_LIKE = re.compile(
    r"(?:ca?\.)?[-+−–—<>≤≥~≈±(\[$€£.,\s]{0,3}\d[\d\W]*(?:[^\W\d]{1,3}(?:\W[\d\W]*)?|e\d+)?"
)
_DATE_LIKE = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d\d|\d{4}(?:s|[-–/]\d|\.\D)|\d\d?(?:th|st)")


def column_roles(table: pd.DataFrame) -> pd.Series:
    """What each column of a table is taken for: a feature, or the reason why it is set aside.

    The reasons are words, empty, size, counts (`V1_hits` and `V1_total` beside `V1`), row
    numbers, ids, dates and not chosen. ``read_features(..., features=)`` overrides them.

    Examples
    --------
    >>> hs.column_roles(pd.DataFrame({"id": [7], "V1": [20.5], "Word count": [900]})).to_dict()
    {'id': 'ids', 'V1': 'feature', 'Word count': 'size'}
    """
    return pd.Series(roles_of(table), name="role", dtype=str).rename_axis("column")


def feature_columns(table: pd.DataFrame) -> list[str]:
    """The columns that the methods use as features. `column_roles` accounts for the others.

    Examples
    --------
    >>> hs.feature_columns(pd.DataFrame({"V1": [20.5], "genre": ["saga"], "clauses": [900]}))
    ['V1']
    """
    return [name for name, role in roles_of(table).items() if role == FEATURE]


def roles_of(table: pd.DataFrame) -> dict[Any, str]:
    """Each column's role. Those settled when the table was read are kept in its `attrs`."""
    check_type(table, pd.DataFrame, "a table of features, as hs.read_features gives")
    known, names = table.attrs.get("roles", {}), set(table.columns)
    roles, filled = {}, set(table.columns[table.notna().any().to_numpy()] if known else ())
    for name, kind in zip(table.columns, table.dtypes):
        if kind.kind not in "fiu":
            roles[name] = WORDS if known.get(name, FEATURE) == FEATURE else known[name]
        elif known.get(name) in (FEATURE, EMPTY) and name in filled:
            roles[name] = FEATURE
        elif known.get(name) == EMPTY:
            roles[name] = EMPTY
        elif _counts_behind(table, name):
            roles[name] = COUNTS
        else:
            roles[name] = FEATURE if f"{name}_total" in names else _by_heading(table, name)
    numeric = [name for name, role in roles.items() if role in (FEATURE, SIZE)]
    if len(numeric) == 1:  # a size is then the thing studied
        roles[numeric[0]] = FEATURE
    return roles


def _counts_behind(table: pd.DataFrame, name: Any) -> bool:
    """Whether a column is V1_hits, V1_total or "V1 N" beside V1, or one of the first two's pair."""
    match = _COUNTS.fullmatch(str(name))
    if match and f"{match[1]}_hits" in table and f"{match[1]}_total" in table:
        return True
    if not match or match[1] not in table:
        return False
    rate = table[match[1]].dtype.kind in "fiu" or match[1] in table.attrs.get("roles", {})
    return name.endswith(("_hits", "_total")) or (rate and is_whole(table[name]))


def _by_heading(table: pd.DataFrame, name: Any) -> str:
    role = _heading_role(name)
    return role if role and is_whole(table[name]) else FEATURE


@lru_cache(4096)
def _heading_role(name: Any) -> str | None:
    if name in ("", "#", "№"):
        return ROW_NUMBERS
    kinds = (*_BOOKKEEPING.items(), (SIZE, _SIZE))
    return next((role for role, headings in kinds if headings.fullmatch(plain(name))), None)


def is_number_like(text: str) -> bool:
    """Whether text is a number, perhaps with something added: 50% (10), <5, 12*, c. 40, 7 pmw."""
    return len(text) < 30 and bool(_NUMBER_LIKE.fullmatch(text)) and not _DATE_LIKE.match(text)


def is_whole(column: pd.Series) -> bool:
    return not np.nansum(column.to_numpy(float, na_value=np.nan) % 1)


def size_columns(table: pd.DataFrame) -> list[str]:
    """The columns that give the texts' sizes, the likeliest to suit a percentage first."""
    sizes = [name for name, role in roles_of(table).items() if role == SIZE]
    return sorted(sizes, key=lambda name: [unit not in plain(name) for unit in _UNITS])


def settle_roles(
    table: pd.DataFrame,
    years: np.ndarray | None,
    features: str | Iterable[str] | None = None,
    describe: str | Iterable[str] = (),
    odd: Collection[Any] = (),
) -> pd.DataFrame:
    """Decide once, by headings and numbers or as the user chose, what each column is.

    Numbers that are set aside become categories, so that no later slice or join brings them back.
    Without the rows' `years`, nothing is guessed from the numbers. The `odd` columns have cells
    that were no numbers, and so are not as empty as they look.
    """
    table = table.copy(deep=False)
    chosen = None if features is None else find_columns(table, features)
    for name in chosen or ():
        if isinstance(table[name].dtype, pd.CategoricalDtype):  # set aside at an earlier reading
            with suppress(ValueError):
                table[name] = table[name].astype(float)
    roles = roles_of(table)
    numeric = [name for name, role in roles.items() if role in (FEATURE, SIZE)]
    for name, values in zip(numeric, table[numeric].to_numpy(float, na_value=np.nan).T):
        if years is not None and roles[name] == FEATURE and f"{name}_total" not in roles:
            role = _by_numbers(str(name), values, years, alone=len(numeric) == 1)
            roles[name] = FEATURE if role == EMPTY and name in odd else role
    if chosen is not None:
        roles |= {name: NOT_CHOSEN for name, role in roles.items() if role == FEATURE}
        roles |= dict.fromkeys(chosen, FEATURE)
    roles |= dict.fromkeys(find_columns(table, describe), NOT_CHOSEN)
    if words := [name for name in chosen or () if table[name].dtype.kind not in "fiu"]:
        raise HistsemError(f"A feature must be a column of numbers, unlike {listing(words)}.")
    frozen = [name for name, role in roles.items() if role in (ROW_NUMBERS, IDS, DATES, NOT_CHOSEN)]
    for name in frozen:
        whole = table[name].dtype.kind == "f" and is_whole(table[name])
        cells = table[name].round().astype("Int64") if whole else table[name]
        table[name] = cells.astype("category")
    # A feature is recorded only if its heading could later be taken for something else.
    table.attrs["roles"] = {
        name: role
        for name, role in roles.items()
        if name in frozen or role == EMPTY or (role == FEATURE and (chosen or _heading_role(name)))
    }
    return table


def _by_numbers(name: str, values: np.ndarray, years: np.ndarray, alone: bool) -> str:
    """What a column's own numbers show it to be."""
    known = ~np.isnan(values)
    if not known.any():
        return EMPTY
    values, years, heading = values[known], years[known], plain(name)
    if alone and not any(kind.fullmatch(heading) for kind in (_SERIAL, _PERIOD, _DATE)):
        return FEATURE
    near = (np.abs(values - years) <= 100) | np.isnan(years)
    if (
        near.all()
        and np.median(np.abs(values)) >= 500
        and (len(values) > 2 or _DATE.match(heading))
    ):
        return DATES
    if (values % 1).any():
        return FEATURE
    low, high, distinct = values.min(), values.max(), len(set(values)) == len(values)
    if distinct and low in (0, 1) and high - low == len(values) - 1 >= 4 and not alone:
        return ROW_NUMBERS
    if distinct and re.fullmatch(r"(?i)(no|nr|num)\.|\.\.\.\d+", name):
        return ROW_NUMBERS
    if distinct and heading != "n" and _SERIAL.fullmatch(heading) and high - low < 2 * len(values):
        return ROW_NUMBERS
    if _PERIOD.fullmatch(heading) and (high <= 31 or 500 <= low <= high <= 2100):
        return DATES
    if _CODE.fullmatch(heading) and high <= len(values) and not alone:
        return IDS
    return DATES if _DATE.fullmatch(heading) and 500 <= low <= high <= 2100 else FEATURE


def find_columns(table: pd.DataFrame, names: str | Iterable[Any]) -> list[Any]:
    """The table's own headings for names typed in any letter case."""
    check_type(names, Iterable, "a column's name, or a list of names")
    folded = {str(name).casefold(): name for name in table.columns}
    exact = {str(name): name for name in table.columns}
    found = {name: exact.get(name, folded.get(name.casefold())) for name in word_list(names)}
    if unknown := [name for name, column in found.items() if column is None]:
        raise HistsemError(
            f"The table has no column {listing(unknown)}. It has: {listing(table.columns, 30)}."
        )
    return list(found.values())


def set_aside(table: pd.DataFrame, reasons: Iterable[str] | None = None) -> str:
    """The columns that are not features, by reason: "No. (row numbers); genre (words)"."""
    roles = roles_of(table)
    given = [r for r in dict.fromkeys(roles.values()) if r in (reasons or [r]) and r != FEATURE]
    groups = {reason: [name for name in roles if roles[name] == reason] for reason in given}
    return "; ".join(f"{listing(names, 4)} ({reason})" for reason, names in groups.items())


def account_of(table: pd.DataFrame) -> str:
    """Which columns are the features, and which are set aside, in a sentence or two."""
    others = set_aside(table)
    return f"Features: {listing(feature_columns(table))}." + f" Set aside: {others}." * bool(others)


def warn_of_bookkeeping(table: pd.DataFrame) -> None:
    if others := set_aside(table, [ROW_NUMBERS, IDS, DATES, EMPTY]):
        sizes = set_aside(table, [SIZE])
        warn(f"Not taken for features: {others}{f'; {sizes}' * bool(sizes)}.")


def possible_variants(table: pd.DataFrame) -> list[Any]:
    """The columns that have few enough different values to hold a token's variant."""
    return [name for name in table if 2 <= table[name].nunique() <= min(6, len(table) / 4)]
