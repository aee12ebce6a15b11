"""S-curves, intervals, variationists' tables, n-grams, and periods that allow for genre."""

import gzip
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit
from support import dated, refused, shared, simulated

import histsem as hs
from histsem import cli
from histsem.io.files import File


def test_intervals_cover_the_truth_when_texts_differ():
    rng, covered = np.random.default_rng(0), []
    for _ in range(200):
        table = simulated(rng, slopes=(1, 1))
        found = hs.s_curve(table)
        curve = found.table.loc["a"]
        model = hs.mixed_model("a_hits ~ I(year / 100)", table, "text", trials="a_total")
        low, high = model.conf_int().iloc[1]
        covered += [[
            curve["slope_low"] < 1 < curve["slope_high"], low < 1 < high, found.p_value > 0.05,
            curve["midpoint_low"] < 1550 < curve["midpoint_high"], curve["shape"] == "S-shaped",
        ]]  # fmt: skip
    assert (abs(np.mean(covered, axis=0) - 0.95) <= 0.035).all()


def test_unequal_slopes_and_other_shapes_are_told():
    rng = np.random.default_rng(1)
    assert hs.s_curve(simulated(rng, 40, (1, 1.4))).p_value < 0.01
    assert "Not S-shaped" in hs.s_curve(simulated(rng, 40, bend=-0.6)).describe()
    flat = hs.s_curve(simulated(rng, 40, (0,))).table.loc["a"]
    assert flat["shape"] == "flat" and np.isnan(flat["midpoint"])
    assert hs.s_curve(simulated(rng, 4)).table.loc["a", "shape"] == "untested"


def test_a_curve_for_each_genre_is_that_of_its_texts_alone():
    table = simulated(np.random.default_rng(2), 31).assign(
        genre=["Law", "verse", "law "] * 10 + ["x"]
    )
    with pytest.warns(hs.HistsemWarning, match="Left out: x"):
        found = hs.s_curve(table, "a", by="Genre").table
    alone = hs.s_curve(table[table["genre"] == "verse"]).table
    assert len(found) == 2 and found.loc["verse"].tolist() == alone.loc["a"].tolist()
    sized = table[["a"]].assign(clauses=table["a_total"])
    assert hs.s_curve(sized).table.equals(hs.s_curve(table).table)
    with refused("a_hits and a_total"):
        hs.s_curve(table[["a"]])
    with refused("unclear whether a holds counts"):
        hs.s_curve(sized.assign(a=table["a"] / 100))


@pytest.mark.filterwarnings("ignore:Left out of")
def test_ellegards_counts_give_the_slopes_of_rs_glm(capsys):
    path = shared("samples/tables/Ell53.csv")
    expected = {"NegD": 3.71, "NegQ": 3.45, "AffQTr": 3.58, "AffQIn": 3.76}
    found = hs.s_curve(hs.read_features(path), list(expected), years=(1400, 1575))
    assert found.table["slope"].round(2).to_dict() == expected and found.p_value > 0.5
    raw = pd.read_csv(path, sep="\t", comment="#")
    every = hs.s_curve(raw, "incoming", by="context", years=(1400, 1575)).table
    assert every["slope"][list(expected)].round(2).to_dict() == expected
    assert cli.main(["curves", str(path), "--features", "NegD", "--years", "1400", "1575"]) == 0
    assert "NegD,3.709" in capsys.readouterr().out


def test_published_tokens_are_counted_by_text():
    path = shared("samples/tables/noncaus_new_pub.xlsx")
    with refused("a row for each token", "variant='coding'"):
        hs.read_features(path)
    table = hs.read_features(path, variant="coding")
    assert table[["antic_hits", "zero_hits"]].sum().tolist() == [3209, 1945]
    assert hs.feature_columns(table) == ["antic", "zero"] and "language" in table


TOKENS = """id,Year,text,author,genre,clause,form,length
1,1500,A,Ann,law,neg,do,3
2,1500,A,Ann,law,neg,plain,7
3,1500,A,Ann,law,ask, Do,2
4,1500,A,Bo,verse,neg,do,9
5,1600,C,Cy,law,ask,plain,4
6,1600,C,Cy,law,ask,do,4
"""
LONG = "year;context;hits;total\n1500;neg;2;3\n1500;ask;1;1\n1600;ask;1;2\n"


