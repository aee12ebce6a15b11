"""What every panel is: controls, a sentence, charts, and the code that gives the same result."""

import threading
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from types import MappingProxyType
from typing import Any, NamedTuple

import ipywidgets as w
import pandas as pd
from IPython.display import DisplayHandle, display

from .._base.cures import PANEL, in_terms_of
from .._base.errors import HistsemError, HistsemWarning
from .._base.work import reporting_to
from ..charts.display import as_json
from ..io.tables.export import csv_text
from .controls import describe
from .page import Charts, Feed
from .still import as_html, still

#: Makes a download: the words for its name, its ending, and its content.
Download = Callable[[], tuple[str, str, bytes]]
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_STILL_DELAY = 0.4  # seconds after the last move, since a picture takes longer than a redraw


class View(NamedTuple):
    """What a panel shows. `code` is Python whose last expression gives `table`."""

    note: str
    charts: Sequence[Any]
    table: Any
    code: str
    shown: pd.DataFrame | None = None  # a small table to print under the charts
    tables: Mapping[str, pd.DataFrame] = MappingProxyType({})  # more to download, by name
    files: Mapping[str, Download] = MappingProxyType({})  # by their buttons' labels
    labelling: Mapping[str, Any] | None = None  # lines, and the senses to click beside each


def as_csv(name: str, table: pd.DataFrame) -> tuple[str, str, bytes]:
    return name, ".csv", csv_text(table).encode("utf-8-sig")


@contextmanager
def recorded() -> Iterator[list[str]]:
    """A list that holds histsem's warnings, each once, when the block has ended."""
    messages = list[str]()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", HistsemWarning)
        yield messages
    messages += dict.fromkeys(str(w.message) for w in caught if w.category is HistsemWarning)


