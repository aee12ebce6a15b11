import datetime
import errno
import io
import json
import os
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
from support import ROOT, random_arrays, refused
from texts import conllu, contents, write

import histsem as hs
from histsem._base.paths import BUNDLED
from histsem.io import store
from histsem.io.vectors import store as vector_store


def test_round_trip_is_exact_and_lazy(monkeypatch):
    emb = hs.datasets.embeddings().select([1840, 1850, 1910])
    hs.save(emb, "a.histsem")
    read, real = [], vector_store.read_matrix
    monkeypatch.setattr(
        vector_store, "read_matrix", lambda file: read.append(file.name) or real(file)
    )
    again = hs.load("a.histsem")
    assert np.array_equal(again.vectors(1850), emb.vectors(1850)) and read == ["1850/vectors.npy"]
    pd.testing.assert_frame_equal(again.vocabulary(1850), emb.vocabulary(1850))
    assert (again.settings, again.aligned) == (emb.settings, True)
    hs.save(again, "a.histsem", bits=8, overwrite=True)
    np.testing.assert_allclose(hs.load("a.histsem").vectors(1910), again.vectors(1910), atol=0.005)


def test_format_1_written_from_its_description_opens():
    """Users' files must open for ever: add a test for a new version, and never edit this one."""
    matrix = io.BytesIO()
    np.save(matrix, np.array([[3, 4], [0, 127]], np.int8))
    about = {
        "format": "histsem-embeddings",
        "version": 1,
        "periods": [1850],
        "aligned": False,
        "settings": {"a": 1},
    }
    words = {
        "word": ["nan", "þú"],
        "count": [9, 1],
        "frequency": [0.9, None],
        "pos": ["NOUN", None],
        "in_sample": [True, False],
    }
    with zipfile.ZipFile("v1.histsem", "w") as archive:
        archive.writestr("manifest.json", json.dumps(about))
        archive.writestr("1850/vocabulary.json", json.dumps(words))
        archive.writestr("1850/vectors.npy", matrix.getvalue())
    emb = hs.load("v1.histsem")
    np.testing.assert_allclose(emb.vectors(1850), [[0.6, 0.8], [0, 1]])
    assert emb.vocabulary(1850).loc["nan"].tolist() == [9, 0.9, "NOUN", True]
    assert (emb.words(1850)[1], emb.settings, emb.aligned) == ("þú", {"a": 1}, False)


