"""Word usage graphs (DWUG): a uses.csv for each word, with a sentence or two for each use."""

import os
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..._base.errors import HistsemError, check_type, listing
from ..._base.years import parse_year
from ...semantics.uses import WIDTH, Model, Uses, check_number, with_vectors
from ...text.building import corpus_of
from ...text.concordance import PARTS, quote
from ...text.document import Document
from ...text.query import Matches
from ...text.tokens import tokenize
from ..files import File, files_in, warn_of_encodings
from ..tables import rows as tables
from ..tables.records import lacks

_NEEDED = ("lemma", "date", "context", "indexes_target_token")


def read_uses(source: Any, model: Model = None, *, encoding: str | None = None) -> Uses:
    """Read DWUG's uses.csv, or all files of that name in a folder or archive.

    The result is that of `uses`, with the rows in the files' order. `target` is the file's lemma.
    Without a `model`, the vectors rest on these few sentences alone, and are rough.

    Examples
    --------
    >>> lines = [f"bank\\t{1850 + n}\\tby the bank of w{n % 20} w{n % 7}\\t7:11" for n in range(99)]
    >>> with open("uses.csv", "w") as file:
    ...     print("lemma\\tdate\\tcontext\\tindexes_target_token", *lines, sep="\\n", file=file)
    >>> hs.read_uses("uses.csv").table.loc[0, ["year", "left", "word"]].tolist()
    [np.int64(1850), 'by the', 'bank']
    """
    check_type(source, str | os.PathLike, "a uses.csv, or a folder or archive that holds some")
    files = files_in(source)
    named = [file for file in files if file.plain.stem.lower() == "uses"]
    if not named and len(files) != 1:
        seen = listing(file.name for file in files) or "none"
        raise HistsemError(f"{source} has no uses.csv. Files seen: {seen}.")
    rows: list[dict[str, Any]] = []
    for file in named or files:
        rows += _rows(file, encoding)
        check_number(len(rows), file.label)
    warn_of_encodings(named or files)
    table = pd.DataFrame(rows)

    # Each different context is a small document, for the words around a use and their counts.
    documents, contexts = pd.factorize(table.pop("context"))
    texts = (Document(str(number), 0, text) for number, text in enumerate(contexts))
    corpus = corpus_of(texts, tokenize if model else None)
    sizes = corpus.documents["n_words"].to_numpy()[documents]
    starts, stops = np.array(table.pop("tokens").tolist()).T.clip(max=sizes)
    return with_vectors(table, corpus, Matches("", documents, starts, stops), model)


def _rows(file: File, encoding: str | None) -> Iterator[dict[str, Any]]:
    for line, row in tables.records_of(file, ["context"], encoding):
        row = {heading.replace(" ", "_"): cell for heading, cell in row.items()}
        owner = f"{file.label}, line {line}"
        for column in (name for name in _NEEDED if name not in row):
            raise HistsemError(lacks(file.label, column, row))
        context = str(row["context"])
        start, stop = _span(context, str(row["indexes_target_token"]), owner)
        name = str(row.get("identifier") or f"{file.name}:{line}")
        # The target may be part of a word, which then counts as a whole.
        first = len(tokenize(context[: start + 1])) - context[start].isalpha()
        yield {
            "year": parse_year(row["date"], owner),
            "id": re.sub(r"-\d+-\d+$", "", name),  # less the numbers of its sentence and word
            **dict(zip(PARTS, quote(context, start, stop, WIDTH))),
            "target": str(row["lemma"]),
            "identifier": name,
            **{key: str(row[key]) for key in ("lemma", "pos", "grouping") if key in row},
            "context": context,
            "tokens": (max(first, 0), max(first, len(tokenize(context[:stop])))),
        }


def _span(context: str, indexes: str, owner: str) -> tuple[int, int]:
    """Where the target stands.

    DWUG counts any quotation mark and spaces at the start of the cell, which a table's reader
    takes off. So the span moves back to the nearest place at which it is a whole word.
    """
    given = re.fullmatch(r"(\d+) ?: ?(\d+)", indexes)
    start, stop = map(int, given.groups()) if given else (0, 0)
    edges = {edge for word in re.finditer(r"\w+", context) for edge in word.span()}
    for a, b in ((start - back, stop - back) for back in range(4)):
        if a < b and {a, b} <= edges and (context[a] + context[b - 1]).isalnum():
            return a, b
    if not context[start:stop].strip() or stop > len(context):
        raise HistsemError(
            f"{owner}: indexes_target_token is {indexes!r}, which is no place in the context. "
            "It should read like 12:16; a spreadsheet may have made it a time of day."
        )
    return start, stop
