"""From a stream of documents to a corpus."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from hashlib import sha256
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd

from .._base.cures import cure
from .._base.errors import HistsemError, listing, warn
from .._base.work import progress, threaded
from .corpus import Corpus, word_index
from .document import Document, Tagged
from .hyphens import join_broken_words
from .spool import Spool
from .tags import majority_tags
from .tokens import Chunks, Numbering, lacks_spaces, split_chunks

_BATCH_CHARACTERS = 2_000_000
_UNTAGGED = Tagged(np.zeros(0, int), [], [], [])


def corpus_of(
    documents: Iterable[Document], tokenizer: Callable[[str], Iterable[str]] | None = None
) -> Corpus:
    """Read through the documents once, holding only a few of them at a time."""
    numbering, lemma_numbering = Numbering(), Numbering()
    tokens, lemmas, texts = Spool(), Spool(), Spool()
    rows, details, ready_split, checksums, unspaced = [], [], [], [], []
    tagged: Counter[tuple[str, str]] = Counter()

    def prepare(batch: list[Document]) -> tuple[list[Document], list[bytes], Chunks]:
        split = [tokenizer or doc.tagged for doc in batch]
        whole = (d.text if done else join_broken_words(d.text) for done, d in zip(split, batch))
        encoded = [text.encode(errors="replace") for text in whole]
        raw = [b"" if done else text for done, text in zip(split, encoded)]
        return batch, encoded, split_chunks(raw)

    stream = progress(documents, "Reading", unit=" documents")
    for batch, encoded, chunks in threaded(prepare, _batches(stream)):
        for doc, text, numbers in zip(batch, encoded, numbering.of_chunks(chunks)):
            kinds, words, own_lemmas, tags = doc.tagged or _UNTAGGED
            own = lemma_numbering.of_words(own_lemmas)
            lemmas.append(own[kinds].tobytes() if own_lemmas else b"")
            if doc.tagged:
                numbers = numbering.of_words(words)[kinds]
                for word, tag, n in zip(words, tags, np.bincount(kinds).tolist()):
                    tagged[word, tag] += n
            elif tokenizer:
                numbers = numbering.of_words(_own_words(doc, tokenizer))
            elif lacks_spaces(doc.text):
                unspaced.append(doc.id)
            checksums.append(crc32(text))
            tokens.append(numbers.tobytes())
            texts.append(text)
            ready_split.append(doc.tagged is not None)
            row = {"id": doc.id, "year": doc.year, "n_words": len(numbers), **doc.evidence}
            rows.append(row)
            details.append(doc.details)
    if not numbering.numbers:
        raise HistsemError(f"The corpus holds no words ({len(rows)} documents were read).")
    _check_spaces(unspaced, len(rows))
    counts = [(word, tag, n) for (word, tag), n in tagged.items() if tag]
    pos = majority_tags(pd.DataFrame(counts, columns=["word", "pos", "count"]))
    known = word_index(numbering.numbers), word_index(lemma_numbering.numbers)
    stores, facts = (tokens, lemmas, texts), (np.array(ready_split), np.array(checksums))
    corpus = Corpus(_table(rows, details), *known, pos, *stores, *facts, tokenizer is not None)
    _name_duplicates(corpus)
    return corpus


def _table(rows: list[dict[str, Any]], details: list[Mapping[str, Any]]) -> pd.DataFrame:
    """The documents' table. Where the user has a column named as one of ours, both stay."""
    ours, theirs = pd.DataFrame(rows), pd.DataFrame(details, range(len(rows)))
    needed, evidence = ours.iloc[:, :3], ours.iloc[:, 3:]
    theirs = theirs.rename(columns={name: f"own_{name}" for name in needed})
    evidence = evidence.rename(columns={name: f"histsem_{name}" for name in theirs})
    return pd.concat([needed, theirs, evidence], axis=1)


def _check_spaces(unspaced: list[str], total: int) -> None:
    message = (
        f"No spaces divide the words of {listing(unspaced)}, so whole phrases would count as "
        f"words. {cure('tokenizer')}."
    )
    if 2 * len(unspaced) >= total:
        raise HistsemError(message)
    if unspaced:
        warn(message)


def _name_duplicates(corpus: Corpus) -> None:
    documents, copies = corpus.documents, defaultdict(list)
    suspects = pd.Series(corpus.checksums).duplicated(keep=False) & (documents["n_words"] > 0)
    for row, name in documents["id"][suspects].items():
        copies[sha256(corpus.text_store[row]).digest()].append(name)
    if groups := [" = ".join(names[:4]) for names in copies.values() if len(names) > 1]:
        extra = sum(len(names) - 1 for names in copies.values())
        warn(f"Exact copies of another document ({extra:,}), which count again: {listing(groups)}.")


def _own_words(doc: Document, tokenizer: Callable[[str], Iterable[str]]) -> Iterator[str]:
    words = tokenizer(doc.text)
    if isinstance(words, str):
        raise HistsemError("The tokenizer must return a list of words, not one string.")
    return map(str, words)


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch, size = [], 0
    for doc in documents:
        batch.append(doc)
        size += len(doc.text) + 100
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
