import copy
import pickle
from itertools import permutations
from pathlib import Path

import pandas as pd
import pytest
from support import refused, shared

import histsem as hs

ICELANDIC = """
( (IP-MAT (CONJ Og-og) (VBDI kom-koma) (NP-SBJ (N-N mað$-maður) (D-N $inn-hinn)) (. .-.)) (ID A,1))
( (IP-MAT (CONJ og-og) (NP-SBJ *con*) (VBDI fór-fara)) (ID A,2))
( (IP-MAT-SPE (NP-SBJ (PRO-D Mér-ég)) (IP-MAT-PRN (VBPI segir-segja) (NP-SBJ (PRO-N hann-hann)))
    (HVPI hefur-hafa) (NP-OB1 (PRO-N það-það)) (VBN líkað-líka)) (ID A,3))
( (IP-MAT (NEG Ekki-ekki) (HVDI hafði-hafa) (NP-SBJ (N-N maður-maður) (PP (NP (N-D bæ-bær))))
    (VBN séð-sjá) (NP-OB1 (N-A skip-skip))) (ID A,4))
( (IP-MAT (NP-SBJ-1 (ES Það-það)) (BEPI er-vera) (CP-THT-1 (IP-SUB (VBPI rignir-rigna)))) (ID A,5))
( (IP-MAT (CODE <x>) (NP-SBJ (ES Það-það)) (VBDI rigndi-rigna)) (ID A,6))
"""
ENGLISH = """/* A comment with ( a bracket */
( (CODE <P_1>))
( (IP-MAT (NP-SBJ (PRO I)) (MD will) (NEG not) (VB go) (NP-TMP (N to-day))) (ID B,1))
( (IP-MAT (NEG+BEPI^N nis) (NP-NOM (PRO^N he))) (ID B,2))
"""


def test_each_feature_on_clauses_with_known_answers():
    Path("1200.saga.nar-sag.psd").write_text(ICELANDIC, "utf-8")
    treebank = hs.read_treebank(".")
    hits = {
        n: treebank.examples(f).query("hit")["id"].str[-1].sum()
        for n, f in hs.POSTER_FEATURES.items()
    }
    assert hits == {
        "SbjDat": "3",
        "OvertExpl": "6",
        "V1": "1",
        "SbjPrefinite": "2356",
        "VO": "4",
        "StylisticFronting": "4",
    }
    row = treebank.count(hs.POSTER_FEATURES).loc[1200, "1200.SAGA"]
    assert row[["VO", "VO_hits", "VO_total", "clauses", "genre"]].tolist() == [
        50,
        1,
        2,
        6,
        "nar-sag",
    ]
    assert treebank.examples(bool)["clause"][0] == "Og kom maðinn ."


def test_lemmas_are_kept():
    Path("1200.psd").write_text(ICELANDIC, "utf-8")
    trees = hs.read_treebank("1200.psd").examples(bool)["tree"]
    verbs = [tree.find(hs.FINITE) for tree in trees[:3]]
    assert [(v.word, v.lemma) for v in verbs] == [
        ("kom", "koma"),
        ("fór", "fara"),
        ("hefur", "hafa"),
    ]
    assert hs.parse_tree("(NP (D a) (N to-day) (N paper))").find("N").lemma == ""


def test_other_penn_corpora():
    Path("cmtext.m3.psd").write_text(ENGLISH)
    with refused("cmtext.m3.psd", "no year"):
        hs.read_treebank(".")
    treebank = hs.read_treebank(".", {"cmtext.m3": 1400})
    table = treebank.count(
        {"negated": lambda clause: clause.has("NEG"), "nominative": lambda c: c.has("NP-NOM")}
    )
    assert table[["negated", "nominative", "clauses"]].values.tolist() == [[50, 50, 2]]
    assert treebank.examples(bool)["clause"][0] == "I will not go to-day"


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [("(ID A,2))", "(ID A,2)", 3), ("(ID A,2))", "(ID A,2)))", 3), ("(ID A,6))", "", 9)],
)
def test_unbalanced_brackets(old, new, line):
    Path("1200.psd").write_text(ICELANDIC.replace(old, new), "utf-8")
    with refused("1200.psd", f"line {line}:", "unbalanced"):
        hs.read_treebank("1200.psd")


