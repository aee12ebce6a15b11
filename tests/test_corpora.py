import gzip
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from support import refused
from texts import conllu, contents, write

import histsem as hs

FRAME = pd.DataFrame({"year": [1851, 1994, 1995], "text": ['A "gay", café;\nday', "nan", "null"]})
EXPECTED = [(1851, "a gay café day"), (1994, "nan"), (1995, "null")]


def folder(names, encoding="utf-8"):
    for name, text in zip(names, FRAME["text"]):
        Path("texts", name).parent.mkdir(parents=True, exist_ok=True)
        Path("texts", name).write_text(text, encoding)
    return "texts"


TABLES = {
    "a.csv": lambda p: FRAME.to_csv(p),
    "b.csv.bz2": lambda p: FRAME.rename(columns=str.title).to_csv(
        p, sep=";", encoding="cp1252", index=False
    ),
    "c.tsv": lambda p: FRAME.to_csv(p, sep="\t", encoding="utf-16", index=False),
    "d.xlsx": lambda p: FRAME.to_excel(p, startrow=2),
    "e.parquet": FRAME.to_parquet,
    "f.jsonl.xz": lambda p: FRAME.to_json(p, orient="records", lines=True),
    "f.json": lambda p: FRAME.to_json(p, orient="records", indent=2),
    "g.csv": lambda p: (
        FRAME.drop(columns="year")
        .assign(Date=["3 May 1851", "1994-01-02T10:30", "19950102"])
        .to_csv(p)
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_tables(name):
    TABLES[name](name)
    assert contents(hs.read_corpus(name)) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "names",
    [
        ["1851_a.txt", "b (1994).TXT", "fic_1995_2001.txt"],
        ["1851/001.txt", "1994/x/a.txt", "1990s/2001_1995.txt"],
    ],
)
def test_folders_and_archives(names, encoding):
    folder(names, encoding)
    Path("texts/.DS_Store").write_bytes(b"\0")
    for source in (
        "texts",
        shutil.make_archive("a", "zip", "texts"),
        shutil.make_archive("a", "gztar", "texts"),
    ):
        assert contents(hs.read_corpus(source)) == EXPECTED


def test_a_serial_number_is_not_taken_for_the_year_of_a_dated_folder():
    with refused("text1001.txt", "says 1001", "folder 1850"):
        hs.read_corpus(folder(["1850/text1001.txt"]))


def test_metadata_and_files_that_are_not_read():
    folder(["Emma.txt", "sub/b.txt", "1700.txt"])
    table = pd.DataFrame(
        {"File": ["emma", "sub\\b.txt", "1700.txt"], "Year": FRAME["year"], "Genre": list("xyz")}
    )
    corpus = hs.read_corpus("texts", metadata=table)
    assert contents(corpus) == EXPECTED and corpus.documents["genre"].tolist() == list("zxy")
    table.loc[3] = ["lost.txt", 1900, "x"]
    table.to_excel("texts/metadata.xlsx", index=False)
    Path("texts/1900.docx").write_bytes(b"PK")
    with pytest.warns(hs.HistsemWarning) as caught:
        assert contents(hs.read_corpus("texts")) == EXPECTED
    unused, unread = (str(warning.message) for warning in caught)
    assert "no such file: lost.txt" in unused and "Left out: 1900.docx" in unread


TAGGED = {
    "a.conllu": conllu(
        "# newdoc id = x",
        "# date = 1851-01-01",
        "1-2 Dogsran _ _",
        "1 Dogs dog NOUN",
        "2 ran run VERB",
        "3 . . PUNCT",
    ),
    "fic_1851_7.txt": "@@7\t\tfo\nDogs\tdog\tnn2\nran\trun\tvvd_vvn\n.\t.\ty\n",
    "1851.wlp": "7\t1\tDogs\tdog\tnn2\n7\t2\tran\trun\tvvd\n7\t3\t.\t.\ty\n",
    "a.xml": '<TEI><teiHeader><sourceDesc><date when="1851"/></sourceDesc></teiHeader>'
    '<text><body><w lemma="dog" pos="NOUN">Dogs</w>'
    '<w lemma="run" pos="VERB">ran</w><pc>.</pc></body></text></TEI>',
}


@pytest.mark.parametrize("name", TAGGED)
def test_tagged_files_by_word_and_by_lemma(name):
    Path(f"{name}.gz").write_bytes(gzip.compress(TAGGED[name].encode()))
    assert contents(hs.read_corpus(f"{name}.gz")) == [(1851, "dogs ran")]
    corpus = hs.read_corpus(f"{name}.gz", lemmas=True)
    assert corpus.pos.to_dict() == {"dog": "NOUN", "run": "VERB"}
    assert hs.concordance(corpus, "run").values[0, 2:5].tolist() == ["Dogs", "ran", "."]
    for query in ("{Dog} {run}", "dogs {r*}"):
        assert hs.concordance(hs.read_corpus(f"{name}.gz"), query)["word"].tolist() == ["Dogs ran"]


def test_tei_text_and_date():
    Path("novel.xml").write_text(
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><publicationStmt><date>2019</date>'
        '</publicationStmt><sourceDesc><bibl><date>1990</date></bibl><bibl type="firstEdition">'
        "<date>1851</date></bibl></sourceDesc></teiHeader><text><front>title</front><body><l>one"
        '</l><l><hi>T</hi>wo<note>no</note> th-<lb/>ree fo<lb break="no"/>ur<lb/><choice><sic>fiv'
        "</sic><corr>five</corr></choice></l></body></text></TEI>"
    )
    assert contents(hs.read_corpus("novel.xml")) == [(1851, "one two three four five")]


def test_own_tokenizer_and_lexicons():
    corpus = hs.read_corpus(FRAME, tokenizer=lambda text: text.split(","))
    assert corpus.words[corpus.tokens(0)].tolist() == ['A "gay"', " café;\nday"]
    assert hs.concordance(corpus, 'A "gay"')["right"].tolist() == [", café; day"]
    Path("tags.csv").write_text("Word;Tag;Count\nGay;JJ;6\ngay;NN;4\nday;NN;1\nday;VB;1\nnan;n;1")
    assert hs.read_corpus(FRAME, pos="tags.csv").pos.to_dict() == {"gay": "ADJ", "nan": "NOUN"}
    for language, noun, verb in [
        ("english", "horse", "went"),
        ("French", "cheval", "allait"),
        ("german", "pferd", "ging"),
    ]:
        assert hs.read_corpus(FRAME, pos=language).pos[[noun, verb]].tolist() == ["NOUN", "VERB"]


def test_summary_says_what_is_thin():
    frame = pd.DataFrame(
        {"year": [1850] * 5 + [1860, 1870], "text": ["a " * 50_000] * 5 + ["a " * 300_000, ""]}
    )
    summary = hs.read_corpus(frame).summary()
    assert summary[["n_documents", "n_words"]].values.tolist() == [
        [5, 250_000],
        [1, 300_000],
        [1, 0],
    ]
    assert summary["note"].tolist() == [
        "",
        "too thin: under 5 documents",
        "too thin: under 200,000 words",
    ]


@pytest.mark.parametrize(
    ("name", "content", "causes"),
    [
        ("emma.txt", b"a", ["no year"]),
        ("1949_1984.txt", b"a", ["several years"]),
        (
            "a.jsonl",
            b'{"year": 1850, "text": "a"}\n{"year": null, "text": "b"}',
            ["line 2", "no year"],
        ),
        ("a.jsonl", b'{"year": 1850, "text": "a"}\n{"year": 18', ["line 2", "JSON"]),
        ("a.jsonl", b'{"year": 1850, "text": null}', ["line 1", "no text"]),
        ("a.csv", b"year,body\n1850,a", ["no column named text", "body"]),
        ("a.csv", b"year,text\n1850,a\n1860,b,c\n1870,d", ["line 3", "quotation marks"]),
        ("1850.txt.gz", gzip.compress(b"a b c" * 99)[:-9], ["cut short"]),
        ("a.zip", b"PK\3\4", ["damaged"]),
        ("a.xlsx", b"PK\3\4", ["damaged"]),
        ("a.parquet", b"PAR1", []),
        ("1850.xml", b"<TEI><text>", ["line 1"]),
        ("1850.conllu", b"1\ta\n", ["line 1", "10 columns"]),
        ("1850.pdf", b"%PDF", ["Save it as .txt"]),
    ],
)
def test_bad_files_name_the_cause(name, content, causes):
    Path(name).write_bytes(content)
    with refused(name, *causes):
        hs.read_corpus(name)


def test_archives_are_never_unpacked_and_limits_hold(monkeypatch, tmp_path):
    with zipfile.ZipFile("a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("../1850.txt", "word " * 1000)
    assert len(hs.read_corpus("a.zip")) == 1 and not (tmp_path.parent / "1850.txt").exists()
    monkeypatch.setattr(hs.io.tables.rows, "MAX_DOCUMENT", 1000)
    with refused("1850.txt", "over the limit"):
        hs.read_corpus("a.zip")


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.jsonl.gz", '{"year": 1850, "text": "%s"}'), ("a.csv.gz", "year,text\n1850,%s")],
)
def test_a_document_over_the_limit_is_refused_before_its_end(name, content, monkeypatch):
    monkeypatch.setattr(hs.io.tables.rows, "MAX_DOCUMENT", 1_000_000)
    monkeypatch.setattr(hs.io.files, "MAX_JUDGED", 1000)
    # Reading to the end would meet the cut, and give another message.
    Path(name).write_bytes(gzip.compress((content % ("word " * 2_000_000)).encode())[:-20])
    with refused(name, "over the limit"):
        hs.read_corpus(name)


def test_deep_json_is_refused():
    Path("a.json").write_text("[" * 100_000)
    with refused("a.json", "nested too deeply"):
        hs.read_corpus("a.json")


@pytest.mark.parametrize(
    ("suffix", "content"),
    [("json", '[{"year": 1850, "text": "%s"}]'), ("csv", "year,text\n1850,%s")],
)
def test_a_compressed_tar_is_not_rewound_for_each_member(suffix, content, monkeypatch):
    write({f"{i}.{suffix}": content % (f"w{i} " * 9000) for i in range(20)})
    archive, rewinds = shutil.make_archive("a", "gztar", "texts"), []
    rewind = gzip._GzipReader._rewind
    monkeypatch.setattr(gzip._GzipReader, "_rewind", lambda self: rewinds.append(rewind(self)))
    assert len(hs.read_corpus(archive)) == 20 and len(rewinds) <= 2


@pytest.mark.parametrize("source", [3, None, [pd.DataFrame()]])
def test_a_source_of_the_wrong_type(source):
    with refused("Expected a table of texts"):
        hs.read_corpus(source)


@pytest.mark.parametrize("texts", [['"a, b;"', "c d", "e"], ["x; y", "a; b", '"c; d"']])
def test_semicolons_in_the_texts_of_a_comma_file(texts):
    Path("t.csv").write_text("year,text\n" + "".join(f"1850,{text}\n" for text in texts))
    corpus = hs.read_corpus("t.csv")
    assert [corpus.text(i) for i in range(3)] == [text.strip('"') for text in texts]
