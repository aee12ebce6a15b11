"""A table on its way in: its columns are settled, but some rows may yet be unusable."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import Any

import numpy as np
import pandas as pd

from .._base.cures import cure
from .._base.errors import HistsemError, check_choice, check_type, listing, warn, word_list
from .._base.years import dates_in, is_blank, last_year, parse_year, years_in
from .bins import Bin, BinnedYears, binned
from .columns import (
    FEATURE,
    WORDS,
    feature_columns,
    find_columns,
    possible_variants,
    roles_of,
    set_aside,
    settle_roles,
    size_columns,
)
from .headings import plain
from .keys import Keys

Names = str | Iterable[str]
MISSING = " is missing."
_SERIES = re.compile(
    r"word|wort|lemma|phrase|n ?gram|term|feature|variable|variant|context|construction|series"
)


@dataclass
class Draft:
    """Rows as they came.

    `faults` says, by column and row, why a cell is no number. `typed` has the cells as they were
    typed, for each column that was turned into numbers.
    """

    table: pd.DataFrame
    dates: pd.Index
    texts: pd.Index
    years: np.ndarray  # missing where the date is unreadable
    keys: Keys
    owner: str
    faults: dict[Any, dict[int, str]] = field(default_factory=dict)
    typed: dict[Any, Sequence[Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, table: pd.DataFrame, keys: Keys, columns: Any, owner: str) -> "Draft":
        """Date and name the rows of a table, from the `columns` that its `keys` point to."""
        if keys.dates is None:
            raise HistsemError(
                f"{owner} gives no year: it has no column of years, only {listing(columns)}. "
                f"{_how_to_date(columns)}."
            )
        dates = pd.Index(columns[keys.dates])
        codes, distinct = pd.factorize(dates)
        found = [years_in(str(cell)) if keys.labels else dates_in(cell) for cell in distinct]
        by_code = [*(each[0] if len(each) == 1 else np.nan for each in found), np.nan]
        years = np.array(by_code)[codes]
        if dates.dtype.kind in "iu" and not keys.labels:
            years = dates.to_numpy(float, na_value=np.nan)
        if keys.labels and np.isnan(years).all():
            raise HistsemError(
                f"{owner} has no column of years, and text {str(dates[0])!r} has no year in its "
                f"name. {_how_to_date(columns)}."
            )
        texts = _names(columns.get(keys.names), dates, years)
        return cls(table.reset_index(drop=True), dates, texts, years, keys, owner)

    def settle(
        self, features: Names | None = None, describe: Names = (), guessing: bool = True
    ) -> None:
        """Decide what each column is. One that only describes the texts keeps its own cells."""
        check_type(describe, Iterable, "a column's name, or a list of names")
        spent = {str(name).casefold() for name in self.keys[:2]}
        describe = [name for name in word_list(describe) if name.casefold() not in spent]
        odd = {name for name, faults in self.faults.items() if set(faults.values()) - {MISSING}}
        years = self.years if guessing else None
        self.table = settle_roles(self.table, years, features, describe, odd)
        roles = roles_of(self.table)
        for name in self.typed.keys() & {*odd, *find_columns(self.table, describe)}:
            if roles[name] != FEATURE:
                self.table[name] = pd.Categorical(map(str, self.typed[name]))

    def choose(self, features: list[Any]) -> None:
        """Take just these columns for numbers that every row needs, whatever their headings."""
        self.table = self.table.astype(
            {n: float for n in features if self.table[n].dtype.kind == "b"}
        )
        self.settle(features, guessing=False)

    def check_one_series_to_a_column(self, describe: Names = ()) -> None:
        """Refuse a long table, whose series would otherwise run together as one."""
        named = self.keys.names not in (None, self.keys.dates) or self.keys.labels
        if word_list(describe) or (named and not self.texts.has_duplicates):
            return
        words = {n: self.table[n] for n, role in roles_of(self.table).items() if role == WORDS}
        if named and self.keys.names != "text":
            words[self.keys.names] = self.texts
        n_years = len(set(self.years)) if words else 0
        for name, cells in words.items():
            kinds, pairs = cells.nunique(), len(set(zip(cells, self.years)))
            crossed = pairs == len(cells) >= 0.75 * kinds * n_years and n_years > 1
            if 1 < kinds < len(cells) and (crossed or _SERIES.fullmatch(plain(name))):
                raise HistsemError(
                    f"{self.owner} has a row for each year and {name!r} "
                    f"({listing(cells.unique(), 3)}), so its numbers are several series, not one. "
                    f"Give each series a column of its own. {cure('describe', name)}."
                    + f" {cure('counts', name)}."
                    * bool(size_columns(self.table))
                )

    def check_features(self) -> None:
        if feature_columns(self.table):
            return
        message = f"{self.owner} has no column of numbers to take for a feature."
        if others := set_aside(self.table):
            message += f" Set aside: {others}."
        if len(self.table) >= 2 * len(set(zip(self.texts, self.years))):
            message += " It seems to have a row for each token."
            if likely := possible_variants(self.table):
                message += f" {cure('variant', likely[0])}. It may be: {listing(likely)}."
        raise HistsemError(message)

    def finish(self, exclude: Names = (), incomplete: str = "error") -> pd.DataFrame:
        """The table indexed by (year, text), without the texts that are to be left out."""
        check_choice("value for incomplete", incomplete, ["error", "skip"])
        kept = ~named_in(self.texts, exclude)
        odd, gaps = self._problems(kept)
        if odd:
            raise HistsemError(self._refusal(odd, kept))
        if gaps and (incomplete == "error" or len(gaps) == kept.sum()):
            raise HistsemError(self._refusal(gaps, kept, f"; {cure('incomplete')}"))
        if gaps:
            kept[list(gaps)] = False
            texts = listing(self.texts[sorted(gaps)], 30)
            warn(f"Left out for want of a year or a number: {texts}.")
        if not kept.any():
            raise HistsemError(f"{self.owner} has no texts left.")
        years = self.years[kept].astype(np.int64)
        title = _title(self.dates[kept], years)
        index = pd.MultiIndex.from_arrays([years, self.texts[kept]], names=[title, "text"])
        return (self.table if kept.all() else self.table[kept]).set_axis(index)

    def _problems(self, kept: np.ndarray) -> tuple[dict[int, str], dict[int, str]]:
        """For the kept rows: what is oddly typed in each, and what is missing."""
        odd, gaps = dict[int, str](), dict[int, str]()
        place = "In " + self.owner.replace("The table", "the table", 1)
        for row in np.flatnonzero(np.isnan(self.years) & kept).tolist():
            text = f"{place}, text {self.texts[row]!r}"
            gaps[row] = f"{text} has no year."
            try:
                parse_year(self.dates[row], text)
            except HistsemError as error:  # which may say more
                gaps[row] = str(error)
        for name in feature_columns(self.table) if self.faults else ():
            for row, why in self.faults.get(name, {}).items():
                if kept[row]:
                    problem = f"{place}, {name!r} of text {self.texts[row]!r}{why}"
                    (gaps if why == MISSING else odd).setdefault(row, problem)
        return odd, gaps

    def _refusal(self, problems: dict[int, str], kept: np.ndarray, or_else: str = "") -> str:
        texts = list(dict.fromkeys(self.texts[sorted(problems)]))
        parts = [problems[min(problems)]]
        if len(texts) > 1:
            parts.append(f"{len(texts):,} texts cannot be used as they are: {listing(texts)}.")
        if len(problems) < kept.sum():
            parts.append(f"{cure('exclude', *texts)}{or_else}.")
        features = feature_columns(self.table)
        sound = [name for name in features if not problems.keys() & self.faults.get(name, {})]
        if 0 < len(sound) < len(features):
            parts.append(f"{cure('features', *sound)}.")
        return " ".join(parts)


def named_in(texts: pd.Index, exclude: Names) -> np.ndarray:
    """Which texts are among the names, in any letter case. An unknown name is an error."""
    check_type(exclude, Iterable, "the name of a text to leave out, or a list of names")
    names = word_list(exclude)
    if not names:
        return np.zeros(len(texts), bool)
    lower = texts.str.lower()
    for name in names:
        if name.lower() not in lower:
            close = texts[lower.str.contains(name.lower(), regex=False)]
            check_choice("text", name, close if len(close) else texts)
    return np.array(lower.isin([name.lower() for name in names]))


def _names(names: Sequence[Any] | None, dates: pd.Index, years: np.ndarray) -> pd.Index:
    """A row without a name goes by its year, and one without a year too by its number."""
    given = pd.Index(years if names is None else names)
    if not given.hasnans and (names is None or given.dtype.kind in "iu"):
        return given.astype(np.int64).astype(str)
    if given.inferred_type == "string" and not given.hasnans and "" not in given:
        return given

    def name_of(row: int, name: Any) -> str:
        if not is_blank(name):
            return str(int(name) if isinstance(name, float) and name.is_integer() else name)
        if not np.isnan(years[row]):
            return str(int(years[row]))
        return f"row {row + 1}" if is_blank(dates[row]) else str(dates[row])

    return pd.Index(map(name_of, range(len(years)), [""] * len(years) if names is None else names))


def _title(dates: pd.Index, years: np.ndarray) -> str:
    """The name of the index of years, which remembers where each decade or range ends."""
    if isinstance(dates.name, BinnedYears):
        return dates.name
    if dates.dtype.kind != "O":
        return "year"
    firsts = dict(zip(dates.tolist(), years.tolist()))
    spans = sorted({(year, last_year(date) or year) for date, year in firsts.items()})
    apart = all(last <= later and first < later for (first, last), (later, _) in pairwise(spans))
    if not apart or all(first == last for first, last in spans):
        return "year"  # ranges that overlap are uncertain dates, not periods
    starts = {first for first, _ in spans}
    # Of 1150-1250 and 1250-1350, the second has the shared year.
    bins = {a: Bin(a, b - (b > a and b in starts), 1) for a, b in spans}
    return binned(bins).name


def _how_to_date(columns: Any) -> str:
    for name, cells in columns.items():
        if all(years_in(str(cell)) for cell in islice(cells, 20)):
            return cure("year", str(name))
    return 'Add a column named "year"'
