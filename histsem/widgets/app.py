"""The app's page: panels in tabs that share the user's data. Each is made when first opened."""

from functools import partial
from typing import Any

import ipywidgets as w

from .. import datasets
from ..io.files import File
from ..tables.columns import feature_columns
from ..text.corpus import Corpus
from . import periods, scores, texts, words
from .own import OwnTexts
from .panel import Panel, as_csv
from .rates import s_curve
from .senses import senses
from .usage import usage_change

_EXAMPLE = "english-fiction"
_CURVES = (
    "How fast did a change go, and equally fast in all contexts? Upload a row for each token, with "
    "its year, text and variant; or counts, in the columns year, context, hits and total."
)
_PERIODS = (
    "Trust the Period finder: it tests its periods against chance, and can answer “one period”. "
    "DiaHClust always finds some, so use it to compare with published work. Both take a "
    "spreadsheet with a row for each text, a column headed year, and a column for each feature."
)


class App:
    """`tabs` is the widget to show."""

    def __init__(self) -> None:
        Panel.in_app = True
        self.makers: dict[str, Any] = {
            "Word explorer": self._explorer,
            "Two measures": lambda: [words.two_measures(self.data, control=self.control)],
            "Most changed": self._ranking,
            "Lines": self._lines,
            "Change in use": self._usage,
            "Senses": lambda: [senses(*self._texts())],
            "Your texts": lambda: [OwnTexts(self._take).panel],
            "Period finder": partial(self._periods, periods.segment, _PERIODS),
            "DiaHClust": partial(self._periods, periods.diahclust, _PERIODS),
            "S-curves": partial(self._periods, s_curve, _CURVES),
        }
        self.data: Any = _EXAMPLE
        self.control: Any = None
        self.corpus: Any = None
        self.sheet: File | None = None
        self.boxes = {title: w.VBox() for title in self.makers}
        self.tabs = w.Tab(list(self.boxes.values()))
        for i, title in enumerate(self.boxes):
            self.tabs.set_title(i, title)
        self.tabs.observe(lambda change: self._open(list(self.boxes)[change.new]), "selected_index")
        self._open("Word explorer")

    def _open(self, title: str) -> tuple[Any, ...]:
        box = self.boxes[title]
        if not box.children:
            box.children = [w.HTML('<i role="status">Working…</i>')]
            box.children = self.makers[title]()
        return box.children

    def _explorer(self) -> list[Panel]:
        alone = not self.corpus or self.data == _EXAMPLE
        near = words.neighbors(self.data, path=alone)
        if alone:
            return [near]
        return _sharing_a_word(near, texts.concordance(self.corpus, near.controls["word"].value))

    def _ranking(self) -> list[Panel]:
        ranking = scores.top_changes(self.data, control=self.control)

        def follow(word: str) -> None:
            near = self._open("Word explorer")[0]
            near.controls["data"].value = ranking.controls["data"].value
            near.controls["word"].value = word
            self.tabs.selected_index = 0

        ranking.on_word, ranking.hint = follow, "Click a word's dot to see its neighbours."
        ranking.show()
        return [ranking]

    def _texts(self) -> tuple[Corpus, str]:
        """The user's corpus, or else the example; and a word to start from."""
        return (self.corpus, "") if self.corpus else (datasets.state_of_the_union(), "energy")

    def _lines(self) -> list[Panel]:
        return _sharing_a_word(texts.concordance(*self._texts()), texts.collocates(*self._texts()))

    def _usage(self) -> list[Panel]:
        corpus, word = self._texts()
        return _sharing_a_word(usage_change(corpus, word), words.stages(corpus, word))

    def _take(self, data: Any, control: Any, corpus: Any) -> None:
        """Tabs whose data stay the same are kept, and with them any labels."""
        stale = ["Word explorer", "Two measures", "Most changed"]
        stale += ["Lines", "Change in use", "Senses"] * (corpus is not self.corpus)
        self.data, self.control, self.corpus = data or _EXAMPLE, control, corpus
        for title in stale:
            self.boxes[title].children = []

    def _periods(self, make: Any, advice: str) -> list[w.Widget]:
        panel, sample = make(), datasets.icepahc()
        sample = sample[[*feature_columns(sample), "genre", "clauses"]].round(1)
        panel.files["Save a sample spreadsheet"] = partial(as_csv, "sample", sample)
        panel.source.on_upload = self._share_sheet
        panel.source.use(self.sheet) if self.sheet else panel.show()
        return [w.HTML(f'<p style="line-height:1.5;max-width:740px;margin:0">{advice}</p>'), panel]

    def _share_sheet(self, file: File) -> None:
        self.sheet = file
        for title in ("Period finder", "DiaHClust", "S-curves"):
            for panel in self.boxes[title].children[1:]:
                panel.source.use(file)


def _sharing_a_word(first: Panel, second: Panel) -> list[Panel]:
    box = second.controls["word"]
    first.controls["word"].observe(lambda change: setattr(box, "value", change.new), "value")
    return [first, second]
