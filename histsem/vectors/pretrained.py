"""Vectors for uses from a pretrained model such as BERT, by way of transformers."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from .._base.errors import HistsemError
from .._base.paths import cache_folder
from .._base.work import progress

BATCH = 32
Line = Sequence[str]  # what stands before, at and after a use


def encode(name: str, lines: list[list[str]]) -> np.ndarray:
    """A vector for each line. They are cached as they come, so an interrupted run carries on."""
    model = _model(name)
    keys = [sha256(model.fingerprint + "\0".join(line).encode()).digest() for line in lines]
    path = cache_folder() / "uses.sqlite"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)  # the vectors say something of the user's texts
        with closing(sqlite3.connect(path, timeout=60)) as cache:
            vectors = _through(cache, model, dict(zip(keys, lines)))
    except (OSError, sqlite3.Error) as error:
        raise HistsemError(
            f"Cannot use the cache {path}: {error}. Delete that file, or set HISTSEM_DATA to "
            "another folder."
        ) from error
    return np.array([np.frombuffer(vectors[key], np.float16) for key in keys], np.float32)


def _through(cache: sqlite3.Connection, model: "_Model", lines: dict[bytes, Any]) -> dict:
    cache.execute("CREATE TABLE IF NOT EXISTS uses (key BLOB PRIMARY KEY, vector BLOB)")
    asked = (cache.execute("SELECT key, vector FROM uses WHERE key = ?", [key]) for key in lines)
    vectors = dict(row for rows in asked for row in rows)
    sizes = {key: model.size(lines[key]) for key in lines.keys() - vectors.keys()}
    new = sorted(sizes, key=lambda key: (sizes[key], key))  # lines of one length need no padding
    for first in progress(range(0, len(new), BATCH), "Reading uses", unit=" batches"):
        keys = new[first : first + BATCH]
        made = model.vectors([lines[key] for key in keys]).astype(np.float16)
        rows = {key: vector.tobytes() for key, vector in zip(keys, made)}
        with cache:
            cache.executemany("INSERT OR REPLACE INTO uses VALUES (?, ?)", rows.items())
        vectors |= rows
    return vectors


@lru_cache(1)
def _model(name: str) -> "_Model":
    return _Model(name)


class _Model:
    """The mean of a use's word pieces over the upper middle layers: 7 to 10 of BERT's 12.

    A few dimensions of such models dwarf the rest. So each is standardised by how it varies on
    random words, which owes nothing to the other uses at hand.
    """

    def __init__(self, name: str) -> None:
        self.tokenizer, self.network, self.layers = _load(name)
        rng, decode = np.random.default_rng(0), self.tokenizer.decode
        pieces = rng.integers(len(self.tokenizer), size=(64, 30))
        states, spans = self._states([decode(row, skip_special_tokens=True) for row in pieces])
        probe = states[spans[..., 1] > spans[..., 0]]
        self.mean, self.spread = probe.mean(axis=0), probe.std(axis=0)
        # Other weights under the same name give other cache entries.
        self.fingerprint = sha256(self.mean.round(2).tobytes() + name.encode()).digest()

    def size(self, line: Line) -> int:
        return len(self.tokenizer.tokenize(" ".join(line)))

    def vectors(self, lines: list[Line]) -> np.ndarray:
        states, spans = self._states([" ".join(line) for line in lines])
        starts = np.array([[len(left) + 1] for left, _, _ in lines])
        stops = starts + [[len(word)] for _, word, _ in lines]
        own = (spans[..., 1] > starts) & (spans[..., 0] < stops)
        if not own.any(axis=1).all():
            unread = lines[own.any(axis=1).argmin()][1]
            raise HistsemError(f"The model cannot read the word {unread[:60]!r}.")
        means = np.einsum("lp,lpd->ld", own / own.sum(axis=1, keepdims=True), states)
        return (means - self.mean) / self.spread

    def _states(self, texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """For each text and word piece, its vector and its span of characters."""
        import torch

        options = {"padding": True, "truncation": True, "max_length": 512}
        batch = self.tokenizer(texts, return_offsets_mapping=True, return_tensors="pt", **options)
        spans = batch.pop("offset_mapping").numpy()
        with torch.inference_mode():
            output = self.network(**batch.to(self.network.device), output_hidden_states=True)
        return torch.stack(output.hidden_states[self.layers]).mean(0).cpu().numpy(), spans


def _load(name: str) -> tuple[Any, Any, slice]:
    try:
        import torch
        import transformers
    except ImportError:
        raise HistsemError(
            "model= needs torch and transformers. In histsem's folder, run "
            'pip install ".[models]"; or leave out model= to use the texts\' own counts.'
        ) from None

    source = str(Path(name).expanduser()) if Path(name).expanduser().is_dir() else name
    safely: dict[str, Any] = {"trust_remote_code": False}
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()  # it would list the weights that we do not need
    try:
        config = transformers.AutoConfig.from_pretrained(source, **safely)
        depth = config.num_hidden_layers
        config.num_hidden_layers = top = -(-5 * depth // 6)
        tokenizer = transformers.AutoTokenizer.from_pretrained(source, **safely)
        network = transformers.AutoModel.from_pretrained(
            source, config=config, dtype=torch.float32, **safely
        )
    except (OSError, ValueError) as error:
        raise HistsemError(
            f"Cannot load the model {name}. Check its name, and the network: it is downloaded "
            "once. With no network, give model= a folder that holds it, or leave out model= to "
            f"use the texts' own counts. ({str(error).splitlines()[0]})"
        ) from error
    finally:
        transformers.logging.set_verbosity(verbosity)
    if config.is_encoder_decoder or not tokenizer.is_fast or tokenizer.pad_token is None:
        raise HistsemError(f"{name} is not a text encoder such as BERT or XLM-RoBERTa.")
    device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
    return tokenizer, network.to(device).eval(), slice(depth // 2 + 1, top + 1)
