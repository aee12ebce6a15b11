"""Which rows and columns of a table are taken, and for what."""

import gzip
import io
import pickle
import tracemalloc
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from support import refused

import histsem as hs
from histsem.cli import main

pytestmark = pytest.mark.filterwarnings("ignore::histsem.HistsemWarning")

BOOKKEEPING = """No.,year,Century,Word count,V1
1,1150,12,900,20
2,1250,13,4100,21
3,1350,14,2300,19"""
GAPS = "text,year,a,b,c\nA,1200,1,2,9\nB B,1300,2,,1\nC,,3,1,4\nD,1500,4,7,2\nE,1600,9,5,3"
LONG = "Year,Phrase,Frequency\n1900,blorp,1\n1901,blorp,2\n1900,snee,500\n1901,snee,600"


def read(text, name="t.csv", **options):
    Path(name).write_text(text, "utf-8")
    return hs.read_features(name, **options)


def frame(text):
    return pd.read_csv(io.StringIO(text))


def years(table):
    return table.index.get_level_values(0).tolist()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
    return book


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("Text,Year of composition,V1\nSaga,1150,20\nSermon,1250,21", [1150, 1250]),
        ("Text,Year (AD),V1\nSaga,1150,20\nSermon,1250,21", [1150, 1250]),
        ("Text,pub_year,V1\n1984,1949,1\n2001: An Odyssey,1968,2", [1949, 1968]),
        ("text,period,V1\n1150.A,1,20\n1450.C,2,5", [1150, 1450]),
        ("text,year,V1\nA,750 BC,20\nB,700 BC,21\nC,AD 450,5", [-750, -700, 450]),
        ("text,year,V1\nA,14,20\nB,397,21", [14, 397]),
        ("Titel,Entstehungsjahr,V1\nA,1150,20\nB,1250,21", [1150, 1250]),
        (
            "text,birth_year,ms_date,year written,V1\nA,1100,1400,1150,2\nB,1210,1300,1250,1",
            [1150, 1250],
        ),
        ("period,start,end,V1\n1,1150,1249,20\n2,1250,1349,21", [1150, 1250]),
        ("nr,saga,V1\n1,1150.A,20\n2,1250.B,21", [1150, 1250]),
    ],
)
def test_the_year_is_found_alike_in_files_and_frames(text, right):
    for table in (read(text), hs.read_features(frame(text)), hs.vnc(frame(text)).features):
        assert (years(table), hs.feature_columns(table)) == (right, ["V1"])


def test_years_that_cannot_be_told_are_asked_for():
    text = "text,ms_year,print_year,V1\nA,1150,1800,1\nB,1250,1700,2"
    with refused("ms_year, print_year", "year='ms_year'"):
        read(text)
    assert years(read(text, year="MS_year")) == [1150, 1250]
    with refused("no column of years", "year='Entstehung'"):
        read("text,Entstehung,V1\nA,1150,1\nB,1250,2")
    with refused("no column of years"):
        hs.segment(pd.DataFrame({"V1": range(9)}).query("V1 != 3"))


def test_an_index_of_years_beats_counts_of_the_word_year():
    table = hs.read_features(pd.DataFrame({"year": [7, 9], "id": [1.5, 2]}, [1900, 1910]))
    assert (years(table), hs.feature_columns(table)) == ([1900, 1910], ["year", "id"])


def test_ranges_are_periods_from_their_first_year_to_their_last():
    read("# rates per thousand\nperiod,rate\n1500-1549,3\n1550-1649,9\n1650-1699,20")
    series = hs.read_series("t.csv")
    assert series.to_dict() == {1500: 3, 1550: 9, 1650: 20}
    assert hs.vnc(series).cut(3).names == ["1500-1549", "1550-1649", "1650-1699"]
    touching = read("Period,V1\nME1 (1150-1250),1\nME2 (1250-1350),2")
    assert hs.vnc(touching).cut(2).names == ["1150-1249", "1250-1350"]


