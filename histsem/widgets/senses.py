"""The panel in which a linguist reads a word's lines, and names and corrects its senses."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from .. import charts
from .._base.errors import HistsemError, check_type, warn
from .._base.labels import label_key
from ..io.tables.export import workbook
from ..io.tables.labels import read_senses
from ..semantics.senses import ORDERS, Senses, check_one_word
from ..semantics.senses import senses as find_senses
from ..semantics.uses import Model, Uses, uses
from ..text.concordance import PARTS
from ..text.corpus import Corpus
from ..text.query import Query
from . import controls
from .controls import variable_name
from .panel import Panel, View, as_csv
from .tables import received
from .texts import Texts, period_menu

MOST_USES = 5000
_LINES, _AS_FOUND = 8, -1
_HINT = (
    "Click a sense beside a line to make that line an example. To merge two senses, give them one "
    "name. Save your labels before you leave."
)


@dataclass(frozen=True)
class _Step:
    """Some senses, the Python that gives them, and the choice in the menu of drafts."""

    found: Senses
    code: str
    count: int = _AS_FOUND


class _Desk:
    """Each word's history of steps, so that neither Undo nor another word loses any labels."""

    def __init__(self, data: Corpus | Uses | Senses, query: Query, model: Model) -> None:
        self.model, self.histories = model, dict[str, list[_Step]]()
        self.word: Any = Texts(data, query).box if isinstance(data, Corpus) else None
        self.data, self.name = data, variable_name(data, type(data).__name__.lower())
        drafts = [("as found", _AS_FOUND), *((str(n), n) for n in range(1, 9))]
        self.count = controls.menu("Draft", [*drafts, ("none: only my labels", 0)], width=210)
        self.sense = controls.menu("Read sense", [], width=220)
        self.renaming = controls.text_box("Rename it", "", 220)
        self.adding = controls.text_box("New sense", "", 220)
        self.extra: list[str] = []  # senses that have a button, but as yet no example

    @property
    def history(self) -> list[_Step]:
        word = self.word.value.strip().lower() if self.word else ""
        if word not in self.histories:
            self.histories[word] = [self._first()]
        return self.histories[word]

    def _uses(self) -> tuple[Uses, str]:
        if isinstance(self.data, Senses):
            return self.data.uses, f"{self.name}.uses"
        if isinstance(self.data, Uses):
            return self.data, self.name
        query = controls.query(self.word.value)
        model = f", {str(self.model)!r}" if self.model else ""
        code = f"hs.uses({self.name}, {query!r}{model}, sample={MOST_USES})"
        return uses(self.data, query, self.model, sample=MOST_USES), code

    def _first(self) -> _Step:
        if isinstance(self.data, Senses):
            return _Step(self.data, self.name, _AS_FOUND if self.data.names else 0)
        found, code = self._uses()
        return _Step(find_senses(found), f"hs.senses({code})")

    def do(self, method: str, argument: Any) -> None:
        last = self.history[-1]
        found = getattr(last.found, method)(argument)
        count = self.count.value if method == "redraft" else last.count
        self.history.append(_Step(found, f"{last.code}.{method}({argument!r})", count))

    def follow(self) -> None:
        """Bring the menus in line with the latest step."""
        last, reading = self.history[-1], self.sense.value
        self.count.value, self.sense.options = last.count, last.found.senses
        self.sense.value = reading if reading in last.found.senses else last.found.senses[0]

    def redraft(self) -> None:
        if self.count.value != self.history[-1].count:
            try:
                self.do("redraft", None if self.count.value == _AS_FOUND else self.count.value)
            except HistsemError as error:
                warn(str(error))
        self.follow()

    def rename(self) -> None:
        name, self.renaming.value = " ".join(self.renaming.value.split()), ""
        if name:
            self.do("rename", {self.sense.value: name})
            self.follow()
            same = (sense for sense in self.sense.options if label_key(sense) == label_key(name))
            self.sense.value = next(same)

    def add(self) -> None:
        name, self.adding.value = " ".join(self.adding.value.split()), ""
        self.extra += [name] * bool(name)

    def label(self, use: str, name: str) -> None:
        """A second click takes the label away."""
        found = self.history[-1].found
        for row in np.flatnonzero(found.uses.keys == use).tolist():
            self.do("label", {"" if found.given[row] == name else name: [row]})
        self.follow()

    def undo(self) -> None:
        del self.history[max(1, len(self.history) - 1) :]
        self.follow()

    def load(self, upload: Any) -> None:
        for file in received(upload):
            found, code = self._uses()
            loaded = read_senses(found, file)
            count = _AS_FOUND if loaded.names else 0
            self.history.append(_Step(loaded, f"hs.read_senses({code}, {file.name!r})", count))
        self.follow()

    def draw(self, sense: str, order: str, period: Any, **_: Any) -> View:
        found, code = self.history[-1].found, self.history[-1].code
        table, word = found.shares(period), found.uses.table["target"].iloc[0]
        summary = found.summary.reset_index()
        shown = summary[["sense", "n_uses", "n_examples", "collocates"]]
        known = set(map(label_key, found.senses))
        self.extra = [name for name in self.extra if label_key(name) not in known]
        lines = found.lines(sense, None if order == "labelled" else _LINES, order)[:200]
        labelling = {
            "senses": [*found.senses, *dict.fromkeys(self.extra)],
            "lines": lines[["year", *PARTS, "label", "guess", "use"]].to_dict("records"),
        }
        sampled = f" They are a random sample of {MOST_USES:,}." * (len(found.uses) == MOST_USES)
        name = f"senses of {word}"
        return View(
            found.describe() + sampled,
            [charts.shares(table, f"Senses of “{word}”")],
            table,
            f"{code}.shares({period})",
            shown.set_axis(["sense", "uses", "your examples", "telling collocates"], axis=1),
            files={
                "Save labels (Excel)": lambda: (name, ".xlsx", workbook(found.table)),
                "Save labels (CSV)": partial(as_csv, name, found.table),
            },
            labelling=labelling,
        )


def senses(
    data: Corpus | Uses | Senses, query: Query = "", period: Any = 20, *, model: Model = None
) -> Panel:
    """Read a word's lines, name and merge its senses, correct labels, and watch the shares.

    `data` is a corpus, or the result of `hs.uses`, `hs.senses` or `hs.read_senses`. The panel's
    `result()` gives the senses as they stand.
    """
    check_type(data, Corpus | Uses | Senses, "a corpus from hs.read_corpus, or uses or senses")
    if isinstance(data, Uses):
        check_one_word(data)
    desk = _Desk(data, query, model)
    parts = {"word": desk.word} if desk.word else {}
    parts |= {"count": desk.count, "period": period_menu(period), "sense": desk.sense}
    parts["order"] = controls.menu("Lines", ORDERS)
    undo, upload = controls.button("Undo"), controls.upload("Load labels")
    links = {"word": desk.follow, "count": desk.redraft}
    buttons = [desk.renaming, desk.adding, undo, upload]
    panel = Panel(parts, desk.draw, links=links, buttons=buttons, hint=_HINT)
    desk.renaming.observe(lambda _: panel.refresh(desk.rename), "value")
    desk.adding.observe(lambda _: panel.refresh(desk.add), "value")
    undo.on_click(lambda _: panel.refresh(desk.undo))
    upload.observe(lambda _: panel.refresh(partial(desk.load, upload)), "value")
    panel.on_label = lambda use, name: panel.refresh(partial(desk.label, use, name))
    panel.result = lambda: desk.history[-1].found
    return panel
