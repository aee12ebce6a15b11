"""`read_corpus`: find the documents in whatever the user has, and date each one."""

import dataclasses
import io
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import pandas as pd

from ..._base.cures import cure
from ..._base.errors import HistsemError, check_type, listing, warn
from ..._base.work import without_collection
from ...text.building import corpus_of
from ...text.corpus import Corpus
from ...text.document import Document
from ..encodings import PROSE, XML
from ..files import File, bounded, files_in, naming, pieces, warn_of_encodings
from ..tables import records
from ..tables import rows as tables
from ..tables.lexicon import read_lexicon
from . import conllu, tagged
from .dating import Dater
from .draft import Draft, lacks_lemmas
from .plain import read_plain, split_gutenberg, without_markup
from .tei import read_tei

_PAPERWORK = re.compile(r"read_?me.*|(licen[cs]e|copying|changelog|citation)(\..*)?", re.IGNORECASE)
_XML = (".xml", ".tei")
_PLAIN = (".txt", ".text", ".md", "")


def read_corpus(
    source: Any,
    *,
    metadata: Any = None,
    undated: str = "error",
    pos: Any = None,
    lemmas: bool = False,
    tokenizer: Callable[[str], Iterable[str]] | None = None,
    text: str = "text",
    year: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Corpus:
    """Read dated documents. They stream to a temporary file, so any number will fit.

    Parameters
    ----------
    source
        A DataFrame with `year` and `text`; or a file, folder or archive, or a list of them.
        Files may be plain text, CSV, Excel, Parquet, JSON Lines, CoNLL-U, TEI, or have a tagged
        word on each line, compressed or not.
    metadata
        A table, or its file, with a `file` and a `year` for each document that does not date
        itself. A file named metadata.csv or metadata.xlsx among the documents is used by itself.
    undated
        "skip" leaves out the documents that have no clear year, and names them.
    pos
        Parts of speech: "english", "french", "german", a {word: tag} mapping or a table.
        Words that it lacks keep the corpus's own tags.
    lemmas
        In tagged corpora, count lemmas in place of word forms. A query can ask for a {lemma}
        either way.
    tokenizer
        A function from a text to its words, in place of `tokenize`.
    text, year
        Column names, where a table uses others.
    encoding, sheet
        For files whose encoding is guessed wrongly; for a workbook of several sheets.

    Examples
    --------
    >>> texts = pd.DataFrame({"year": ["1850s", "1991-05-01"], "text": ["A gay day.", "Hi"]})
    >>> hs.read_corpus(texts)
    Corpus: 2 documents, 4 words, 1850-1991
    """
    lexicon = None if pos is None else read_lexicon(pos)
    is_frame = isinstance(source, pd.DataFrame)
    dater = Dater([] if is_frame else _files(source), metadata, year, encoding, undated)
    reader = _Reader(dater, text.strip().lower(), year, lemmas, encoding, sheet)
    corpus = corpus_of(reader.frame(source) if is_frame else reader.files(), tokenizer)
    if lexicon is None:
        return corpus
    return dataclasses.replace(corpus, pos=lexicon.combine_first(corpus.pos))


def _files(source: Any) -> list[File]:
    wanted = "a table of texts, a file or folder, or a list of them"
    check_type(source, os.PathLike | Iterable, wanted)
    files = []
    for path in [source] if isinstance(source, str | os.PathLike) else source:
        check_type(path, str | os.PathLike, wanted)
        files += files_in(path)
    return files


class _NoDocuments(HistsemError):
    """A file that is no part of the corpus. The message is the reason."""


def _is_tei(head: str) -> bool:
    return bool(re.search(r"<(\w+:)?(TEI|teiCorpus)\b", head))


def _from_tei(xml: Iterable[str]) -> list[Draft]:
    with without_collection():
        drafts = list(read_tei(xml))
    if not drafts:
        raise _NoDocuments("XML, but not TEI with a <text> element")
    return drafts


@dataclasses.dataclass
class _Reader:
    dater: Dater
    text: str
    year: str | None
    lemmas: bool
    encoding: str | None
    sheet: str | None

    def frame(self, frame: pd.DataFrame) -> Iterator[Document]:
        rows = records.rows_of_frame(frame)
        for label, row, dates in records.with_year_column(rows, self.text, self.year, "The table"):
            yield from self.row(row, dates, f"Row {label} of the table", str(label), "")
        self.dater.finish()

    def files(self) -> Iterator[Document]:
        files, left_out = self.dater.documents, defaultdict(list)
        # Files of one name from different folders need different ids.
        ambiguous = len({file.name for file in files}) < len(files)
        for file in files:
            try:
                yield from self.file(file, f"{file.within}/{file.name}" if ambiguous else file.name)
            except tables.MissingColumn:
                if len(files) == 1:
                    raise
                left_out[f"no column named {self.text}"].append(file.name)
            except _NoDocuments as reason:
                left_out[str(reason)].append(file.label if len(files) == 1 else file.name)
        reasons = "; ".join(f"{listing(names)} ({why})" for why, names in left_out.items())
        if sum(map(len, left_out.values())) == len(files):
            raise HistsemError(f"No documents were found. Files seen: {reasons or 'none'}.")
        self.dater.finish()
        if left_out:
            warn(f"Left out: {reasons}.")
        warn_of_encodings(self.dater.files)

    def file(self, file: File, name: str) -> Iterator[Document]:
        if len(self.dater.documents) > 1 and _PAPERWORK.fullmatch(file.plain.name):
            raise _NoDocuments("about the corpus, not part of it")
        content = file.text(tables.MAX_DOCUMENT, self.encoding) if file.suffix in _PLAIN else ""
        is_table = records.looks_like_table(content[:5000], self.text, self.year)
        if is_table or file.suffix in records.SUFFIXES:
            rows = records.rows_of_file(file, self.text, self.encoding, self.sheet)
            dated = records.with_year_column(rows, self.text, self.year, file.label)
            for number, row, dates in dated:
                if isinstance(row.get(self.text), str):
                    row[self.text] = without_markup(row[self.text])
                owner = f"{file.label}, line {number}"
                yield from self.row(row, dates, owner, f"{name}:{number}", file.encoding)
            return
        for draft in self.drafts(file, content):
            date = self.dater.find(
                file, draft.id, draft.written, edition=draft.edition, serial=draft.serial
            )
            if self.lemmas and draft.text.strip():
                raise lacks_lemmas(file.label)
            if date:
                text, tokens = draft.content(self.lemmas)
                yield Document(
                    f"{name}#{draft.id}" if draft.id else name,
                    date.year,
                    text,
                    {k: v for k, v in draft.details.items() if k != "year"} | {**date.details},
                    tokens,
                    {"year_from": date.source, "encoding": file.encoding},
                )

    def drafts(self, file: File, content: str) -> Iterator[Draft]:
        """The documents in a file that is not a table. `content` is that of a .txt file."""
        if file.suffix in (*conllu.SUFFIXES, *tagged.SUFFIXES):
            vertical = partial(tagged.read_vertical, lemmas=self.lemmas)
            read = conllu.read_conllu if file.suffix in conllu.SUFFIXES else vertical
            with file.lines(self.encoding, among=PROSE) as stream:
                lines = bounded(stream, tables.MAX_DOCUMENT, file.label)
                yield from read(lines, file.label)
            return
        if file.suffix in _XML:
            with file.lines(self.encoding, among=XML) as stream:
                content = stream.read(5000)
                if _is_tei(content):  # which is parsed as it is read
                    yield from _from_tei(
                        chain([content.lstrip()], pieces(stream, tables.MAX_DOCUMENT, file.label))
                    )
                    return
            content = file.text(tables.MAX_DOCUMENT, self.encoding, among=XML)
        elif file.suffix not in _PLAIN:
            raise _NoDocuments("not in a format that histsem reads. Save it as .txt")
        head = content[:5000]
        if 5 * head.count("\0") > len(head):
            remedy = cure("encoding", "utf-16-le")
            raise HistsemError(f"{file.label} is not plain text. If it is UTF-16, {remedy}.")
        if conllu.looks_like_conllu(head):
            yield from conllu.read_conllu(io.StringIO(content), file.label)
        elif not _is_tei(head) and tagged.looks_vertical(head):
            yield from tagged.read_vertical(io.StringIO(content), file.label, self.lemmas)
        elif file.suffix in _XML or "<teiHeader" in head:
            with naming(file.label):
                yield from _from_tei([content.lstrip()])
        elif tagged.looks_suffixed(head) and not self.lemmas:
            yield tagged.read_suffixed(content)
        else:
            yield read_plain(content, file.plain.stem)

    def row(
        self, row: dict[str, Any], dates: str | None, owner: str, name: str, encoding: str
    ) -> Iterator[Document]:
        if self.text not in row:
            raise HistsemError(records.lacks(owner, self.text, row))
        if not dates and not self.dater.metadata:
            raise HistsemError(records.lacks(owner, self.year or "year", row))
        content, name = row.pop(self.text), str(row.pop("id", name))
        if not isinstance(content, str):
            raise HistsemError(f"{owner} has no text: it holds {content!r:.60}.")
        if len(content) > tables.MAX_DOCUMENT:
            raise HistsemError(f"{owner} is over the limit of {tables.MAX_DOCUMENT / 1e6:,.0f} MB.")
        if self.lemmas:
            raise lacks_lemmas(owner)
        written = "" if dates and row[dates] is None else row.get(dates or "")
        if date := self.dater.find(None, name, written, label=owner):
            if dates == "year":
                del row[dates]
            evidence = {"year_from": date.source, "encoding": encoding}
            text = split_gutenberg(content)[1]
            yield Document(name, date.year, text, {**row, **date.details}, evidence=evidence)