def test_bookkeeping_is_set_aside_and_named():
    with pytest.warns(hs.HistsemWarning, match=r"No\. \(row numbers\).*Century.*Word count"):
        table = read(BOOKKEEPING)
    roles = {"No.": "row numbers", "Century": "dates", "Word count": "size", "V1": "feature"}
    for source in (table, pickle.loads(pickle.dumps(table)), table.iloc[::2], frame(BOOKKEEPING)):
        assert hs.vnc(source).cut(2).columns.to_dict() == roles
    assert "Features: V1. Set aside: No. (row numbers)" in repr(hs.segment(table))
    assert hs.feature_columns(table.join(table["V1"].rename("V2"))) == ["V1", "V2"]


@pytest.mark.parametrize(
    "heading", ["Unnamed: 0", "id", "text_id", "TextID", "#", "X", "...1", "index", "Lfd", "copied"]
)
def test_row_numbers_and_second_dates_do_not_make_periods_of_noise(heading):
    dates = np.arange(1200, 1800, 20)
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 3)), columns=list("abc"))
    table = noise.assign(year=dates, text=[f"t{i}" for i in range(30)])
    padded = table.assign(**{heading: dates + 35 if heading == "copied" else range(1, 31)})
    padded = padded.sample(frac=1, random_state=0)
    for source in (padded, read(padded.to_csv(index=False)), read(padded.to_csv())):
        assert hs.segment(source).p_value == hs.segment(table).p_value
        assert hs.diahclust(source).periods.names == hs.diahclust(table).periods.names


def test_the_counts_behind_a_dropped_feature_do_not_become_features():
    table = hs.datasets.icepahc()
    others = [name for name in hs.feature_columns(table) if name != "VO"]
    assert hs.feature_columns(table.drop(columns="VO")) == others


def test_other_ways_to_head_the_bookkeeping():
    headings = "year,Text no.,month,genre,Tokens in text,No. of words,V1 N,V1"
    table = read(f"{headings}\n1150,101,3,1,500,400,70,20.5\n1250,205,7,2,700,600,90,21")
    assert hs.column_roles(table).tolist() == [
        "ids",
        "dates",
        "ids",
        "size",
        "size",
        "counts",
        "feature",
    ]


def test_words_as_columns_are_features():
    table = read("year,file,start,folder\n1900,1.5,7,2\n1910,2.5,9,3")
    assert hs.feature_columns(table) == ["file", "start", "folder"]
    assert hs.Periods.from_boundaries(table, [1910]).summary()["start"].tolist() == [1900, 1910]
    counts = read("year,no,name,period,century\n1900,512,7,40,80\n1910,430,9,31,95")
    assert hs.feature_columns(counts) == ["no", "name", "period", "century"]


def test_features_chooses_even_what_would_be_set_aside():
    for source in ("t.csv", read(BOOKKEEPING), frame(BOOKKEEPING)):
        table = hs.read_features(source, features=["century", "Word count"])
        assert hs.segment(table).columns.tolist() == [
            "row numbers",
            "feature",
            "feature",
            "not chosen",
        ]
    assert hs.read_series("t.csv", "word count").tolist() == [900, 4100, 2300]
    with refused("no column V2", "V1"):
        hs.read_features("t.csv", features="V2")
    with refused("numbers", "genre"):
        hs.read_features(hs.datasets.icepahc(), features=["genre"])


def test_totals_at_the_foot_are_left_out_and_named():
    with pytest.warns(hs.HistsemWarning, match="line 4 .Mean.*line 5 .Total"):
        table = read("text,year,V1\nA,1150,1\nB,1250,3\nMean,1200,2\nTotal,,4")
    assert table["V1"].to_dict() == {(1150, "A"): 1, (1250, "B"): 3}
    text = "text,year,century,V1\nA,1150,12,1\nMean (SD),1200,12.5,2\nB,1250,13,3\nMax,1250,13,3"
    for table in (read(text), hs.read_features(frame(text))):
        assert (years(table), hs.feature_columns(table)) == ([1150, 1250], ["V1"])
    assert len(read("year,author,V1\n1150,Mean Streets,1\n1250,Min,3\n1300,Max,4")) == 3


@pytest.mark.parametrize(
    "cells", [("50% (10)", "55% (11)"), ("<5", "7"), ("3*", "n.d."), ("20%", "0.19")]
)
def test_oddly_typed_numbers_are_refused_by_name(cells):
    text = "year,V1,z,VO\n1150,20,–0.5,{}\n1250,21,–1.2,{}".format(*cells)
    with refused("'VO'", "features=['V1', 'z']"):
        read(text)
    assert read(text, describe="VO")["VO"].tolist() == list(cells)
    assert read(text, features=["V1", "z"])["z"].tolist() == [-0.5, -1.2]
    with refused("'VO'"):
        hs.segment(frame(text).drop(columns="z"))