def test_failures_leave_the_earlier_file_whole(monkeypatch):
    emb = hs.Embeddings.from_arrays(random_arrays(0))
    hs.save(emb, "a.histsem")
    before = Path("a.histsem").read_bytes()
    with refused("a.histsem already exists"):
        hs.save(emb, "a.histsem")

    def full(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(np, "save", full)
    with refused("a.histsem", "No space left"):
        hs.save(emb, "a.histsem", overwrite=True)
    assert os.listdir() == ["a.histsem"] and Path("a.histsem").read_bytes() == before


@pytest.mark.parametrize("held", [True, False])
def test_a_loaded_file_is_closed_and_never_mixed_with_its_successor(held, monkeypatch):
    monkeypatch.setattr(store, "HELD_BYTES", store.HELD_BYTES * held)
    first, second = (hs.Embeddings.from_arrays(random_arrays(seed)) for seed in (0, 1))
    hs.save(first, "a.histsem")
    loaded = hs.load("a.histsem")
    assert np.array_equal(loaded.vectors(1850), first.vectors(1850))
    assert not [file for file in psutil.Process().open_files() if "a.histsem" in file.path]
    hs.save(second, "a.histsem", overwrite=True)
    if held:
        assert np.array_equal(loaded.vectors(1860), first.vectors(1860))
    else:
        with refused("has changed"):
            loaded.vectors(1860)


def test_a_killed_save_leaves_nothing_that_loads():
    script = (
        "import os, numpy, histsem as hs; numpy.save = lambda *a, **k: os.kill(os.getpid(), 9);"
        "hs.save(hs.datasets.embeddings(), 'a.histsem')"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL
    (draft,) = os.listdir()
    assert draft != "a.histsem"
    with refused(draft, "cut short"):
        hs.load(draft)


def test_damaged_foreign_and_newer_files(monkeypatch):
    emb = hs.Embeddings.from_arrays(random_arrays(0))
    hs.save(emb, "a.histsem")
    data = bytearray(Path("a.histsem").read_bytes())
    data[data.index(b"NUMPY") + 500] ^= 1
    Path("b.histsem").write_bytes(data)
    with refused("b.histsem", "1850/vectors.npy", "damaged"):
        hs.load("b.histsem").vectors(1850)
    with refused("absent.histsem", "No such file"):
        hs.load("absent.histsem")
    with monkeypatch.context() as patch:
        patch.setattr(vector_store, "VERSION", 2)
        hs.save(emb, "c.histsem")
    with refused("version 2", "Upgrade"):
        hs.load("c.histsem")


@pytest.mark.parametrize("name", hs.datasets.BUNDLED_SETS)
def test_bundled_sets_and_their_controls(name):
    real, control = (hs.datasets.embeddings(name, control=c) for c in (False, True))
    assert (
        real.periods
        == control.periods
        == ([1850, 1990] if "now" in name else list(range(1840, 1920, 10)))
    )
    assert (real.settings["control"], control.settings["control"]) == (False, True)
    np.testing.assert_allclose(control.summary()["n_words"], real.summary()["n_words"], rtol=0.08)
    table = real.vocabulary(1850)
    assert (
        table["count"].min() == (20 if "now" in name else 50) and table["pos"].notna().mean() > 0.7
    )


def test_bundled_data_is_small_and_import_is_light():
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) < 35e6
    script = "import sys, histsem; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert not {"altair", "ipywidgets", "statsmodels", "sklearn", "scipy", "gensim"} & set(loaded)


def test_a_corpus_comes_back_whole():
    frame = pd.DataFrame(
        {
            "year": [1850, 1860, 1870],
            "text": ["The ſtate of þú.", "", "Nan and null."],
            "author": ["a", None, "nan"],
            "sent": pd.to_datetime(["1850-03-01", None, "1870-01-01"]),
            "odd": [datetime.date(1850, 1, 2), [1, "b"], 2.5],
            "size": [1.5, np.nan, 3],
        }
    )
    tagged = write({"1850.conllu": conllu("1 Dogs dog NOUN", "2 ran run VERB")})
    for corpus, query in [
        (hs.read_corpus(frame, pos="english"), "state"),
        (hs.read_corpus(frame, tokenizer=str.split), "þú."),
        (hs.read_corpus(tagged), "{run}"),
    ]:
        hs.save(corpus, "a.histsem", overwrite=True)
        again = hs.load("a.histsem")
        Path("a.histsem").unlink()
        pd.testing.assert_frame_equal(again.documents, corpus.documents)
        assert contents(again) == contents(corpus) and again.pos.to_dict() == corpus.pos.to_dict()
        assert hs.concordance(again, query).equals(hs.concordance(corpus, query))


def test_corpus_format_1_written_from_its_description_opens():
    """Users' files must open for ever: add a test for a new version, and never edit this one."""
    cells = {"id": ["a", "b"], "year": [1850, 1900], "n_words": [2, 1]}
    cells["sent"] = [{"$date": "1850-01-02"}, None]
    types = ["str", "int64", "int64", "object"]
    members = {
        "manifest.json": {"format": "histsem-corpus", "version": 1, "own_tokenizer": False},
        "documents.json": {
            "columns": [{"name": n, "type": t, "values": cells[n]} for n, t in zip(cells, types)],
            "sizes": {"tokens.bin": [8, 4], "lemmas.bin": [0, 4], "texts.txt": [10, 3]},
            "ready_split": [False, True],
            "checksums": [1, 2],
        },
        "words.json": {"words": ["ran", "þú"], "lemmas": ["run"], "pos": [["ran", "VERB"]]},
    }
    with zipfile.ZipFile("v1.histsem", "w") as archive:
        for name, value in members.items():
            archive.writestr(name, json.dumps(value))
        archive.writestr("tokens.bin", np.array([1, 0, 0], "<i4").tobytes())
        archive.writestr("lemmas.bin", bytes(4))
        archive.writestr("texts.txt", "Þú, ran.Ran")
    corpus = hs.load("v1.histsem")
    assert hs.concordance(corpus, "ran")[["left", "word"]].values.tolist() == [
        ["Þú,", "ran"], ["", "Ran"],
    ]  # fmt: skip
    assert len(hs.concordance(corpus.where(id="b"), "{run}")) == 1
    assert corpus.documents["sent"][0] == datetime.date(1850, 1, 2) and corpus.pos["ran"] == "VERB"
    Path("cut.histsem").write_bytes(Path("v1.histsem").read_bytes().replace(b"ran.R", b"ran!R"))
    with refused("damaged"):
        hs.load("cut.histsem")
