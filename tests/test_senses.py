"""Uses, senses, their labels in a spreadsheet, and DWUG's files."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score
from support import refused, shared

import histsem as hs
from histsem.io.files import File
from histsem.stats.proportions import share_interval


def corpus_of(topics, seed=0):
    """Each document has two stretches of every topic. Those of the given topics hold an x."""
    rng, texts = np.random.default_rng(seed), []
    for _ in range(40):
        runs = [[f"{t}{n}" for n in rng.integers(12, size=41)] for t in "abcdefabcdef"]
        texts.append(
            " ".join(" ".join([*r[:20], *"x"[: r[0][0] in topics], *r[20:]]) for r in runs)
        )
    return hs.read_corpus(pd.DataFrame({"year": range(1850, 1890), "text": texts}))


@pytest.fixture(scope="module")
def uses():
    return hs.uses(corpus_of("abc"), "x")


def truth(uses):
    return uses.table["right"].str[0]


def examples(uses, n=5):
    return {topic: rows.index[::9][:n] for topic, rows in uses.table.groupby(truth(uses))}


@pytest.mark.parametrize("topics", ["a", "ab", "abcd"])
def test_the_draft_finds_as_many_senses_as_there_are(topics):
    uses = hs.uses(corpus_of(topics), "x")
    found = hs.senses(uses)
    assert len(found.senses) == len(topics) and adjusted_rand_score(truth(uses), found.labels) == 1
    assert sorted(words[0] for words in found.summary["collocates"]) == list(topics)
    assert found.describe().startswith("One sense") == (topics == "a")


def test_few_uses_could_not_be_tested():
    assert "could not be tested" in hs.senses(hs.uses(corpus_of("ab"), "x", sample=9)).describe()


def test_examples_label_the_rest_and_are_tried_without_their_documents(uses):
    found = hs.senses(uses, examples=examples(uses))
    assert (found.labels == truth(uses)).all() and found.accuracy == 1
    rng = np.random.default_rng(0)
    rows = rng.permutation(len(uses))[:90].reshape(2, -1)
    nonsense = hs.senses(uses, examples={"p": rows[0], "q": rows[1]})
    assert nonsense.accuracy < 0.65 and (nonsense.labels[rows[0]] == "p").all()
    for row, guess in nonsense.held_out["guess"][::9].items():
        apart = [own[uses.documents[own] != uses.documents[row]] for own in rows]
        assert guess == hs.senses(uses, examples=dict(zip("pq", apart))).labels[row]
    assert np.isnan(hs.senses(uses, examples={"a": [0], "b": [1]}).accuracy)


def test_senses_without_examples_are_drafted_beside_those_with(uses):
    found = hs.senses(uses, 3, {"mine": examples(uses)["b"]})
    assert len(found.senses) == 3 and ((found.labels == "mine") == (truth(uses) == "b")).all()


def test_naming_merging_and_correcting(uses):
    draft = hs.senses(uses, 3)
    merged = draft.rename({1: "Law", "3": " law "})
    assert merged.senses == ["Law", "2"] and draft.senses == ["1", "2", "3"]
    assert ((merged.labels == "Law") == (draft.labels != "2")).all()
    row = int(merged.lines("2", 1).index[0])
    corrected = merged.label({"LAW": [row]})
    assert corrected.labels[row] == "Law" and corrected.label({"": row}).labels.equals(
        merged.labels
    )
    for bad, cause in [([999], "rows from 0"), ([1.5], "rows from 0"), ([], "no examples")]:
        with refused(cause):
            hs.senses(uses, examples={"a": bad})
    with refused("Row 1 is an example of both"):
        hs.senses(uses, examples={"a": [1], "b": [1]})


def test_shares_are_the_labels_counted(uses):
    found = hs.senses(uses, examples={"p": [0, 7], "q": [3, 40]})
    counted = pd.crosstab(uses.table["year"] // 20 * 20, found.labels, normalize="index").stack()
    assert found.shares(20)["share"].tolist() == pytest.approx(counted.tolist())
    assert found.shares(1)["low"].isna().all()  # one document shows nothing of their spread


@pytest.mark.parametrize(("texts", "share"), [(8, 0.5), (30, 0.15), (60, 0.7)])
def test_intervals_cover_when_documents_differ(texts, share):
    rng, covered = np.random.default_rng(1), []
    for _ in range(1000):
        totals = 1 + rng.geometric(0.05, texts)
        hits = rng.binomial(totals, rng.beta(3 * share, 3 * (1 - share), texts))
        _, low, high = share_interval(hits, totals)
        covered.append(low <= share <= high)
    assert 0.92 <= np.mean(covered) <= 0.98


@pytest.mark.parametrize("name", ["labels.csv", "labels.xlsx", "labels.tsv"])
def test_labels_come_back_from_a_file(uses, name):
    found = hs.senses(uses, 3).rename({1: "=sum", 2: "=sum"}).label({"NA": [5], "7": [9]})
    hs.write_table(found.table, name)
    pd.testing.assert_frame_equal(hs.read_senses(uses, name).table, found.table)


def test_labels_survive_a_spreadsheet(uses):
    table = hs.senses(uses, examples={"a": [0], "b": [1]}).table
    table.loc[[2, 8], "label"] = ["c", " C"]
    table = table[:50].sample(frac=1, random_state=0).sort_values("label", ascending=False)
    Path("a.csv").write_text("My labels\n\n" + table.rename(columns=str.upper).to_csv(sep=";"))
    found = hs.read_senses(uses, "a.csv")
    assert found.examples == {"a": [0], "b": [1], "c": [2, 8]}
    with pytest.warns(hs.HistsemWarning, match="not here"):
        assert hs.read_senses(uses.where(year=(1851, 1889)), "a.csv").examples == {"C": [2]}
    with refused("none of these uses"):
        hs.read_senses(hs.uses(corpus_of("a", 1), "x"), "a.csv")
    with refused("has no labels"):
        hs.read_senses(uses, table.assign(label=""))


def test_the_panel_names_merges_corrects_undoes_and_loads():
    corpus = corpus_of("abc")
    panel = hs.widgets.senses(corpus, "x")
    boxes = {getattr(child, "description", ""): child for child in panel.children[0].children}

    def agrees():
        table = eval(panel.view.code, {"hs": hs, "corpus": corpus})
        return table.equals(panel.view.table) and table.equals(panel.result().shares(20))

    for sense in "12":
        panel.controls["sense"].value, boxes["Rename it"].value = sense, "law"
    boxes["New sense"].value = "odd"
    assert panel.view.labelling["senses"] == ["law", "3", "odd"] and agrees()
    panel.on_label(panel.view.labelling["lines"][0]["use"], "odd")
    panel.controls["word"].value = "a1"
    panel.controls["word"].value = "x"
    kept = panel.result()
    assert list(kept.examples) == ["odd"] and agrees()
    _, ending, content = panel.view.files["Save labels (Excel)"]()
    boxes["Undo"].click()
    assert panel.result().examples == {} and agrees()
    loaded = hs.read_senses(kept.uses, File.of_bytes(f"a{ending}", content))
    assert loaded.labels.equals(kept.labels)


def test_dwug_files_are_read_as_their_offsets_say():
    folder = shared("reference/dwug")
    files = sorted(folder.glob("*/uses.csv"))
    plain = pd.concat(pd.read_csv(f, sep="\t", quoting=3, keep_default_na=False) for f in files)
    spans = (map(int, span.split(":")) for span in plain["indexes_target_token"])
    uses = hs.read_uses(folder)
    assert uses.table["word"].tolist() == [c[slice(*s)] for c, s in zip(plain["context"], spans)]
    assert uses.table["identifier"].tolist() == plain["identifier"].tolist()
    spans = {1810: (1810, 1860), 1960: (1960, 2010)}
    pd.testing.assert_frame_equal(hs.usage_change(uses), hs.usage_change(uses, (1810, 1960), spans))
    with refused("uses.where(target='afternoon_nn')"):
        hs.senses(uses)
    with refused("no column named context"):
        hs.read_uses(folder / "graded.csv")


RIVER = ["We fished from the @ of the river.", "The boat lay on the muddy @ of the stream."]
MONEY = ["She paid the cheque into her @ account.", "The @ raised its interest on the loan."]


def write_uses():
    rows = ["lemma\tdate\tcontext\tindexes_target_token"]
    for word, old, new in (("bank", RIVER, MONEY), ("shore", RIVER, RIVER)):
        for i in range(12):
            text = f'" Day {i}. {(old if i < 6 else new)[i % 2]} "'
            span = f"{text.index('@')}:{text.index('@') + len(word)}"
            rows.append(f"{word}\t{1850 + 100 * (i >= 6)}\t{text.replace('@', word)}\t{span}")
    Path("uses.csv").write_text("\n".join(rows))
    return "uses.csv"


def test_an_offset_that_a_spreadsheet_spoiled_is_refused():
    Path("bad.csv").write_text("lemma,date,context,indexes_target_token\na,1850,a b,12:16:00\n")
    with refused("line 2", "time of day"):
        hs.read_uses("bad.csv")


SMALLEST = "sentence-transformers/all-MiniLM-L6-v2"


def test_a_pretrained_model_by_name_and_by_folder(monkeypatch):
    transformers = pytest.importorskip("transformers", reason="the extra `models` is not installed")
    import torch

    from histsem.vectors import pretrained

    uses = hs.read_uses(write_uses(), SMALLEST)
    scores = hs.usage_change(uses).set_index("word")["score"]
    assert scores["bank"] > 2 * scores["shore"]
    found = hs.senses(uses.where(target="bank"), examples={"river": [0], "money": [6]})
    assert found.labels.tolist() == ["river"] * 6 + ["money"] * 6

    tokenizer = transformers.AutoTokenizer.from_pretrained(SMALLEST)
    network = transformers.AutoModel.from_pretrained(SMALLEST)
    batch = tokenizer(" ".join(uses.table.loc[3, ["left", "word", "right"]]), return_tensors="pt")
    with torch.no_grad():
        states = network(**batch, output_hidden_states=True).hidden_states
    at, model = batch.tokens().index("bank"), pretrained._model(SMALLEST)
    plain = ((states[4][0, at] + states[5][0, at]).numpy() / 2 - model.mean) / model.spread
    np.testing.assert_allclose(uses.vectors[3], plain / np.linalg.norm(plain), atol=2e-3)

    with monkeypatch.context() as patch:
        patch.setattr(pretrained._Model, "vectors", None)  # so only the cache can answer
        np.testing.assert_array_equal(hs.read_uses("uses.csv", SMALLEST).vectors, uses.vectors)
    network.save_pretrained("mine"), tokenizer.save_pretrained("mine")
    np.testing.assert_allclose(
        hs.read_uses("uses.csv", Path("mine")).vectors, uses.vectors, atol=2e-3
    )
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with refused("With no network, give model= a folder"):
        hs.read_uses("uses.csv", "nobody/nothing")


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with refused('pip install ".[models]"'):
        hs.read_uses(write_uses(), "any")