def test_a_column_of_numbers_with_more_words_than_numbers_is_not_dropped():
    with refused("'b'", "'absent'"):
        read("year,a,b\n1200,1,absent\n1300,2,absent\n1400,1,absent\n1500,5,3.5\n1600,5,2")


def test_excel_percentages_on_two_scales_are_refused():
    book = workbook(Data=[["year", "V1"], [1900, 0.2], [1910, 0.21], [1920, 0.19]])
    book["Data"]["B2"].number_format = book["Data"]["B3"].number_format = "0%"
    book.save("t.xlsx")
    with refused("'V1'", "1920", "0.19% or 19%"):
        hs.read_series("t.xlsx")


def test_the_one_sheet_with_a_table_is_read():
    data, notes = [["year", "V1"], [1900, 20], [1910, 21]], [["V1", "verb first"], ["by", "hand"]]
    workbook(Notes=notes, Data=data, Title=[["Counted from the edition"]]).save("t.xlsx")
    with pytest.warns(hs.HistsemWarning, match="Notes, Title"):
        assert hs.read_series("t.xlsx").tolist() == [20, 21]
    workbook(Notes=notes, One=data, Two=data).save("t.xlsx")
    with refused("One, Two", "sheet='One'"):
        hs.read_series("t.xlsx")


def test_several_series_never_run_together():
    sparse = LONG + "\n1902,snee,1\n1903,zug,2\n1903,blorp,1"
    crossed = "kind,year,n\na,1900,1\na,1901,2\nb,1900,3\nb,1901,4"
    alternating = "word,year,n\na,1900,5\nb,1901,3\na,1902,6\nb,1903,2"
    assert len(read(crossed.replace("kind", "name"), describe="name")) == 4
    for text in (LONG, sparse, crossed, crossed.replace("kind", "name"), alternating):
        with refused("several series"):
            read(text)
        with refused("several series"):
            hs.vnc(frame(text))
    assert len(read(LONG, describe="Phrase")) == 4
    assert len(read("year,genre,V1\n1900,a,1\n1900,a,2\n1910,b,3\n1910,a,4")) == 4


def test_incomplete_texts_can_be_left_out_in_python():
    with refused("'b' of text 'B B' is missing", "exclude=['B B', 'C']", "features=['a', 'c']"):
        read(GAPS)
    with pytest.warns(hs.HistsemWarning, match="B B, C"):
        skipped = read(GAPS, incomplete="skip")
    assert years(skipped) == [1200, 1500, 1600] and skipped.equals(read(GAPS, exclude=["b b", "C"]))
    assert len(read(GAPS, features=["a", "c"], exclude="C")) == 4
    assert years(hs.read_features(frame(GAPS), incomplete="skip")) == [1200, 1500, 1600]


def test_the_command_speaks_of_its_own_options(capsys):
    Path("t.csv").write_text(GAPS)
    assert main(["periods", "t.csv"]) == 1
    message = capsys.readouterr().err
    assert "--exclude 'B B' C" in message and "--features a c" in message and "=" not in message
    assert main(["periods", "t.csv", "--exclude", "B B", "C"]) == 0
    capsys.readouterr()
    assert (
        main(["periods", "t.csv", "--features", "a", "--incomplete", "skip", "--weights", "c"]) == 0
    )
    shown = capsys.readouterr()
    assert shown.out.startswith("period,start,end,n_texts,a,a_low,a_high\n")
    assert "Features: a. Set aside: b, c (not chosen)" in shown.err


def upload(panel, text):
    Path("t.csv").write_text(text)
    button = next(c for c in panel.children[0].children if c.description.startswith("Upload"))
    sent = {"name": "t.csv", "type": "", "size": 0, "content": memoryview(text.encode())}
    sent["last_modified"] = pd.Timestamp(0, tz="UTC")
    button.set_trait("value", {"t.csv": sent} if isinstance(button.value, dict) else [sent])