LETTERS = """( (CODE <L_FAM_001>))
( (METADATA (AUTHOR WRITER:_:_:_:_) (LETTER FAM_001:E2:1590:AUTOGRAPH:OTHER))
  (IP-MAT (NP-SBJ (PRO I)) (VBP write)) (ID FAM,1.1))
( (CODE <L_FAM_002>))
( (METADATA (AUTHOR WRITER:_:_:_:_) (LETTER FAM_002:E2:1675:AUTOGRAPH:OTHER))
  (IP-MAT (NP-SBJ (PRO I)) (VBP wait)) (ID FAM,2.2))
"""
TRACES = """
( (IP-MAT (NP-OB1 *T*-1) (NP-SBJ (PRO he)) (HVD had) (VBN seen)) (ID A,1))
( (IP-MAT (NP-SBJ *con*) (HVD had) (NP-OB1 (PRO it)) (VBN seen) (. .)) (ID A,2))
( (IP-MAT (CODE <P_2>) (NP-OB1 *ICH*-2) (HVD had) (VBN seen) (NP-OB1 (PRO it))) (ID A,3))
"""


def treebank_of(text, name="1200.psd", **options):
    Path(name).write_text(text, "utf-8")
    return hs.read_treebank(name, **options)


@pytest.mark.parametrize("written", ["1675", "1675?", "1670S"])
def test_each_letter_is_a_text_with_its_own_date(written):
    texts = treebank_of(LETTERS.replace("1675", written), "1900-letters.psd").documents
    assert texts[["text", "year", "sentences"]].values.tolist() == [
        ["FAM_001", 1590, 1],
        ["FAM_002", int(written[:4]), 1],
    ]


def test_undated_letters_are_listed_together_or_left_out():
    assert set(treebank_of(LETTERS, "fam.psd").documents["year_from"]) == {"text"}
    letters = LETTERS + LETTERS.replace("FAM", "KIN").replace("1590", "_").replace("1675", "?")
    with refused("KIN_001", "KIN_002", 'undated="skip"'):
        treebank_of(letters, "fam.psd")
    with pytest.warns(hs.HistsemWarning, match="KIN_001.*KIN_002"):
        assert len(hs.read_treebank("fam.psd", undated="skip").texts) == 2
    dated = hs.read_treebank("fam.psd", {"KIN_001": 1600, "KIN_002": 1610}).documents
    assert dated["year"].tolist() == [1590, 1600, 1610, 1675]


def test_no_query_counts_traces_unless_asked():
    treebank = treebank_of(TRACES)
    ov = hs.Feature(lambda c: c.precedes("NP-OB1", "VBN"), among=lambda c: c.has("NP-OB1"))
    assert treebank.examples(ov)[["id", "hit"]].values.tolist() == [["A,2", True], ["A,3", False]]
    first, second, third = treebank.examples(bool)["tree"]
    assert not first.find("NP-OB1") and first.find("NP-OB1", empty=True).word == "*T*-1"
    assert [len(third.all("NP-OB1", empty=empty)) for empty in (False, True)] == [1, 2]
    assert [node.label for node in third.before("NP-OB1")] == ["HVD", "VBN"]
    assert [node.label for node in third.before("HVD", empty=True)] == ["NP-OB1"]
    assert not third.precedes("*", "HVD") and third.has("CODE") and second.has(".")
    assert not any(node.fits("NP-OB1") for node in first.walk())
    assert first.precedes("NP-OB1", "VBN", empty=True)


def test_a_label_that_occurs_nowhere_is_refused_with_the_close_ones():
    treebank = treebank_of(TRACES)
    with refused("'NP-OBJ'", "NP-OB1"):
        treebank.count({"OV": lambda c: c.precedes("NP-OBJ", "VBN")})
    with refused("'np-sbj'", "NP-SBJ"):
        treebank.examples(hs.Feature(bool, among=lambda c: c.has("np-sbj")))
    with refused("'IP-SUBORD'"):
        treebank.count({"all": bool}, clauses=lambda c: c.fits("IP-SUBORD"))
    with refused("'subjet'", "subject"):
        treebank.examples(lambda c: c.has("<subjet>"))
    assert treebank.count({"a": lambda c: c.has("VB|VBN")})["a"].tolist() == [100]


