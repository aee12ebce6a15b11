"""The panel that takes a user's texts to word vectors, with no code."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from .. import charts
from .._base.errors import HistsemError, listing
from ..io.corpora.reader import read_corpus
from ..io.store import load, save
from ..text.corpus import Corpus
from ..vectors.embeddings import Embeddings
from ..vectors.training import train
from . import controls
from .panel import Panel, View, as_csv

_WELCOME = (
    "Upload a zip of texts with a year in each file's name, such as 1850_emma.txt; or a table with "
    "the columns year and text; or a corpus or vectors that you saved here. A million words a "
    "period is a good size. Uploads are forgotten when you leave the page."
)
_WIDTHS = [("two halves", 0), *((f"{n} years", n) for n in (5, 10, 20, 25, 50, 100))]


class OwnTexts:
    """`ready` is called with the vectors, their control and the corpus, as far as there are any."""

    def __init__(self, ready: Callable[[Any, Any, Any], None]) -> None:
        self.ready, self.files = ready, dict[str, bytes]()
        self.corpus: Corpus | None = None
        self.vectors: dict[bool, Embeddings] = {}  # the dated ones, and under True their control
        upload, start = (
            controls.upload("Upload texts or vectors", several=True),
            controls.button("Train"),
        )
        self.width = controls.menu("Periods", _WIDTHS, width=180)
        self.fewest = controls.menu("Uses that a word needs", [5, 10, 20, 50, 100], 20, 220)
        self.skip = controls.tick("Leave out undated texts")
        parts = {"width": self.width, "fewest": self.fewest, "skip": self.skip}
        links = {"skip": self._read, "width": self._forget, "fewest": self._forget}
        self.panel = Panel(parts, self._draw, links=links, buttons=[upload, start])
        upload.observe(lambda _: self.panel.refresh(partial(self._receive, upload)), "value")
        start.on_click(lambda _: self.panel.refresh(self._train))

    def _receive(self, upload: Any) -> None:
        self.files = controls.uploaded(upload)
        self._read()

    def _forget(self) -> None:
        if self.corpus:  # the vectors were trained with other settings
            self.vectors = {}

    def _read(self) -> None:
        self.corpus, self.vectors = None, {}
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, name) for name in self.files]
            for path in paths:
                path.write_bytes(self.files[path.name])
            try:
                self._open(paths)
            except HistsemError as error:  # the user knows nothing of that folder
                raise HistsemError(str(error).replace(str(Path(folder, "_"))[:-1], "")) from error

    def _open(self, paths: list[Path]) -> None:
        if all(path.suffix != ".histsem" for path in paths):
            undated = "skip" if self.skip.value else "error"
            stored = [read_corpus(paths, undated=undated)] if paths else []
        else:
            stored = list(map(load, paths))
        kinds: dict[str, Any] = {_kind(each): each for each in stored}
        if len(kinds) < len(stored) or ("control" in kinds and "vectors" not in kinds):
            raise HistsemError(
                "Upload one saved corpus, or one file of dated vectors with any control, or both."
            )
        self.corpus = kinds.pop("corpus", None)
        self.vectors = {kind == "control": emb for kind, emb in kinds.items()}
        self.ready(self.vectors.get(False), self.vectors.get(True), self.corpus)

    def _period(self, corpus: Corpus) -> Any:
        period = self.width.value or corpus.halves()
        if len(corpus.spans(period)) < 2:
            raise HistsemError(
                f"Change needs two periods, and all the texts fall in one. {corpus!r}."
            )
        return period

    def _train(self) -> None:
        if not self.corpus:
            raise HistsemError("Upload some texts first.")
        run = partial(train, self.corpus, self._period(self.corpus), min_count=self.fewest.value)
        self.vectors = {False: run(), True: run(control=True)}
        self.ready(self.vectors[False], self.vectors[True], self.corpus)

    def _draw(self, **_: Any) -> View:
        files: dict[str, Any] = {
            f"Save {'the control' if control else 'the vectors'}": partial(_stored, emb)
            for control, emb in self.vectors.items()
        }
        ranked = "The word tabs now show your vectors: start from Most changed."
        if self.corpus:
            table, documents = self.corpus.summary(self._period(self.corpus)), self.corpus.documents
            sources = (
                f"{source} ({n:,})" for source, n in documents["year_from"].value_counts().items()
            )
            note = f"{self.corpus!r}. The years come from: {listing(sources)}. "
            note += "Lines, Change in use and Senses now show your texts. "
            note += ranked if self.vectors else "For the other word tabs, press Train."
            files["Save the corpus"] = partial(_stored, self.corpus)
            files["Save the list of texts (CSV)"] = partial(as_csv, "texts", documents)
            chart = charts.series(_words_by_year(self.corpus), "Words in each year")
            return View(note, [chart], table, "", table.reset_index(), files=files)
        if self.vectors:
            table = self.vectors[False].summary()
            return View(
                f"{self.vectors[False]!r}. {ranked}",
                [],
                table,
                "",
                table.reset_index(),
                files=files,
            )
        return View(_WELCOME, [], None, "")


def _words_by_year(corpus: Corpus) -> pd.Series:
    return corpus.documents.groupby("year")["n_words"].sum().rename("words")


def _kind(data: Embeddings | Corpus) -> str:
    if isinstance(data, Corpus):
        return "corpus"
    return "control" if data.settings.get("control") else "vectors"


def _stored(data: Embeddings | Corpus) -> tuple[str, str, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        save(data, path := Path(folder, "stored"))
        name = f"{_kind(data)} {listing(getattr(data, 'periods', []))}"
        return name, ".histsem", path.read_bytes()