def test_a_panel_offers_incomplete_texts_and_columns_that_were_set_aside():
    panel = hs.widgets.segment()
    upload(panel, GAPS)
    assert panel.view is None and '"Leave out"' in panel.message and "=" not in panel.message
    panel.controls["exclude"].value = ["B B", "C"]
    assert panel.view.table["n_texts"].sum() == 3
    pd.testing.assert_frame_equal(eval(panel.view.code, {"hs": hs}), panel.view.table)
    upload(panel, BOOKKEEPING)
    choices = panel.controls["features"]
    assert (choices.value, choices.options) == (("V1",), ("V1", "No.", "Century", "Word count"))
    assert "No. (row numbers)" in panel.message
    choices.value = ["Word count"]
    assert list(panel.view.table)[3:4] == ["Word count"]
    pd.testing.assert_frame_equal(eval(panel.view.code, {"hs": hs}), panel.view.table)


def test_the_panel_for_one_feature_names_the_texts_that_lack_it():
    panel = hs.widgets.vnc(hs.datasets.icepahc(), n_periods=2)
    upload(panel, GAPS)
    panel.controls["choice"].value = "b"
    assert panel.view.table["n_texts"].sum() == 3 and "B B, C" in panel.message


@pytest.mark.parametrize("name", ["t.csv", "t.tsv", "t.xlsx"])
def test_what_write_table_wrote_opens_whole(name):
    index = pd.MultiIndex.from_arrays(
        [[-50, 397, 1949, 1949, 1950], ["# 1", "=A", "1984", 'a "b", c', "Total"]],
        names=["year", "text"],
    )
    columns = {"-ing": [0.5, 1, 2, 3, 4], "size": [1.5, 2, 3, 4, 5], "clauses": [9.0, 8, 7, 6, 5]}
    table = pd.DataFrame(columns, index).assign(genre=pd.Categorical(list("aabba")))
    for each in (table, hs.datasets.icepahc(), hs.read_features(frame(BOOKKEEPING))):
        hs.write_table(each, name, overwrite=True)
        again = hs.read_features(name)
        pd.testing.assert_frame_equal(again, each, check_dtype=False, check_categorical=False)
        assert hs.feature_columns(again) == hs.feature_columns(each)
    hs.write_table(pd.Series([1.5, 2], [1900, 1910]), name, overwrite=True)
    assert hs.read_series(name).to_dict() == {1900: 1.5, 1910: 2}


@pytest.mark.parametrize(
    ("rows", "texts"),
    [
        (['"Mind the kettle', '"Hello," he said.', 'She left."'], None),
        (['"Mind the kettle', "No.", 'She left."'], None),
        (['"One\n\n\tTwo ""2"""', '"a\tb"', '"c"'], ['One\n\n\tTwo "2"', "a\tb", "c"]),
    ],
)
def test_quotation_marks_between_tabs(rows, texts):
    Path("t.tsv").write_text("year\ttext\n" + "".join(f"18{i}0\t{r}\n" for i, r in enumerate(rows)))
    records = hs.io.tables.rows.records_of(hs.io.files.File.at("t.tsv"), ["text"])
    assert [record["text"] for _, record in records] == (texts or rows)
    assert len(hs.read_corpus("t.tsv").documents) == 3


@pytest.mark.parametrize("line", [b"word " * 20, b"word " * 19 + b"word\n"])
def test_a_cell_over_the_limit_is_refused_before_it_is_held(line):
    megabyte = gzip.compress(line * 10_000)
    parts = [gzip.compress(b'year,text\n1850,"'), megabyte * 600, gzip.compress(b'"\n')]
    Path("t.csv.gz").write_bytes(b"".join(parts))
    tracemalloc.start()
    try:
        with refused("t.csv.gz", "500 MB"):
            hs.read_corpus("t.csv.gz")
        assert tracemalloc.get_traced_memory()[1] < 200e6
    finally:
        tracemalloc.stop()


def test_wrong_types_are_named():
    for wrong in (None, 3, ["t.csv"], hs.vnc({1900: 1, 1910: 2})):
        with refused("Expected the path"):
            hs.read_series(wrong)
    with refused("Expected a column's name"):
        read(BOOKKEEPING, features=3)


