"""A corpus in histsem's own file: its tables as JSON, and its documents end to end."""

import zipfile
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..._base.work import progress
from ...text.corpus import Corpus, word_index
from ...text.spool import Spool
from ..files import File
from ..members import MANIFEST, get_json, put_json

FORMAT, VERSION = "histsem-corpus", 1
_STREAMS = ("tokens.bin", "lemmas.bin", "texts.txt")


def write_corpus(corpus: Corpus, archive: zipfile.ZipFile) -> None:
    stores = dict(zip(_STREAMS, (corpus.token_store, corpus.lemma_store, corpus.text_store)))
    about = {"format": FORMAT, "version": VERSION, "own_tokenizer": corpus.own_tokenizer}
    put_json(archive, MANIFEST, about)
    columns = [
        {"name": name, "type": str(column.dtype), "values": column.tolist()}
        for name, column in corpus.documents.items()
    ]
    sizes = {name: store.sizes for name, store in stores.items()}
    facts = {"ready_split": corpus.ready_split, "checksums": corpus.checksums}
    put_json(archive, "documents.json", {"columns": columns, "sizes": sizes, **facts})
    words = {"words": corpus.words.tolist(), "lemmas": corpus.lemmas.tolist()}
    put_json(archive, "words.json", words | {"pos": list(corpus.pos.items())})
    for name, store in stores.items():
        with archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as member:
            for row in progress(range(len(corpus)), "Saving", unit=" documents"):
                member.write(store[row])


def read_stored(about: dict[str, Any], files: dict[str, File]) -> Corpus:
    documents, known = get_json(files["documents.json"]), get_json(files["words.json"])
    # "str" is left to pandas, since it turns a missing value into "nan" before version 3.
    table = pd.DataFrame(
        {
            c["name"]: pd.Series(c["values"], dtype=None if c["type"] == "str" else c["type"])
            for c in documents["columns"]
        }
    )
    tokens, lemmas, texts = (Spool(_parts(files[n], documents["sizes"][n])) for n in _STREAMS)
    if (tokens.sizes != 4 * table["n_words"].to_numpy()).any():
        raise EOFError("its documents and words do not agree")
    tags = dict(known["pos"])
    pos = pd.Series(list(tags.values()), word_index(tags), object, "pos")
    facts = np.array(documents["ready_split"], bool), np.array(documents["checksums"])
    words = word_index(known["words"]), word_index(known["lemmas"])
    return Corpus(table, *words, pos, tokens, lemmas, texts, *facts, about["own_tokenizer"])


def _parts(file: File, sizes: list[int]) -> Iterator[bytes]:
    with file.open() as stream:
        yield from map(stream.read, progress(sizes, "Loading", unit=" documents"))