def read(text, **options):
    return hs.read_features(File.of_bytes("a.csv", text.encode()), **options)


def test_tokens_and_counts_give_the_same_table():
    table = read(TOKENS, variant="FORM")
    assert table.index.get_level_values("text").tolist() == ["A (Ann)", "A (Bo)", "C"]
    assert table[["do_hits", "do_total"]].values.tolist() == [[2, 3], [1, 1], [1, 2]]
    assert table["genre"].tolist() == ["law", "verse", "law"] and "clause" not in table

    frame = pd.read_csv(File.of_bytes("", TOKENS.encode()).opener())[["Year", "clause", "form"]]
    frame["form"] = frame["form"].str.strip().str.lower()
    expected = read(LONG).filter(like="_").to_numpy()
    assert expected.tolist() == [[1, 1, 2, 3], [1, 2, 0, 0]]
    counted = frame.value_counts().rename("n").reset_index()
    for rows in (frame, counted, frame.assign(form=frame["form"] == "do")):
        found = hs.read_features(rows, variant="form", context="clause").filter(like="_")
        np.testing.assert_array_equal(
            found.iloc[:, ~found.columns.str.startswith("plain")], expected
        )
    hs.write_table(table, "again.csv")
    np.testing.assert_allclose(hs.read_features("again.csv")["do"], table["do"])


def test_doubtful_tallies_are_named():
    with pytest.warns(hs.HistsemWarning, match="1 rows.*form is blank"):
        assert read(TOKENS + "7,1600,C,Cy,law,ask,,1", variant="form")["do_total"].sum() == 6
    with refused("5 of 2", "whole numbers"):
        read(LONG + "1700;ask;5;2")
    with refused("'hits'", "is missing"):
        read(LONG + "1700;ask;;2")
    with refused("column headed total"):
        read(TOKENS, variant="length")
    with refused("variant=, context='kind'"):
        read(LONG.replace("context;hits", "kind;do"))


def test_the_upload_and_the_command_take_tokens(capsys):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"year": rng.integers(150, 170, 900) * 10})
    frame["form"] = np.where(rng.random(900) < expit((frame["year"] - 1600) / 30), "do", "plain")
    frame.to_csv("tokens.csv", index=False)
    for panel in (hs.widgets.segment(), hs.widgets.diahclust(), hs.widgets.s_curve()):
        panel.source.use(File.at("tokens.csv"))
        assert 'under "Count"' in panel.message
        panel.source.variant.value = "form"
        if "three" not in panel.message:  # DiaHClust needs more features
            assert eval(panel.view.code, {"hs": hs}).equals(panel.view.table)
    assert panel.view.table["midpoint_low"]["do"] < 1600 < panel.view.table["midpoint_high"]["do"]
    assert cli.main(["periods", "tokens.csv", "--variant", "form"]) == 0
    assert "do_low" in capsys.readouterr().out


@pytest.mark.parametrize(
    "rows",
    [
        "cat_NOUN\t1900\t9\t1\ncat\t1900\t4\t1\ncat\t1902\t6\t2\nCat\t1900\t1\t1\n",
        "cat_NOUN\t1900,9,1\ncat\t1900,4,1\t1902,6,2\r\nCat\t1900,1,1\n",
    ],
)
def test_google_books_rows(rows):
    Path("grams.gz").write_bytes(gzip.compress(rows.encode()))
    Path("totals").write_text(" \t1899,5,1,1\t1900,2000000,9,9\t1901,7,1,1\t1902,500000,9,9\t")
    assert hs.read_series("grams.gz", "cat", totals="totals").to_dict() == {
        1900: 2,
        1901: 0,
        1902: 12,
    }
    with pytest.warns(hs.HistsemWarning, match="raw counts"):
        assert hs.read_series("grams.gz", "cat").tolist() == [4, 0, 6]
    with refused("several n-grams"):
        hs.read_series("grams.gz")
    with refused("no n-gram 'CAT'", "Cat"):
        hs.read_series("grams.gz", "CAT")


