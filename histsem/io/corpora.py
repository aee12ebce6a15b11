"""`read_corpus`: find the documents in whatever the user has, and date each one."""

import dataclasses
import json
import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any

import pandas as pd

from ..corpus import Corpus, Document, join_forms
from ..errors import HistsemError, HistsemWarning, listing
from ..years import parse_year
from . import tables
from .dating import Dater
from .files import File, files_in
from .lexicon import read_lexicon
from .tagged import Tagged, looks_tagged, read_conllu, read_wlp
from .tei import read_tei

_PAPERWORK = re.compile(r"(read_?me|licen[cs]e|copying|changelog|citation)(\..*)?", re.IGNORECASE)


def read_corpus(
    source: Any,
    *,
    metadata: Any = None,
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
        Files may be plain text, CSV, Excel, Parquet, JSON Lines, CoNLL-U, COHA's word/lemma/tag
        or TEI, compressed or not.
    metadata
        A table, or its file, with a `file` and a `year` for each document. A file named
        metadata.csv or metadata.xlsx among the documents is used by itself.
    pos
        Parts of speech: "english", "french", "german", a {word: tag} mapping or a table.
        Words that it lacks keep the corpus's own tags.
    lemmas
        In tagged corpora, count lemmas in place of word forms.
    tokenizer
        A function from a text to its words, in place of `tokenize`.
    text, year
        Column names, where a table uses others.
    encoding, sheet
        For text that is not UTF-8, UTF-16 or Western Windows; for a workbook of several sheets.

    Examples
    --------
    >>> texts = pd.DataFrame({"year": ["1850s", "1991-05-01"], "text": ["A gay day.", "Hi"]})
    >>> hs.read_corpus(texts)
    Corpus: 2 documents, 4 words, 1850-1991
    """
    lexicon = None if pos is None else read_lexicon(pos)
    reader = _Reader(text.lower(), year, lemmas, encoding, sheet)
    if isinstance(source, pd.DataFrame):
        frame = source.reset_index(drop=not any(source.index.names) or source.index.name in source)
        records = zip(source.index, frame.to_dict("records"))
        documents = (reader.record(r, f"Row {i} of the table", str(i)) for i, r in records)
        corpus = Corpus.from_documents(documents, tokenizer)
    else:
        paths = [source] if isinstance(source, str | os.PathLike) else list(source)
        files = [file for path in paths for file in files_in(path)]
        corpus = Corpus.from_documents(reader.files(files, metadata), tokenizer)
    if lemmas and not corpus.ready_split.all():
        raise HistsemError(
            "lemmas=True needs tagged files: CoNLL-U, word/lemma/tag, or TEI with <w>."
        )
    if lexicon is None:
        return corpus
    return dataclasses.replace(corpus, pos=lexicon.combine_first(corpus.pos))


@dataclasses.dataclass
class _Reader:
    text: str
    year: str | None
    lemmas: bool
    encoding: str | None
    sheet: str | None

    def files(self, files: list[File], metadata: Any) -> Iterator[Document]:
        dater = Dater(files, metadata, self.year, self.encoding)
        skipped, found = [], False
        for file in dater.documents:
            try:
                if len(files) > 1 and _PAPERWORK.fullmatch(PurePosixPath(file.name).name):
                    raise _NotText(file.label)
                for document in self.file(file, dater):
                    found = True
                    yield document
            except (_NotText, tables.MissingColumn):
                if len(files) == 1:
                    raise
                skipped.append(file.name)
        if not found:
            raise HistsemError(
                f"No documents were found. Files seen: {listing(f.label for f in files) or 'none'}."
            )
        notes = {"Not read, as they are not text or have no text column": skipped}
        notes["In the metadata, but no such file"] = dater.unused()
        for note, names in notes.items():
            if names:
                warnings.warn(f"{note}: {listing(names)}.", HistsemWarning, stacklevel=2)

    def file(self, file: File, dater: Dater) -> Iterator[Document]:
        parts: Iterable[tuple[str, Tagged]]
        if file.suffix in (
            *tables.SUFFIXES,
            ".xls",
            ".ods",
            ".jsonl",
            ".ndjson",
            ".json",
            ".parquet",
        ):
            for number, record in self.records(file):
                yield self.record(record, f"{file.label}, line {number}", f"{file.name}:{number}")
            return
        if file.suffix in (".conllu", ".conll"):
            parts = (("", doc) for doc in read_conllu(file, self.lemmas, self.encoding))
        elif file.suffix in (".xml", ".tei"):
            parts = read_tei(file, self.lemmas)
        elif file.suffix in (".txt", ".text", ".md", ".wlp", ""):
            content = file.text(tables.MAX_DOCUMENT, self.encoding)
            if file.suffix == ".wlp" or looks_tagged(content):
                parts = (("", doc) for doc in read_wlp(content, file.label, self.lemmas))
            elif "\0" in content[:1000]:
                raise HistsemError(
                    f"{file.label} is not plain text. If it is UTF-16, name its encoding=."
                )
            else:
                parts = [(content, Tagged())]
        else:
            raise _NotText(
                f"{file.label} is not in a format that read_corpus knows. Save it as .txt."
            )
        for content, doc in parts:
            name = f"{file.name}#{doc.details['id']}" if "id" in doc.details else file.name
            date, details = dater.date(file, doc.details)
            if doc.words:
                yield Document(name, date, join_forms(doc.forms), details, doc.words, doc.tags)
            else:
                yield Document(name, date, content, details)

    def records(self, file: File) -> Iterator[tuple[int, Any]]:
        if file.suffix == ".parquet":
            from pyarrow.parquet import ParquetFile

            with file.open() as stream:
                batches = ParquetFile(stream, buffer_size=2**20).iter_batches(batch_size=32)
                yield from enumerate((row for batch in batches for row in batch.to_pylist()), 1)
        elif file.suffix in (".jsonl", ".ndjson", ".json"):
            with file.lines(self.encoding) as lines:
                if lines.read(100).lstrip().startswith("["):  # one JSON array, not JSON Lines
                    yield from enumerate(
                        json.loads(file.text(tables.MAX_DOCUMENT, self.encoding)), 1
                    )
                    return
                lines.seek(0)
                for number, line in enumerate(lines, 1):
                    try:
                        if line.strip():
                            yield number, json.loads(line)
                    except json.JSONDecodeError as error:
                        raise HistsemError(
                            f"{file.label}, line {number}: expected one JSON object on each "
                            f"line ({error.msg})."
                        ) from error
        else:
            yield from tables.records_of(file, [self.text], self.encoding, self.sheet)

    def record(self, record: Any, owner: str, name: str) -> Document:
        if not isinstance(record, Mapping):
            raise HistsemError(f"{owner}: expected one JSON object on each line.")
        fields = {str(key).strip().lower(): value for key, value in record.items()}
        dates = [key for key in tables.year_names(self.year) if key in fields]
        for needed, present in ((self.text, self.text in fields), (self.year or "year", dates)):
            if not present:
                raise HistsemError(f"{owner} has no {needed!r} column. It has: {listing(fields)}.")
        content = fields.pop(self.text)
        if not isinstance(content, str):
            raise HistsemError(f"{owner} has no text: it holds {content!r}.")
        date = parse_year(fields.pop(dates[0]), owner)
        return Document(str(fields.pop("id", name)), date, content, fields)


class _NotText(HistsemError):
    """A file that holds no documents."""
