"""What was done for speed gives the same answers: other processes, the eigenvectors, the caches."""

import subprocess
import sys
import threading
import time
from importlib.util import find_spec

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from support import topic_frame

import histsem as hs
from histsem._base.work import progress, reporting_to, threaded
from histsem.vectors.eigen import leading
from histsem.widgets import page

SMALL = {"dimensions": 10, "min_count": 5}
PAIR = (1850, 1860)
JOBS = {
    "train": lambda corpus, _: hs.change(hs.train(corpus, **SMALL)),
    "significance": lambda corpus, _: hs.significance(corpus, PAIR, k=5, shuffles=3, **SMALL),
    "bootstrap": lambda c, _: hs.bootstrap(c, "a1", PAIR, k=5, resamples=3, **SMALL).scores,
    "segment": lambda _, table: hs.segment(table).scores,
    "diahclust": lambda _, table: pd.DataFrame(hs.diahclust(table).periods.shuffled_silhouettes),
    "stability of segment": lambda _, t: hs.stability(hs.segment(t, 3), 20).table,
    "stability of diahclust": lambda _, t: hs.stability(hs.diahclust(t), 20).table,
}


@pytest.mark.filterwarnings("ignore:Weak periods")
def test_training_shuffles_and_resamples_run_in_dasks_processes_with_the_same_results():
    distributed = pytest.importorskip("distributed")
    data = hs.read_corpus(topic_frame()), hs.datasets.icepahc()
    cluster = distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, distributed.Client(cluster) as client:

        def tasks():
            return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

        for name, job in JOBS.items():
            before = tasks()
            with joblib.parallel_config("dask"):
                there = job(*data)
            assert tasks() > before, name
            pd.testing.assert_frame_equal(there, job(*data), atol=1e-5, obj=name)


@pytest.mark.parametrize("kind", ["random", "of low rank", "with repeated values", "mostly empty"])
def test_the_leading_eigenvectors_are_those_of_the_dense_matrix(kind):
    def random(n, m, density):
        return sparse.random_array((n, m), density=density, rng=1, dtype=np.float32)

    matrix = {
        "random": lambda: random(900, 900, 0.02),
        "of low rank": lambda: random(900, 7, 0.3) @ random(7, 900, 0.3),
        "with repeated values": lambda: sparse.block_diag([random(300, 300, 0.03)] * 3),
        "mostly empty": lambda: sparse.block_diag([random(30, 30, 0.5), random(870, 870, 0)]),
    }[kind]().tocsr()
    values, vectors = leading(matrix, 21, seed=0)
    dense = matrix.toarray().astype(float)
    exact, turn = np.linalg.eigh(dense @ dense.T)
    np.testing.assert_allclose(values, exact[-21:], atol=1e-5 * exact[-1])
    expected = turn[:, -21:] * exact[-21:] @ turn[:, -21:].T
    np.testing.assert_allclose(vectors * values @ vectors.T, expected, atol=1e-4 * exact[-1])


@pytest.mark.parametrize("module", ["charts", "widgets", "widgets.app", "course.replication"])
def test_altair_is_imported_without_the_slow_grammar_which_still_checks_addresses(module):
    code = f"""import sys, histsem.{module}, histsem.charts, jsonschema
print("rfc3987_syntax" in sys.modules)
print(*(jsonschema.FormatChecker().conforms(iri, "iri") for iri in ("a://b/c", "a b")))"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert printed == ["False", "True", str(not find_spec("rfc3987_syntax"))]


def test_the_panels_script_is_bundled_once_for_each_text_and_needs_no_cache(tmp_path, monkeypatch):
    made = []
    monkeypatch.setattr(page.vl_convert, "javascript_bundle", lambda s: made.append(s) or s + "é")
    monkeypatch.setattr(page, "user_cache_path", lambda name: tmp_path / "cache" / name)
    (tmp_path / "cache").write_text("a file where the folder should be")
    assert page.bundled("a") == "aé"
    (tmp_path / "cache").unlink()
    assert list(map(page.bundled, "aaba")) == ["aé", "aé", "bé", "aé"]
    assert made == ["a", "a", "b"]


def test_jobs_may_start_jobs_and_a_failure_leaves_none_behind():
    def nested(depth):
        return sum(threaded(nested, [depth - 1] * 3, 2)) if depth else 1

    assert nested(4) == 81
    begun = []
    with pytest.raises(ZeroDivisionError):
        list(threaded(lambda n: begun.append(n) or 1 / n, range(100), 2))
    assert list(threaded(abs, [-1, -2], 2)) == [1, 2] and len(begun) <= 3


def test_progress_is_shown_before_the_first_job_has_ended():
    reported, seen = threading.Event(), []
    with reporting_to(lambda *state: (seen.append(state), reported.set())):
        assert list(progress(threaded(reported.wait, [60]), "Waiting", total=1)) == [True]
    assert seen[0] == ("Waiting", 0, 1)


def test_running_jobs_stop_when_the_work_is_given_up():
    begun, ended = threading.Event(), []

    def job(long):
        if not long:
            begun.wait(60)
            raise KeyboardInterrupt
        for _ in progress(range(3000), "Long"):
            begun.set()
            time.sleep(0.01)
        ended.append(long)

    with pytest.raises(KeyboardInterrupt):
        list(threaded(job, [False, True], 2))
    assert begun.is_set() and not ended
