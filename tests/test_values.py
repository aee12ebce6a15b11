"""Every result is a value: free of its input's order, of its readers' edits, and of any file."""

import copy
import inspect
import multiprocessing
import pickle
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import dated, topic_frame

import histsem as hs

pytestmark = pytest.mark.filterwarnings("ignore:Weak periods")
SMALL, PAIR = {"dimensions": 8, "min_count": 5}, (1850, 1860)


def corpus(seed=0):
    frame = topic_frame(years=[1850, 1853, 1860, 1861]).rename_axis("id").reset_index()
    tags = {f"{topic}{i}": ["nn", "vb"][i % 2] for topic in "abcdef" for i in range(12)}
    return hs.read_corpus(frame.sample(frac=1, random_state=seed, ignore_index=True), pos=tags)


def texts(seed=0):
    rng = np.random.default_rng(0)
    table = dated(rng.random((30, 4)), rng.integers(1200, 1215, 30))
    return table.assign(clauses=rng.integers(50, 500, 30)).sample(frac=1, random_state=seed)


def stored(seed):
    hs.save(hs.train(corpus(seed), **SMALL), "a.histsem", overwrite=True)
    return hs.load("a.histsem")


def model(seed):
    return hs.mixed_model("f0 ~ f1", texts(seed).reset_index("year"), "year")


#: Each makes a result from input whose rows are in the order that the seed gives.
RESULTS = {
    "train": lambda s: hs.train(corpus(s), **SMALL),
    "control": lambda s: hs.train(corpus(s), control=True, **SMALL).select([1860]),
    "load": stored,
    "shuffled": lambda s: hs.train(hs.shuffle_dates(corpus(s)), **SMALL),
    "planted": lambda s: hs.train(
        hs.plant_changes(corpus(s), 1860, 2, rate=0.5, min_count=5)[0], **SMALL
    ),
    "concordance": lambda s: hs.concordance(corpus(s), "a1", limit=9),
    "significance": lambda s: hs.significance(corpus(s), PAIR, shuffles=3, **SMALL),
    "bootstrap": lambda s: hs.bootstrap(corpus(s), "a1", PAIR, resamples=3, **SMALL),
    "collocates": lambda s: hs.collocates(corpus(s).where(year=(1850, 1860)), "a* b*"),
    "usage": lambda s: hs.usage_change(corpus(s)),
    "evidence": lambda s: hs.usage_evidence(corpus(s), "a1"),
    "dating": lambda s: hs.meaning_stages(corpus(s), "a1", 2),
    "senses": lambda s: hs.senses(hs.uses(corpus(s), ["a1", "b1"]), 2, {"a": [0, 9]}),
    "frequency": lambda s: hs.vnc(hs.word_frequency(corpus(s), "a1", 1)).cut(2),
    "allowing": lambda s: hs.segment(texts(s).assign(g=lambda t: t["f0"] > 0.5), 2, allow_for="g"),
    "curves": lambda s: hs.s_curve(texts(s).assign(f0=lambda t: 90 * t["f0"]), "f0"),
    "segment": lambda s: hs.segment(texts(s), 3),
    "vnc": lambda s: hs.vnc(texts(s)["f0"]),
    "cut": lambda s: hs.vnc(texts(s)["f0"]).cut(3),
    "diahclust": lambda s: hs.diahclust(texts(s), shuffles=5),
    "nameless": lambda s: hs.diahclust(texts(s).droplevel("text"), shuffles=5).periods,
    "given": lambda s: hs.Periods.from_boundaries(texts(s), [1207]),
    "stability": lambda s: hs.stability(hs.diahclust(texts(s), shuffles=5), 5),
}
TABLES = {"collocates", "concordance", "significance", "usage"}
UNORDERED = {
    "corpus": corpus,
    "model": model,
    "stages": lambda _: hs.meaning_stages(hs.datasets.embeddings(), "awful"),
}


def parts(result):
    """Every table, array, list and number that a result shows, by name."""
    if isinstance(result, hs.Embeddings):
        periods = result.periods
        yield from ((p, result.vocabulary(p)) for p in periods)
        yield from ((-p, result.vectors(p)) for p in periods)
        yield from ((0, hs.neighbors(result, "a1", periods[0])), (1, result.settings))
    elif isinstance(result, list):
        yield "list", result
        for item in result:
            yield from parts(item) if isinstance(item, hs.Periods) else ()
    elif type(result).__module__.startswith("histsem"):
        for name in (name for name in dir(result) if not name.startswith("_")):
            value = None if name == "spans" else getattr(result, name)  # that one may be refused
            if not callable(value) and "store" not in name:
                yield from ((f"{name}.{key}", part) for key, part in parts(value))
    else:
        yield "", result


def shown(result):
    def text(part):
        if isinstance(part, pd.DataFrame | pd.Series):
            return part.to_csv()
        return repr(part.tolist() if isinstance(part, np.ndarray) else part)

    found = [(name, text(part)) for name, part in parts(result)]
    assert found
    return found