@pytest.mark.parametrize("top", ["", "word\tscore\n", "Gold, 2020\n\nword\tscore\n", "# by hand\n"])
def test_gold_files(top):
    Path("gold.txt").write_text(f"{top}word\t0,9\nyear\t0,5\n1984\t0,1\n")
    found = hs.evaluate({"word": 3, "year": 2, "1984": 1}, "gold.txt")
    assert (found["n_scored"], found["spearman"]) == (3, pytest.approx(1))


@pytest.mark.parametrize("first", ["", "about 0.9", "inf", "NA"])
def test_a_gold_word_without_a_number_is_no_heading(first):
    Path("gold.txt").write_text(f"a\t{first}\nb\t0.5\nc\t0.1\nd\t0")
    with refused("gold.txt, line 1"):
        hs.evaluate({"a": 4, "b": 3, "c": 2, "d": 1}, "gold.txt")


@pytest.mark.parametrize(("last", "words"), [("Total\t0.6", 3), ("total\t0.7", 4)])
def test_total_is_a_gold_word_unless_it_adds_up(last, words):
    Path("gold.txt").write_text(f"a\t0.5\nb\t0.1\nc\t0\n{last}")
    assert hs.evaluate({"a": 3, "b": 2, "c": 1, "total": 4}, "gold.txt")["n_scored"] == words


YEAR_HEADINGS = ["year", "YEAR", "Date", "Year (AD)", "pub_year", "Jahr", "Année", " year "]
YEAR_FORMS = ["{}", "{}-03-01", "1.3.{}", "c. {}", "AD {}", "{}.0", "March {}"]
FORMATS = [".csv", ".tsv", ".txt", ".csv.gz", ".csv.xz", ".xlsx"]


@pytest.mark.parametrize("seed", range(120))
def test_a_known_table_survives_the_usual_variations(seed):
    rng = np.random.default_rng(seed)

    def pick(choices):
        return choices[rng.integers(len(choices))]

    n, suffix = rng.integers(3, 12), FORMATS[seed % len(FORMATS)]
    dates = np.sort(rng.choice(np.arange(1000, 2020), n, replace=False))
    names = [f"{pick(['Þórðar saga', 'Sermon, I', 'Lettre'])} {chr(65 + i)}" for i in range(n)]
    values = rng.normal(10, 20, (n, 3)).round(2)
    separator = "\t" if suffix == ".tsv" else pick(",;\t|")
    mark, minus, unit, form = pick(".,"), pick("-−–"), pick(["", "%", " %"]), pick(YEAR_FORMS)

    def typed(value):
        text = f"{value:.2f}{unit}".replace(".", mark).replace("-", minus)
        return value if suffix == ".xlsx" and not unit else text

    columns = {pick(YEAR_HEADINGS): [form.format(year) for year in dates], "Text": names}
    columns |= {f"f{j}": [typed(value) for value in values[:, j]] for j in range(3)}
    extras = {"No.": range(1, n + 1), "Century": dates // 100 + 1, "Genre": ["saga"] * n}
    columns |= {name: cells for name, cells in extras.items() if rng.random() < 0.4}
    table = pd.DataFrame(columns).sample(frac=1, random_state=seed)
    table = table[sorted(table, key=lambda name: (name[0] == "f") or rng.random())]
    rows = [list(table), *table.astype(object).values.tolist()]
    if rng.random() < 0.3:
        rows.append(["Total" if h == "Text" else typed(1.25) if h[0] == "f" else "" for h in table])
    rows = pick([[], [["Rates by year"], []], [["Counted in", "2021"]]]) + rows
    rows += pick([[], [[], ["Source: our counts"]]])
    sheet, path = pd.DataFrame(dict(enumerate(row)) for row in rows), f"t{suffix}"
    if suffix == ".xlsx":
        sheet.to_excel(path, header=False, index=False, startcol=pick([0, 2]))
    else:
        encoding = pick(["utf-8", "utf-8-sig", *["cp1252"] * (minus != "−")])
        ending = pick(["\n", "\r\n"])
        options = {"sep": separator, "encoding": encoding, "lineterminator": ending}
        sheet.to_csv(path, header=False, index=False, **options)
    found = hs.read_features(path)
    assert found.index.tolist() == list(zip(dates, names))
    assert hs.feature_columns(found) == ["f0", "f1", "f2"]
    np.testing.assert_allclose(found[["f0", "f1", "f2"]], values)
