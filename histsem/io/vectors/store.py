"""histsem's own file of embeddings: a zip of JSON and .npy members, described in docs/data.md."""

import zipfile
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..._base.work import progress
from ...vectors.embeddings import Embeddings, Space
from ..files import File, naming
from ..members import MANIFEST, get_json, put_json
from .npy import read_matrix

FORMAT, VERSION = "histsem-embeddings", 1


def write_embeddings(emb: Embeddings, archive: zipfile.ZipFile, bits: int) -> None:
    settings = emb.settings | ({"chain": emb.chain} if emb.chain else {})
    about = {"periods": emb.periods, "aligned": emb.aligned, "settings": settings}
    put_json(archive, MANIFEST, {"format": FORMAT, "version": VERSION, **about})
    for period in progress(emb.periods, "Saving"):
        table, vectors = emb.vocabulary(period).reset_index(), emb.vectors(period)
        columns = {name: table[name].to_numpy(object, na_value=None).tolist() for name in table}
        put_json(archive, f"{period}/vocabulary.json", columns)
        entry = zipfile.ZipInfo(f"{period}/vectors.npy")
        if bits == 8:
            peaks = abs(vectors).max(axis=1, keepdims=True)
            vectors = np.rint(vectors / peaks * 127).astype(np.int8)
            entry.compress_type = zipfile.ZIP_DEFLATED
        with archive.open(entry, "w", force_zip64=True) as member:
            np.save(member, vectors, allow_pickle=False)


def read_embeddings(about: dict[str, Any], files: dict[str, File]) -> Embeddings:
    """Each period is unpacked when it is first used."""
    spaces = {
        period: Space(
            partial(_vocabulary, files[f"{period}/vocabulary.json"]),
            partial(_vectors, files[f"{period}/vectors.npy"]),
        )
        for period in about["periods"]
    }
    chain = about["settings"].pop("chain", ())
    return Embeddings(spaces, aligned=about["aligned"], settings=about["settings"], chain=chain)


def _vocabulary(file: File) -> pd.DataFrame:
    with naming(file.label):
        columns = get_json(file)
        index = pd.Index(columns.pop("word"), dtype=object, name="word")
        kinds = {"pos": object, "frequency": float}
        series = {k: pd.Series(v, index, kinds.get(k)) for k, v in columns.items()}
        return pd.DataFrame(series, index=index)


def _vectors(file: File) -> np.ndarray:
    stored = read_matrix(file)
    if stored.dtype != np.int8:
        return stored
    vectors = stored.astype(np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