def vandalise(part):
    if isinstance(part, pd.DataFrame | pd.Series):
        part.iloc[0] = part.iloc[-1]
        part.index.names = [None] * part.index.nlevels
        part.index = part.index[::-1]
    elif isinstance(part, np.ndarray):
        with suppress(ValueError):  # read-only
            part[...] = 0
    elif isinstance(part, list | dict):
        part.clear()


@pytest.mark.parametrize("name", RESULTS)
def test_the_order_of_rows_changes_nothing(name):
    assert shown(RESULTS[name](1)) == shown(RESULTS[name](2)) == shown(RESULTS[name](3))


def test_nor_does_it_change_a_model():
    np.testing.assert_allclose(model(1).conf_int()[:2], model(2).conf_int()[:2], atol=1e-6)
    changes = hs.change(hs.datasets.embeddings()).round({"frequency": 4})  # ties at the top's edge
    first, second = (
        hs.pos_contrast(changes.sample(frac=1, random_state=s), top=900) for s in (1, 2)
    )
    pd.testing.assert_frame_equal(first, second, atol=1e-6)


def test_nor_does_the_order_of_files():
    paths = [Path(f"{row.year}_{'x' * i}.txt") for i, row in topic_frame().iterrows()]
    for path, text in zip(paths, topic_frame()["text"]):
        path.write_text(text)
    controls = (hs.train(hs.read_corpus(p), control=True, **SMALL) for p in (paths, paths[::-1]))
    assert shown(next(controls)) == shown(next(controls))


@pytest.mark.parametrize("name", RESULTS | UNORDERED)
def test_results_pickle_and_copy(name):
    result = (RESULTS | UNORDERED)[name](0)
    copies = pickle.loads(pickle.dumps(result)), copy.deepcopy(result)
    Path("a.histsem").unlink(missing_ok=True)
    assert shown(copies[0]) == shown(copies[1]) == shown(result)
    if name in ("segment", "cut", "nameless"):
        assert shown(hs.stability(copies[0], 3).table) == shown(hs.stability(result, 3).table)


@pytest.mark.parametrize("name", sorted({*RESULTS, *UNORDERED} - TABLES))
def test_changing_what_a_result_hands_out_changes_nothing(name):
    result = (RESULTS | UNORDERED)[name](0)
    before = shown(result)
    for _, part in list(parts(result)):
        vandalise(part)
    assert shown(result) == before


@pytest.mark.parametrize("method", [hs.segment, hs.diahclust, lambda table: hs.vnc(table["f0"])])
def test_changing_the_input_afterwards_changes_nothing(method):
    table = texts().sort_index()
    early, expected = method(table), shown(method(table.copy()))
    table.iloc[:10, 0] = 99.0
    assert shown(early) == expected


def frequency(word):
    return hs.word_frequency(hs.datasets.state_of_the_union(), word).tolist()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_forked_processes_read_a_corpus_side_by_side():
    words = hs.datasets.state_of_the_union().words[:160].tolist()
    with multiprocessing.get_context("fork").Pool(4) as pool:
        assert pool.map(frequency, words, 1) == list(map(frequency, words))


PUBLIC = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in (hs, hs.charts, hs.widgets)
    for name in module.__all__
    if inspect.isfunction(getattr(module, name))
    and inspect.signature(getattr(module, name)).parameters
}
TAKES = {
    "corpus": "bootstrap concordance plant_changes shuffle_dates significance train word_frequency "
    "collocates meaning_stages save usage_change usage_evidence uses widgets.collocates "
    "widgets.concordance widgets.senses widgets.stages widgets.usage_change widgets.vnc",
    "vectors": "align case_study change compare_neighbors contrast_words meaning_stages save "
    "neighbor_history neighbor_profile neighbors top_changes word_path write_word2vec "
    "widgets.case_study widgets.guess widgets.neighbors widgets.nouns_and_verbs widgets.stages "
    "widgets.top_changes widgets.two_measures",
    "table": "bin_series column_roles diahclust feature_columns segment vnc write_table "
    "read_corpus read_features charts.agreement widgets.s_curve "
    "charts.features charts.series widgets.diahclust widgets.segment widgets.vnc",
}


@pytest.mark.parametrize("name", PUBLIC)
def test_a_first_argument_of_the_wrong_type_is_refused(name):
    function, short = PUBLIC[name], name.removeprefix("histsem.")
    needed = [
        {"between": PAIR, "period": 1850, "since": 1860, "width": 10, "path": "x"}.get(p.name, "a1")
        for p in list(inspect.signature(function).parameters.values())[1:]
        if p.default is p.empty and p.kind is p.POSITIONAL_OR_KEYWORD
    ]
    wrong = {"corpus": corpus(), "vectors": hs.datasets.embeddings(), "table": texts(), "": 7}
    for kind, value in wrong.items():
        if short not in TAKES.get(kind, "").split():
            step = "hs.read_corpus" if short in TAKES["corpus"].split()[:-1] else ""
            with pytest.raises(
                hs.HistsemError,
                match="hs.train" if short in TAKES["vectors"].split() else step or None,
            ):
                function(value, *needed)
