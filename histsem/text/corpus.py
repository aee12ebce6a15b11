"""Dated documents, their words and their counts."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .._base.errors import HistsemError, check_type
from .._base.value import Value
from .._base.years import Spans, period_spans
from .spool import Spool
from .subsets import rows_where
from .tokens import fold, unknown_word

THIN_WORDS = 200_000
THIN_DOCUMENTS = 5
_BATCH_WORDS = 1_000_000


@dataclass(frozen=True, eq=False)
class Corpus(Value):
    """Dated documents, split into words. Make one with `read_corpus`.

    Attributes
    ----------
    documents
        A row per document: id, year, n_words, any details that came with it, and the source of
        its year and its file's encoding, as year_from and encoding.
    words
        Every different word. `tokens` gives positions in this index.
    pos
        The part of speech of each word for which one is known.
    lemmas, has_lemmas
        Every different lemma of the tagged documents, and which documents those are.
    checksums
        A number for each document's text, which orders the documents of one year.
    """

    documents: pd.DataFrame
    words: pd.Index
    lemmas: pd.Index
    pos: pd.Series
    token_store: Spool
    lemma_store: Spool
    text_store: Spool
    ready_split: np.ndarray
    checksums: np.ndarray
    own_tokenizer: bool = False

    def __len__(self) -> int:
        return len(self.checksums)

    def __repr__(self) -> str:
        years, size = self.documents["year"], self.documents["n_words"].sum()
        return f"Corpus: {len(self):,} documents, {size:,} words, {years.min()}-{years.max()}"

    def tokens(self, document: int) -> np.ndarray:
        """The words of the document in that row, as positions in `words`."""
        return np.frombuffer(self.token_store[document], np.int32)

    def batches(self, rows: np.ndarray) -> list[np.ndarray]:
        """The rows in runs of about a million words, which can be `joined` one at a time."""
        runs = np.cumsum(self.documents["n_words"].to_numpy()[rows]) // _BATCH_WORDS
        return np.split(rows, np.flatnonzero(np.diff(runs)) + 1)

    def joined(self, rows: np.ndarray, lemmas: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """The tokens or lemmas of some documents end to end, and the edges of each in that.

        A document without lemmas has -1 for each.
        """
        store = self.lemma_store if lemmas else self.token_store
        sizes = self.token_store.sizes[rows]
        parts = (store[row] or b"\xff" * size for row, size in zip(rows.tolist(), sizes.tolist()))
        return np.frombuffer(b"".join(parts), np.int32), np.r_[0, np.cumsum(sizes // 4)]

    @property
    def has_lemmas(self) -> np.ndarray:
        return (self.lemma_store.sizes == self.token_store.sizes) & (len(self.lemmas) > 0)

    @property
    def details(self) -> pd.DataFrame:
        """`documents` without what histsem noted while reading: id, year and your own columns."""
        table = self.documents
        ours = (f"histsem_{n}" if f"histsem_{n}" in table else n for n in ("year_from", "encoding"))
        return table.drop(columns=["n_words", *ours], errors="ignore")

    def where(self, /, **details: Any) -> "Corpus":
        """The documents with these details, in any letter case. A list gives alternatives.

        For `year`, a pair such as (1850, 1899) is a span.

        Examples
        --------
        >>> hs.datasets.state_of_the_union().where(genre="written", year=(1790, 1899))
        Corpus: 99 documents, ... words, 1801-1899
        """
        rows = rows_where(self.documents, details)
        words, tokens = _renumbered(self.words, self.token_store, rows)
        lemmas, lemma_store = _renumbered(self.lemmas, self.lemma_store, rows)
        texts = Spool(self.text_store[row] for row in rows)
        facts = self.ready_split[rows], self.checksums[rows], self.own_tokenizer
        table = self.documents.iloc[rows].reset_index(drop=True)
        return Corpus(table, words, lemmas, self.pos, tokens, lemma_store, texts, *facts)

    def text(self, document: int) -> str:
        """The running text of the document in that row."""
        return self.text_store[document].decode()

    def spelling(self, word: str) -> str:
        """The word as this corpus spells it, or an error with close spellings."""
        for candidate in (word, fold(word)):
            if candidate in self.words:
                return candidate
        raise unknown_word(word, "the corpus", self.words)

    def spans(self, period: Any) -> Spans:
        """The first and last year of each period."""
        return period_spans(period, self.documents["year"].to_numpy())

    def halves(self) -> Spans:
        """Two periods with as nearly the same amount of text as can be, for any `period=`."""
        sizes = self.documents.groupby("year")["n_words"].sum()
        if len(sizes) < 2:
            raise HistsemError(
                f"Change needs two periods, and all the texts fall in one. {self!r}."
            )
        before = sizes.cumsum().to_numpy()[:-1]
        middle = 1 + np.argmin(abs(before - sizes.sum() / 2))
        first, second, last = sizes.index[[0, middle, -1]].tolist()
        return {first: (first, second - 1), second: (second, last)}

    @property
    def order(self) -> np.ndarray:
        """The document rows by date, in an order that does not depend on how they were listed."""
        years, sizes = self.documents[["year", "n_words"]].to_numpy().T
        return np.lexsort([sizes, self.checksums, years])

    def members(self, period: Any) -> dict[int, np.ndarray]:
        """The document rows of each period, in `order`."""
        order = self.order
        years = self.documents["year"].to_numpy()[order]
        return {
            label: order[(years >= first) & (years <= last)]
            for label, (first, last) in self.spans(period).items()
        }

    def summary(self, period: Any = 10) -> pd.DataFrame:
        """Documents and words in each period, with a note on those too thin to trust."""
        years, sizes = self.documents[["year", "n_words"]].to_numpy().T
        spans, rows = self.spans(period), []
        for label, members in self.members(period).items():
            total, note = int(sizes[members].sum()), ""
            if total < THIN_WORDS:
                note = f"too thin: under {THIN_WORDS:,} words"
            elif len(members) < THIN_DOCUMENTS:
                note = f"too thin: under {THIN_DOCUMENTS} documents"
            first, last = years[members[[0, -1]]] if len(members) else spans[label]
            rows.append((label, first, last, len(members), total, note))
        columns = ["period", "start", "end", "n_documents", "n_words", "note"]
        return pd.DataFrame(rows, columns=columns).set_index("period")


def word_index(words: Iterable[str]) -> pd.Index:
    return pd.Index(list(words), dtype=object, name="word")


def _renumbered(known: pd.Index, store: Spool, rows: np.ndarray) -> tuple[pd.Index, Spool]:
    """The words that some documents use, and those documents as places among them."""
    used = np.zeros(len(known), bool)
    for row in rows:
        used[np.frombuffer(store[row], np.int32)] = True
    places = np.cumsum(used, dtype=np.int32) - 1
    return known[used], Spool(places[np.frombuffer(store[row], np.int32)].tobytes() for row in rows)


def check_corpus(value: object) -> None:
    check_type(value, Corpus, "a corpus: call hs.read_corpus on your texts first")
