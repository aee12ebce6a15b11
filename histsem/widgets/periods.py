"""Panels that find periods."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from .. import charts, datasets
from .._base.errors import HistsemError, check_choice, listing
from ..periods import diahclust as method
from ..periods.chain import LINKAGES
from ..periods.result import Periods
from ..periods.segment import segment as best_split
from ..periods.vnc import vnc as merge_tree
from ..tables.columns import FEATURE, SIZE, WORDS, feature_columns
from ..tables.features import bin_series
from ..text.corpus import Corpus
from ..text.frequency import word_frequency
from . import controls
from .controls import variable_name
from .panel import Panel, View
from .tables import Tables

SPEECHES, YOUR_CORPUS = "State of the Union", "your corpus"
PANEL_SHUFFLES = 100


def vnc(data: Any = SPEECHES, choice: str = "", n_periods: int = 4) -> Panel:
    """VNC on a word's frequency in a corpus, or on one feature of a table.

    `data` is a corpus, a table or series, or an entry of the data menu.
    """
    corpora: dict[str, tuple[Callable[[], Corpus], str]] = {
        SPEECHES: (datasets.state_of_the_union, "hs.datasets.state_of_the_union()")
    }
    if isinstance(data, Corpus):
        corpora[YOUR_CORPUS] = partial(lambda own: own, data), variable_name(data, "corpus")
        data = YOUR_CORPUS
    source = Tables(None if isinstance(data, str) else data)
    source.menu.options = [*corpora, *source.menu.options]
    start = data if isinstance(data, str) else source.GIVEN
    check_choice("data", start, source.menu.options)
    source.menu.value = start
    box = controls.word_box("Word or feature", choice, width=270)

    def corpus() -> Corpus | None:
        return corpora[source.menu.value][0]() if source.menu.value in corpora else None

    def follow() -> None:
        texts = corpus()
        known = texts.words if texts else pd.Index(_features(source.outline()[1])).astype(str)
        controls.offer(box, known[:8000])
        asked_for = choice and (source.menu.value, box.value) == (start, choice)
        if len(known) and box.value not in known and not asked_for:
            box.value = next((usual for usual in ("shall", "V1") if usual in known), known[0])

    def draw(data: str, choice: str, width: int, cost: str, count: int) -> View:
        if texts := corpus():
            query = controls.query(choice)
            series = word_frequency(texts, query, width)
            name = corpora[data][1]
            code, unit = f"hs.word_frequency({name}, {query!r}, {width})", " per million words"
        else:
            table, code = _with_feature(source, choice)
            column = _column(feature_columns(table), choice)
            series, unit = bin_series(table[column], width), ""
            code = f"hs.bin_series({code}[{column!r}], {width})"
        tree = merge_tree(series, cost)
        periods, check = tree.cut(count), best_split(series, count, shuffles=199)
        note = f"These periods explain {periods.explained:.0%} of the variance. "
        if check.untested:
            note += f"Whether that beats chance could not be tested: {check.untested}."
        else:
            chance, p = check.scores["shuffled"][count], check.p_value_of(periods)
            note += f"The best periods of shuffled values explain {chance:.0%} (p = {p:.3f})."
        if check.names != periods.names:
            note += f" VNC misses the best division, {', '.join(check.names)}, "
            note += f"which explains {check.explained:.0%}."
        drawn = [
            charts.period_means(periods, title=f"{series.name}{unit}: {', '.join(periods.names)}"),
            charts.dendrogram(tree, count),
            charts.scree(tree, count),
        ]
        code = f"hs.vnc({code}, {cost!r}).cut({count}).summary()"
        return View(note, drawn, periods.summary(), code)

    width = controls.menu("Bin width (years)", [1, 5, 10, 20, 25, 50], 10, 180)
    cost = controls.menu("Cost", ["sd", "cv"], width=100)
    count = controls.slider("Periods", n_periods, 1, 10)
    return source.panel(draw, follow, "", choice=box, width=width, cost=cost, count=count)


def _texts(periods: Periods) -> dict[str, pd.DataFrame]:
    """Which text is in which period."""
    names = np.repeat(periods.names, periods.sizes)
    return {"texts": periods.labels.to_frame().assign(years=names)}


def _features(roles: dict[Any, str]) -> list[Any]:
    return [name for name, role in roles.items() if role == FEATURE]


def _with_feature(source: Tables, typed: str) -> tuple[pd.DataFrame, str]:
    """A table without the texts that lack the one feature; a warning names them."""
    roles = {name: role for name, role in source.outline()[1].items() if role != WORDS}
    if not roles:
        return source.chosen()  # which says why there are none
    column = _column(list(roles), typed)
    if source.menu.value != source.UPLOADED and roles[column] == FEATURE:
        table, code = source.chosen()
        if table[column].notna().all():
            return table, code
    return source.chosen(features=[column], incomplete="skip")


def _column(names: list[Any], typed: str) -> str:
    for name in names:
        if str(name).lower() == typed.strip().lower():
            return name
    raise HistsemError(f"There is no feature {typed!r}. Choose from: {listing(names, 30)}.")


def agreement() -> Panel:
    """Our counts of the poster's features against the authors' table, with a button to fetch it."""
    source, ours = Tables(), datasets.icepahc()

    def draw(feature: str) -> View:
        names = feature_columns(ours) if feature == "all six" else [feature]
        code = f"hs.datasets.icepahc()[{names}]"
        if not datasets.has_published():
            note = "These are our counts alone. Fetch the authors' table to compare."
            return View(note, [charts.features(ours[names])], ours[names], code)
        theirs = datasets.icepahc_published()[names]
        table = ours[names].corrwith(theirs).rename_axis("feature").to_frame("r")
        code += f".corrwith(hs.datasets.icepahc_published()[{names}])"
        note = (
            f"Correlation across the texts: {listing(f'{n} {r:.3f}' for n, r in table.r.items())}."
        )
        return View(
            note,
            [charts.agreement(ours, theirs)],
            table,
            f"{code}.rename_axis('feature').to_frame('r')",
        )

    menu = controls.menu("Feature", ["all six", *feature_columns(ours)], width=220)
    return source.attach(Panel({"feature": menu}, draw, buttons=[source.fetch]), lambda: None)


class _Choices:
    """Lists of features to use and of texts to leave out, which follow the data menu."""

    def __init__(self, table: Any) -> None:
        self.source = Tables(table)
        self.features = controls.several("Features", width=230)
        self.exclude = controls.several("Leave out", width=280)
        self.kinds = controls.menu("Allow for", [], width=190)
        self.sizes = controls.menu("Weigh by", [], width=190)
        self._usual: list[Any] = []

    def follow(self) -> None:
        texts, roles = self.source.outline()
        self._usual = _features(roles)
        others = (name for name, role in roles.items() if role not in (FEATURE, WORDS))
        self.features.options = [*self._usual, *others]
        self.features.value = self._usual
        for menu, role in ((self.kinds, WORDS), (self.sizes, SIZE)):
            menu.options = [("nothing", ""), *((str(n), n) for n in roles if roles[n] == role)]
            menu.value = ""
        kept = [text for text in self.exclude.value if text in texts]
        self.exclude.options, self.exclude.value = texts, kept

    def panel(self, draw: Callable[..., View], **others: Any) -> Panel:
        """A panel whose `draw` takes the chosen table and its code, and then the other values."""

        def drawn(data: str, features: tuple[str], exclude: tuple[str], **values: Any) -> View:
            if self._usual and not features:
                raise HistsemError("Choose some features. Ctrl-click or Cmd-click adds one.")
            if exclude and len(exclude) == len(self.exclude.options):
                raise HistsemError(
                    'Every text is left out. Ctrl-click some under "Leave out" to return them.'
                )
            chosen = None if list(features) == self._usual else list(features)
            return draw(*self.source.chosen(features=chosen, exclude=list(exclude)), **values)

        hint = "In a list, Ctrl-click or Cmd-click adds or removes one."
        lists = {"features": self.features, "exclude": self.exclude}
        return self.source.panel(drawn, self.follow, hint, **others, **lists)


def diahclust(features: Any = None) -> Panel:
    """DiaHClust round by round, with its silhouette beside that of shuffled texts."""

    def draw(table: Any, code: str, linkage: str, most: int, threshold: float, step: int) -> View:
        goal = round(threshold, 2) or None
        code = f"hs.diahclust({code}, {linkage!r}, max_periods={most}, min_silhouette={goal}, "
        code += f"shuffles={PANEL_SHUFFLES})"
        result = method.diahclust(table, linkage, most, goal, shuffles=PANEL_SHUFFLES)
        index = min(step or len(result.rounds), len(result.rounds)) - 1
        found = result.rounds[index]
        note = f"Round {index + 1} of {len(result.rounds)}. {found.describe()}"
        note += f" {result.describe()}" * found.last
        drawn = [
            charts.timeline(found, title=f"{len(found)} periods after round {index + 1}"),
            charts.dendrogram(found),
            charts.silhouettes(found),
            charts.shuffled_silhouettes(found),
        ]
        return View(note, drawn, found.table, f"{code}.rounds[{index}].table", tables=_texts(found))

    rounds = [("last", 0), *((str(n), n) for n in range(1, 7))]
    return _Choices(features).panel(
        draw,
        linkage=controls.menu("Linkage", LINKAGES, width=160),
        step=controls.menu("Round", rounds, width=120),
        threshold=controls.slider("Silhouette threshold (0 = best)", 0, 0, 0.8, 0.05, 400),
        most=controls.slider("Most periods", 9, 2, 20),
    )


def segment(features: Any = None) -> Panel:
    """The best periods of a table or an uploaded spreadsheet, and whether they beat chance."""

    def draw(table: pd.DataFrame, code: str, count: int, fewest: int, **columns: Any) -> View:
        options = {key: value for key, value in {"min_texts": fewest, **columns}.items() if value}
        found = best_split(table, count or None, **options)
        drawn = [
            charts.period_means(found, title=", ".join(found.names)),
            charts.split_scores(found),
        ]
        code = f"hs.segment({code}, {count or None}, {controls.keywords(options)}).summary()"
        return View(found.describe(), drawn, found.summary(), code, tables=_texts(found))

    fewest = controls.slider("Fewest texts in one", 1, 1, 10)
    choices, count = _Choices(features), controls.count_menu("Periods", 1, 9)
    return choices.panel(
        draw, count=count, fewest=fewest, allow_for=choices.kinds, weights=choices.sizes
    )
