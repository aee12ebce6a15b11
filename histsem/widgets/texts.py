"""Panels that query a corpus: its lines, and its collocates."""

from collections.abc import Callable
from functools import lru_cache
from keyword import iskeyword
from typing import Any

import ipywidgets as w
import numpy as np

from .. import charts
from .._base.errors import listing, word_list
from ..text.collocates import collocates as find_collocates
from ..text.concordance import PARTS
from ..text.concordance import concordance as find_lines
from ..text.corpus import Corpus, check_corpus
from ..text.frequency import word_frequency
from ..text.query import Query
from ..text.subsets import groups_of
from . import controls
from .controls import variable_name
from .panel import Panel, View

HINT = "Try a phrase, a pattern such as state*, or several with commas between them."
MOST_KINDS = 12


class Texts:
    """A corpus, with a box for a query and a menu of its parts, such as its genres."""

    def __init__(self, corpus: Corpus, query: Query = "") -> None:
        check_corpus(corpus)
        self.corpus, self.name = corpus, variable_name(corpus, "corpus")
        typed = (query if isinstance(query, str) else ", ".join(query)) or _starter(corpus)
        self.box = controls.word_box("Word", typed, corpus.words[:8000], width=250)
        details = corpus.details.drop(columns=["id", "year"])
        #: The number of different values in each column that divides the documents.
        self.columns = {name: groups_of(details, name).max() + 1 for name in details}
        self.columns = {name: n for name, n in self.columns.items() if 1 < n < len(corpus)}
        parts = [
            (f"{name}: {value}", (name, value))
            for name, n in self.columns.items()
            if n <= MOST_KINDS
            for value in sorted(set(details[name].dropna().astype(str)) - {""})
        ]
        self.menu = controls.menu("Texts", [("all", ()), *parts], width=200)
        self.part = lru_cache(4)(self._part)

    def _part(self, choice: tuple[str, ...]) -> tuple[Corpus, str]:
        if not choice:
            return self.corpus, self.name
        name, value = choice
        plain = name.isidentifier() and not iskeyword(name)
        argument = f"{name}={value!r}" if plain else f"**{ {name: value} }"
        return self.corpus.where(**{name: value}), f"{self.name}.where({argument})"

    def panel(self, draw: Callable[..., View], **others: Any) -> Panel:
        """A panel whose `draw` takes the chosen texts, their code and the query."""

        def drawn(word: str, texts: tuple[str, ...], **values: Any) -> View:
            return draw(*self.part(texts), controls.query(word), **values)

        return Panel({"word": self.box, "texts": self.menu, **others}, drawn, hint=HINT)


def _starter(corpus: Corpus) -> str:
    """A word that is common, but not among the commonest."""
    rows = corpus.batches(corpus.order)[0]
    counts = np.bincount(corpus.joined(rows)[0], minlength=len(corpus.words))
    rank = min(150, int(np.count_nonzero(counts)) // 9)
    return corpus.words[np.argsort(-counts, kind="stable")[rank]]


def period_menu(period: Any, name: str = "") -> w.Dropdown:
    """Widths for the periods, and the caller's own choice under that name."""
    period, options = getattr(period, "spans", period), [5, 10, 20, 25, 50, 100]
    if isinstance(period, int):
        options = sorted({*options, period})
    widths = [(f"{n} years", n) for n in options]
    own = [] if isinstance(period, int) else [(name or "as given", period)]
    return controls.menu("Periods", own + widths, period, 170)


def concordance(corpus: Corpus, query: Query = "", period: int = 10) -> Panel:
    """A query's frequency through time, and lines of text from the years that you choose."""
    source = Texts(corpus, query)
    years = corpus.documents["year"]
    first, last = int(years.min()), int(years.max())

    @lru_cache(8)
    def frequency(texts: Corpus, query: tuple[str, ...]) -> Any:
        series = word_frequency(texts, query, period)
        return charts.series(series, f"“{series.name}” per million words")

    def draw(texts: Corpus, name: str, query: Query, years: Any, pick: int, sort: str) -> View:
        options: dict[str, Any] = {"sample": 50, "seed": pick} if pick > 0 else {"limit": -pick}
        options = {"years": years, **options, "sort": sort, "width": 40}
        lines = find_lines(texts, query, **options)
        how = "drawn at random from" if pick > 0 else "spread over"
        note = f"{len(lines)} lines, {how} the uses of “{listing(word_list(query))}” "
        note += f"from {years[0]} to {years[1]}."
        code = f"hs.concordance({name}, {query!r}, {controls.keywords(options)})"
        shown = lines[["year", *PARTS, *list(source.columns)[:2]]]
        return View(note, [frequency(texts, tuple(word_list(query)))], lines, code, shown)

    picks = [(f"{n}, spread evenly", -n) for n in (10, 50, 500)]
    picks += [(f"50 at random, draw {n}", n) for n in (1, 2, 3)]
    return source.panel(
        draw,
        years=controls.span("Years", first, last),
        pick=controls.menu("Lines", picks, width=220),
        sort=controls.menu("Sort by", ["year", "left", "right", "word"]),
    )


def collocates(corpus: Corpus, query: Query = "", period: Any = 20) -> Panel:
    """The collocates that fall and rise, and the strongest of each period."""

    def draw(texts: Corpus, name: str, query: Query, period: Any, window: int, fewest: int) -> View:
        table = find_collocates(texts, query, period, window, None, min_count=fewest)
        title = f"Collocates of “{listing(word_list(query))}” that fall and rise"
        best = table.groupby("period")["collocate"].agg(lambda words: listing(words[:8]))
        code = f"hs.collocates({name}, {query!r}, {period}, {window}, None, min_count={fewest})"
        shown = best.rename("strongest collocates").reset_index()
        return View("", [charts.collocates(table, title)], table, code, shown)

    return Texts(corpus, query).panel(
        draw,
        period=period_menu(period),
        window=controls.slider("Window", 4, 1, 10, width=220),
        fewest=controls.slider("Fewest meetings", 2, 1, 10, width=270),
    )
