"""The menu of feature tables, and the buttons that add to it."""

import warnings
from collections.abc import Callable, Mapping
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from .. import datasets
from ..io.files import File, naming
from ..io.tables.spreadsheets import read_draft, read_features
from ..io.writing import writing
from ..tables.columns import COUNTS, EMPTY, possible_variants, roles_of
from ..tables.features import as_features, texts_of
from ..tables.tallies import evident_variant
from . import controls
from .controls import variable_name
from .panel import Panel, View


class Tables:
    """A menu of feature tables, with a button for the authors' and one to upload a spreadsheet."""

    OURS = "IcePaHC, our counts"
    AUTHORS = "IcePaHC, the authors'"
    GIVEN = "your table"
    UPLOADED = "uploaded file"

    def __init__(self, table: Any = None) -> None:
        self._name = variable_name(table, "features")
        self.given = None if table is None else as_features(table)
        names = [
            *[self.GIVEN] * (table is not None),
            self.OURS,
            *[self.AUTHORS] * datasets.has_published(),
        ]
        self.menu = controls.menu("Data", names, width=230)
        self.upload = controls.upload("Upload a spreadsheet")
        self.fetch = controls.button("Fetch the authors' table (4 kB)")
        self.fetch.layout.display = "none" if datasets.has_published() else None
        self.variant = controls.menu(
            "Count", [], width=240
        )  # for a table with a row for each token
        self.variant.layout.display = "none"
        self.on_upload: Callable[[File], None] = lambda _: None
        self._loaded: dict[str, pd.DataFrame] = {}
        self._file: File | None = None

    def panel(
        self,
        draw: Callable[..., View],
        follow: Callable[[], None],
        hint: str,
        links: Mapping[str, Callable[[], None]] | None = None,
        **others: Any,
    ) -> Panel:
        """`follow` adjusts the other controls to the chosen table."""
        parts, buttons = {"data": self.menu, **others}, [self.variant, self.upload, self.fetch]
        panel = Panel(
            parts, draw, links={"data": follow, **(links or {})}, buttons=buttons, hint=hint
        )
        return self.attach(panel, follow)

    def attach(self, panel: Panel, follow: Callable[[], None]) -> Panel:
        """Let the buttons change the panel's data."""
        self._panel, self._follow, panel.source = panel, follow, self
        self.fetch.on_click(lambda _: panel.refresh(self._fetch))
        self.upload.observe(lambda _: panel.refresh(self._receive), "value")
        self.variant.observe(lambda _: panel.refresh(follow), "value")
        return panel

    def use(self, file: File) -> None:
        """Show a file that was uploaded elsewhere."""
        self._panel.refresh(partial(self._choose, self.UPLOADED, file))

    def _choose(self, name: str, file: File | None = None) -> None:
        self._file = file or self._file
        self.menu.options = list(dict.fromkeys([*self.menu.options, name]))
        self.menu.value = name
        if file:
            self._offer_variants(file)
        self._follow()

    def _offer_variants(self, file: File) -> None:
        self.variant.options, self.variant.layout.display = [], "none"
        with warnings.catch_warnings(action="ignore"):  # `chosen` gives them
            table = read_draft(file).table
        if (variant := evident_variant(table)) is not None:
            self.variant.options, self.variant.value = [variant], variant
        elif not table.empty and (names := possible_variants(table)):
            self.variant.options = [("nothing: a row is a text", ""), *((str(n), n) for n in names)]
            self.variant.value, self.variant.layout.display = "", None

    def _fetch(self) -> None:
        datasets.icepahc_published()
        self.fetch.layout.display = "none"
        self._choose(self.AUTHORS)

    def _receive(self) -> None:
        for file in received(self.upload):
            self.on_upload(file)
            self._choose(self.UPLOADED, file)

    def load(self) -> pd.DataFrame:
        """The chosen table, unless it is an upload, which `chosen` reads."""
        name = self.menu.value
        if name not in self._loaded:
            self._loaded[name] = self._read(name)
        return self._loaded[name]

    def _read(self, name: str) -> pd.DataFrame:
        if name == self.AUTHORS:
            return datasets.icepahc_published().join(
                datasets.icepahc()[["genre", "kind", "clauses"]]
            )
        return datasets.icepahc() if name == self.OURS else self.given

    @property
    def _upload(self) -> File | None:
        return self._file if self.menu.value == self.UPLOADED else None

    def outline(self) -> tuple[list[str], dict[Any, str]]:
        """The texts, incomplete ones too, and the role of each column that holds anything new."""
        if self._upload and self.variant.value:
            with warnings.catch_warnings(action="ignore"):
                table = self.chosen()[0]
            texts = texts_of(table)
        elif self._upload:
            with warnings.catch_warnings(action="ignore"):
                draft = read_draft(self._upload)
            draft.settle()
            table, texts = draft.table, draft.texts
        else:
            table, texts = self.load(), texts_of(self.load())
        roles = {n: role for n, role in roles_of(table).items() if role not in (COUNTS, EMPTY)}
        return list(dict.fromkeys(texts)), roles

    def chosen(self, **options: Any) -> tuple[pd.DataFrame, str]:
        """The table as `read_features` gives it with those options, and the code for that."""
        options["variant"] = self._upload and self.variant.value
        given = {name: value for name, value in options.items() if value}
        if not given and not self._upload:
            return self.load(), self._code()
        arguments = [self._code(), *[controls.keywords(given)] * bool(given)]
        table = read_features(self._upload or self.load(), **given)
        return table, f"hs.read_features({', '.join(arguments)})"

    def _code(self) -> str:
        return {
            self.OURS: "hs.datasets.icepahc()",
            self.AUTHORS: "hs.datasets.icepahc_published()",
            self.GIVEN: self._name,
            self.UPLOADED: repr(self._file and self._file.name),
        }[self.menu.value]


def received(upload: Any) -> list[File]:
    files = controls.uploaded(upload).items()
    return [File.of_bytes(n if Panel.in_app else _kept(n, data), data) for n, data in files]


def _kept(name: str, content: bytes) -> str:
    """Keep an upload beside the notebook, where the panel's line of Python will find it."""
    given = Path("uploads", name)
    paths = (given.with_stem(f"{given.stem}-{n}") if n > 1 else given for n in count(1))
    path = next(path for path in paths if not path.exists() or path.read_bytes() == content)
    if not path.exists():
        with naming(path.parent, "create"):
            path.parent.mkdir(exist_ok=True)
        with writing(path) as stream:
            stream.write(content)
    return path.as_posix()
