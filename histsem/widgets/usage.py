"""The panel for change in use: a ranking, and the evidence for the word that is clicked."""

from functools import lru_cache, partial
from typing import Any

import pandas as pd

from .. import charts
from .._base.errors import HistsemError, warn
from ..charts.style import HALF
from ..semantics.evidence import usage_evidence
from ..semantics.usage import usage_change as find_changes
from ..text.concordance import PARTS
from ..text.corpus import Corpus
from . import controls
from .panel import Panel, View, recorded
from .texts import MOST_KINDS, Texts, period_menu

_LISTED = 16


def usage_change(corpus: Corpus, word: str = "", period: Any = None) -> Panel:
    """The words whose use changed most, and why. By default it compares the corpus's two halves."""
    source = Texts(corpus, word)
    source.box.value = word
    widths = period_menu(corpus.halves() if period is None else period, "two halves" * (not period))
    start, end = (controls.menu(label, [], width=125) for label in ("From", "To"))

    def follow() -> None:
        sizes = {label: len(rows) for label, rows in corpus.members(widths.value).items()}
        labels = [label for label, size in sizes.items() if size >= 5]
        labels = labels if len(labels) > 1 else list(sizes)  # and then the error says why
        for menu, usual in ((start, labels[0]), (end, labels[-1])):
            menu.options, menu.value = labels, usual

    @lru_cache(8)
    def ranking(_: int, pair: tuple[int, int], **options: Any) -> tuple[pd.DataFrame, list[str]]:
        with recorded() as notes:
            return find_changes(corpus, pair, widths.value, **options), notes

    def draw(word: str, period: Any, start: int, end: int, **columns: Any) -> View:
        options = {option: name for option, name in columns.items() if name}
        table, notes = ranking(widths.index, (start, end), **options)
        pair = int(table["start"][0]), int(table["end"][0])
        call = f"{pair}, {period}" + f", {controls.keywords(options)}" * bool(options)
        chart = charts.usage(table, f"Most change in use, {pair[0]} to {pair[1]}", _LISTED)
        note = f"Of {len(table):,} words, {(table['q_value'] < 0.05).mean():.0%} differ beyond "
        note += f"chance, and the typical one by {table['typical'][0]:.3f}."
        view = View(
            note, [chart.properties(width=HALF)], table, f"hs.usage_change({source.name}, {call})"
        )
        for message in notes:
            warn(message)
        try:
            query = controls.query(word or table["word"][0])
            why = usage_evidence(corpus, query, pair, period, **options)
        except HistsemError as error:
            return view._replace(note=f"{note} {error}")
        return view._replace(
            note=f"{note} {why.describe()}",
            charts=[*view.charts, charts.evidence(why, f"Around “{why.name}”")],
            shown=why.lines[["year", *PARTS]],
            tables={"contexts": why.contexts, "lines": why.lines},
        )

    # Authors are many, and genres few.
    units = [(name, name) for name, n in source.columns.items() if n >= 10]
    strata = [(name, name) for name, n in source.columns.items() if n <= MOST_KINDS]
    parts = {"word": source.box, "period": widths, "start": start, "end": end}
    parts["unit"] = controls.menu("Count as one each", [("document", ""), *units], width=230)
    parts["within"] = controls.menu("Compare within", [("all texts", ""), *strata], width=230)
    panel = Panel(parts, draw, links={"period": follow}, hint="Click a word's dot to see why.")
    panel.on_word = partial(setattr, source.box, "value")
    return panel