@pytest.mark.parametrize("name", ["genre", "clauses", "year", "text", "V1_total"])
def test_a_feature_cannot_take_the_name_of_another_column(name):
    with refused(name, "another name"):
        treebank_of(TRACES).count({"V1": bool, name: bool})


def test_wrong_types_are_named():
    treebank = treebank_of(TRACES)
    for call in (
        lambda: hs.read_treebank(pd.DataFrame({"a": [1]})),
        lambda: hs.read_treebank(None),
        lambda: hs.read_treebank([treebank]),
        lambda: hs.read_treebank("1200.psd", scheme="latin"),
        lambda: hs.parse_tree(Path("1200.psd")),
        lambda: treebank.count(hs.POSTER_FEATURES["V1"]),
        lambda: treebank.count({"a": "NEG"}),
        lambda: treebank.count({"a": bool}, "IP-SUB"),
        lambda: treebank.examples("V1"),
        lambda: treebank.examples(hs.POSTER_FEATURES),
        lambda: treebank.examples(lambda c: c.has(["VB", "VBN"])),
    ):
        with refused():
            call()


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_treebanks_trees_and_features_are_values(duplicate):
    treebank = treebank_of(ICELANDIC)
    table = treebank.count(hs.POSTER_FEATURES)
    treebank.texts.clear()
    pd.testing.assert_frame_equal(duplicate(treebank).count(duplicate(hs.POSTER_FEATURES)), table)
    deep = hs.parse_tree("(IP-MAT " * 499 + "(VBDI kom-koma)" + ")" * 499)
    control = duplicate(deep)
    assert repr(control) == repr(deep) and control.text == "kom"
    assert list(control.walk())[-1].lemma == "koma" and not duplicate(deep.find("NEG"))


def test_a_tree_prints_as_it_reads():
    text = "(IP-MAT (NP-SBJ (D the)\n                (N ship))\n        (VBD came))"
    assert repr(hs.parse_tree(text)) == text


def test_deep_nesting_is_refused():
    with refused("1200.psd", "line 2", "500 levels"):
        treebank_of("\n" + "(IP-MAT " * 100_000 + "(VBD came)" + ")" * 100_000)


def test_the_order_of_files_changes_nothing():
    paths = [Path(name) for name in ("a/1200.psd", "b/1200.psd", "b/1200.B.psd", "a/1200.a.psd")]
    for path, text in zip(paths, [ICELANDIC, TRACES, TRACES, ICELANDIC]):
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8")
    query = {"V1": hs.POSTER_FEATURES["V1"]}
    first, *others = (hs.read_treebank(order).count(query) for order in permutations(paths))
    assert first.index.is_unique and all(first.equals(other) for other in others)


@pytest.mark.filterwarnings("ignore:Not read")
def test_bundled_counts_are_current_and_close_to_the_authors():
    treebank = hs.read_treebank(shared("corpora/icepahc.tar.xz"))
    ours = treebank.count(hs.POSTER_FEATURES)
    pd.testing.assert_frame_equal(
        ours, hs.datasets.icepahc().drop(columns="kind"), check_dtype=False
    )
    theirs = hs.read_features(shared("reference/diahclust/icelandic.txt"))
    goals = {
        "V1": 0.99,
        "SbjPrefinite": 0.99,
        "SbjDat": 0.97,
        "VO": 0.9,
        "OvertExpl": 0.9,
        "StylisticFronting": 0.8,
    }
    for name, goal in goals.items():
        assert ours[name].corr(theirs[name]) >= goal, name
    wide = hs.POSTER_FEATURES["StylisticFronting"].test
    strict = treebank.count({"gap": lambda c: wide(c) and not c.find("NP-SBJ").overt})
    assert strict["gap"].corr(theirs["StylisticFronting"]) < 0.5  # as docs/methods.md says