class Panel(w.VBox):
    """Controls wired to a function from their values to a `View`.

    Attributes
    ----------
    controls
        The widgets by name. Setting a value from Python redraws, as moving it does.
    view
        What is on screen, or None while a message stands in its place.
    message
        The sentence above the charts. The `hint` follows it, but not in a picture.
    """

    #: The app shows no Python, and leaves no files behind.
    in_app = False

    def __init__(
        self,
        controls: Mapping[str, w.Widget],
        draw: Callable[..., View],
        *,
        links: Mapping[str, Callable[[], None]] | None = None,
        on_word: Callable[[str], None] | None = None,
        buttons: Sequence[w.Widget] = (),
        hint: str = "",
    ) -> None:
        """`links` names controls on which others depend, each with a function to adjust them."""
        self.controls, self._draw, self.on_word, self.hint = dict(controls), draw, on_word, hint
        self.view: View | None = None
        self.on_label: Callable[[str, str], None] | None = None
        self.result: Callable[[], Any] = lambda: self.view and self.view.table
        self.source: Any = None  # the menu of tables, if the panel has one
        self.files: dict[str, Download] = {}
        self.message, self._held = "", False
        self._status, self._note, self._below = w.HTML(), w.HTML(), w.HTML()
        self._stills: list[DisplayHandle] = []
        self._feed = Feed()
        self._feed.on_msg(self._from_page)
        bar = w.Box([*controls.values(), *buttons, self._status], layout={"flex_flow": "row wrap"})
        super().__init__([bar, self._note, Charts(self._feed), self._below])
        self.add_class("histsem-panel")
        links = links or {}
        for name, control in controls.items():
            control.observe(lambda _, name=name: self.refresh(links.get(name)), "value")
        self.refresh(lambda: [adjust() for adjust in links.values()])

    def refresh(self, first: Callable[[], object] | None = None) -> None:
        """Redraw once, after `first` has made any changes to the controls."""
        if self._held:
            return
        with self._working() as notes, in_terms_of(PANEL), reporting_to(self._show_progress):
            if first:
                first()
            self.view = self._draw(**{name: c.value for name, c in self.controls.items()})
            notes.append(self.view.note)

    @contextmanager
    def _working(self) -> Iterator[list[str]]:
        self._held, self.view, notes = True, None, list[str]()
        self._status.value = '<i role="status">Working…</i>'
        try:
            with recorded() as warned:
                yield notes
            notes += warned
        except HistsemError as error:
            notes.append(str(error))
        except KeyboardInterrupt:
            notes.append("Interrupted. Move a control to try again.")
        except Exception as error:  # a callback's traceback would go to a log that no one opens
            notes.append(f"histsem failed unexpectedly: {error!r}")
        finally:
            self._held, self.message = False, " ".join(filter(None, notes))
            self.show()

    def _show_progress(self, label: str, done: int, total: int | None) -> None:
        amount = f'value="{done}" max="{total}"' if total else ""
        self._status.value = f'<i role="status">{label}… <progress {amount}></progress></i>'

    def say(self, words: str, alert: bool = True) -> None:
        """Put a sentence above the charts."""
        edge = "border-left:4px solid #D55E00;padding-left:8px;" if alert else ""
        look = f"{edge}line-height:1.5;max-width:740px;margin:4px 0"
        role = "alert" if alert else "status"
        self._note.value = f'<p role="{role}" style="{look}">{as_html(words)}</p>'

    def show(self) -> None:
        """Send the view to the page, without computing it again."""
        view, feed, (settings, short) = self.view, self._feed, describe(self.controls.values())
        code = view.code if view and not self.in_app else ""
        with feed.hold_sync():
            feed.specs = [as_json(chart) for chart in view.charts] if view else []
            feed.state = {
                "settings": settings,
                "short": short,
                "files": list(self._downloads()),
                "code": "import pandas as pd\n" * code.startswith("pd.") + code,
                "app": self.in_app,
                "labelling": view and view.labelling,
            }
            feed.serial += 1
        self.say(f"{self.message} {self.hint}" if view else self.message, alert=not view)
        self._below.value = _small_table(view.shown) if view and view.shown is not None else ""
        self._status.value = ""
        if self._stills:
            threading.Timer(_STILL_DELAY, self._update_stills, [feed.serial]).start()

    def _downloads(self) -> dict[str, Download]:
        view, files = self.view, dict[str, Download]()
        if view and view.table is not None:
            files["Save table (CSV)"] = partial(self._with_settings, "table", view.table)
        for name, table in view.tables.items() if view else ():
            files[f"Save {name} (CSV)"] = partial(self._with_settings, name, table)
        return {**files, **(view.files if view else {}), **self.files}

    def _with_settings(self, name: str, table: pd.DataFrame) -> tuple[str, str, bytes]:
        """A table to download, with the controls' values in its name and in its last column."""
        settings, short = describe(self.controls.values())
        column = pd.DataFrame({"settings": settings}, table.index)
        return as_csv(f"{name} {short}", pd.concat([table, column], axis=1))

    def _from_page(self, _: Any, content: dict[str, Any], __: Any) -> None:
        if make := self._downloads().get(content.get("file", "")):
            name, ending, data = make()
            self._feed.send({"to": content["to"], "name": name, "ending": ending}, [data])
        elif "word" in content and self.on_word:
            self.on_word(str(content["word"]))
        elif "use" in content and self.on_label:
            self.on_label(str(content["use"]), str(content["sense"]))

    def _ipython_display_(self) -> None:
        """The live panel, and under it a picture of its latest state for the saved notebook."""
        live = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        display({WIDGET_VIEW: live, "text/plain": ""}, raw=True)
        data, metadata = self.still()
        self._stills.append(display(data, metadata=metadata, raw=True, display_id=True))

    def still(self) -> tuple[dict[str, Any], dict[str, Any]]:
        return still(self._feed.model_id, self.message, self._feed.specs, self._below.value)

    def _update_stills(self, serial: int) -> None:
        if serial == self._feed.serial:
            data, metadata = self.still()
            for handle in self._stills if serial == self._feed.serial else ():
                handle.update(data, metadata=metadata, raw=True)


def _small_table(table: pd.DataFrame) -> str:
    sides = ["right" if name == "left" else "left" for name in table]  # as in a concordance
    lines = []
    for tag, cells in [("th", table.columns), *(("td", row) for row in table.to_numpy(object))]:
        line = (
            f'<{tag} style="text-align:{side};padding:2px 6px">{as_html(str(cell))}</{tag}>'
            for side, cell in zip(sides, cells)
        )
        lines.append(f"<tr>{''.join(line)}</tr>")
    look = "line-height:1.4;font-size:12px;white-space:nowrap"
    look += ";width:0;min-width:100%;max-height:36vh;overflow:auto"  # so that long lines scroll
    return f'<div style="{look}"><table>{"".join(lines)}</table></div>'
