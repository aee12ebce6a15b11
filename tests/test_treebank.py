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


def test_bundled_counts_are_current_and_close_to_the_authors():
    treebank = hs.read_treebank(shared("corpora/icepahc.tar.xz"))
    ours = treebank.count(hs.POSTER_FEATURES)
    pd.testing.assert_frame_equal(ours, hs.datasets.icepahc(), check_dtype=False)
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