@pytest.mark.parametrize("pooled", [False, True])
def test_the_intervals_of_period_means_cover(pooled):
    rng, covered = np.random.default_rng(3), []
    for _ in range(25):
        total = 20 + rng.geometric(0.005, 400)
        hits = rng.binomial(total, rng.beta(2, 8, 400))
        table = dated(100 * hits / total).assign(f0_hits=hits, f0_total=total)
        summary = hs.Periods.from_boundaries(table, range(1200, 2100, 75)).summary(pooled=pooled)
        covered += summary.eval("0 <= f0_low <= 20 <= f0_high <= 100").tolist()
    assert 0.92 <= np.mean(covered) <= 0.98


def test_other_values_get_students_interval():
    values = np.random.default_rng(4).normal(size=9)
    summary = hs.Periods.from_boundaries(dated(values), [1240]).summary()
    expected = stats.ttest_1samp(values[:8], 0).confidence_interval()
    np.testing.assert_allclose(summary.loc[1, ["f0_low", "f0_high"]].astype(float), expected)
    assert np.isnan(summary.loc[2, "f0_low"])


def by_genre(rng, step):
    """Sermons score higher, and crowd the middle third."""
    sermon = rng.random(60) < np.repeat([0.1, 0.85, 0.1], 20)
    table = dated(3 * sermon + step * (np.arange(60) >= 30) + rng.normal(size=60))
    return table.assign(genre=np.where(sermon, "sermon", "saga"))


def test_allowing_for_genre_removes_its_periods_and_keeps_real_ones():
    rng = np.random.default_rng(5)
    tables = [by_genre(rng, 0) for _ in range(40)]
    assert np.mean([len(hs.segment(t, shuffles=99)) > 1 for t in tables]) > 0.9
    assert (
        np.mean([len(hs.segment(t, allow_for="genre", shuffles=99)) > 1 for t in tables]) <= 0.075
    )
    assert hs.segment(by_genre(rng, 4), allow_for="Genre").cuts.tolist() == [30]


@pytest.mark.parametrize("seed", range(3))
def test_vnc_on_profiles_equals_a_plain_loop(seed):
    counts = np.random.default_rng(seed).poisson(5, (12, 6))
    table = pd.DataFrame(counts, pd.Index(range(1800, 1920, 10), name="decade"))
    table.columns = ["total", "year", "n", "id", "war", "words"]  # all of them collocates
    periods, costs, cuts = [[row] for row in counts], [], []
    while len(periods) > 1:
        means = [np.mean(period, axis=0) for period in periods]
        prices = [1 - stats.pearsonr(a, b)[0] for a, b in pairwise(means)]
        i = int(np.argmin(prices))
        costs.append(prices[i])
        cuts.append(sum(map(len, periods[: i + 1])))
        periods[i : i + 2] = [periods[i] + periods[i + 1]]
    long = table.rename_axis(index="period", columns="collocate").stack().rename("count")
    for given in (table[::-1], long[long > 0].reset_index()):
        tree = hs.vnc(given, cost="correlation")
        np.testing.assert_allclose(tree.merges["cost"], costs)
        assert tree.cut(3).cuts.tolist() == sorted(cuts[-2:])


def test_a_treebank_gives_a_row_for_each_clause_or_phrase():
    Path("a.psd").write_text(
        "((IP-MAT (VBD Saw) (NP-SBJ (PRO he)) (NP-OB1 (D the) (N ship))) (ID A,1))"
        "((IP-MAT (NP-SBJ (PRO he)) (HVD had) (NP-OB1 (PRO it)) (VBN seen)) (ID A,2))"
        "((IP-MAT (NP-OB1 *T*-1) (NP-SBJ (PRO he)) (VBD saw)) (ID A,3))"
    )
    bank = hs.read_treebank("a.psd", pd.DataFrame({"file": ["a"], "year": [1400], "author": ["X"]}))
    features = {name: hs.POSTER_FEATURES[name] for name in ("V1", "VO")}
    rows, counts = bank.tokens(features), bank.count(features).iloc[0]
    assert rows.loc[0, ["year", "text", "author", "id"]].tolist() == [1400, "a", "X", "A,1"]
    for name in features:
        assert [rows[name].sum(), rows[name].count()] == counts[
            [f"{name}_hits", f"{name}_total"]
        ].tolist()
    assert hs.read_features(rows, variant="V1")["V1"].tolist() == [counts["V1"]]
    objects = bank.tokens({"pronoun": lambda node: node.find("PRO")}, phrases="NP-OB1")
    assert objects[["words", "pronoun"]].values.tolist() == [["the ship", False], ["it", True]]
