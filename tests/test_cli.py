import io
from pathlib import Path

import nbformat.v4 as v4
import pandas as pd
import pytest
from archives import write_archive
from support import serving, topic_frame

import histsem as hs
from histsem import cli
from histsem.course import notebooks as course


def run(capsys, line):
    status = cli.main(line.split())
    return status, *capsys.readouterr()


def test_train_then_change(capsys):
    topic_frame().to_csv("texts.csv")
    line = (
        "train texts.csv --period 1850-1859,1860-1869 --dimensions 8 --min-count 5 --out v.histsem"
    )
    status, out, err = run(capsys, line)
    assert (
        status == 0 and out.splitlines()[1] == "1850,1850,1850,20,8000,72" and "Weak periods" in err
    )
    assert run(capsys, line)[0] == 1
    status, out, _ = run(capsys, "change v.histsem --words a1 b2 -k 7")
    expected = hs.change(hs.load("v.histsem"), ["a1", "b2"], k=7).drop(columns="pos")
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(out)).drop(columns="pos"), expected)


@pytest.mark.parametrize(
    ("options", "starts"),
    [
        ("", [1150, 1882]),
        ("--method vnc --columns V1 --n-periods 2", [1150, 1835]),
        ("--method diahclust --exclude 1830.HELLISMENN", [1150, 1250, 1450, 1650, 1883]),
    ],
)
def test_periods(capsys, options, starts):
    hs.write_table(hs.datasets.icepahc(), "t.csv")
    assert run(capsys, f"periods t.csv --out p.csv {options}")[0] == 0
    assert pd.read_csv("p.csv")["start"].tolist() == starts


def test_fetch(capsys, tmp_path, monkeypatch):
    write_archive(tmp_path / "eng-all.zip")
    with serving(tmp_path) as server:
        monkeypatch.setenv("HISTSEM_HISTWORDS_URL", server.url)
        status, _, err = run(capsys, "fetch eng-all --periods 1850 1860")
    assert status == 0 and "Downloading 0.2 MB" in err
    assert "café,1850,1860" in run(capsys, "change eng-all --words café")[1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("change english-fiction --words horrse", "horse"),
        ("change englsh", "english-fiction"),
        ("change lost.histsem", "No such file"),
        ("periods lost.csv", "lost.csv"),
        ("periods t.csv --linkage single", "does not apply"),
        ("train lost --out nowhere/v.histsem", "no folder nowhere"),
    ],
)
def test_failures_are_one_line_and_not_zero(capsys, line, cause):
    status, out, err = run(capsys, line)
    assert (status, out, err.count("\n")) == (1, "", 1) and cause in err


def test_copying_the_course_keeps_edits():
    course.copy_course(Path("mine"))
    first, second, *rest = sorted(Path("mine").iterdir())
    first.write_text("my work"), second.unlink()
    course.copy_course(Path("mine"), solutions=True)
    assert first.read_text() == "my work" and second.exists() and len(rest) >= 9
    assert len(list(Path("mine/solutions").iterdir())) == 2 + len(rest)


def one_notebook_course(monkeypatch, folder, code):
    (folder / "01-a.ipynb").write_text(v4.writes(v4.new_notebook(cells=[v4.new_code_cell(code)])))
    monkeypatch.setattr(course, "NOTEBOOKS", folder)


def test_replicate_fails_if_a_notebook_does(capsys, monkeypatch, tmp_path):
    one_notebook_course(monkeypatch, tmp_path, "1 / 0")
    status, _, err = run(capsys, "replicate --out pages")
    assert status == 1 and "01-a.ipynb failed" in err and not list(Path("pages").iterdir())


def test_replicate_writes_offline_pages_with_histwords(capsys, monkeypatch, tmp_path):
    one_notebook_course(monkeypatch, tmp_path, "import histsem as hs; hs.widgets.stages('eng-all')")
    write_archive(tmp_path / "eng-all.zip", range(1800, 2000, 10))
    with serving(tmp_path) as server:
        monkeypatch.setenv("HISTSEM_HISTWORDS_URL", server.url)
        status, out, _ = run(capsys, "replicate --out pages --histwords eng-all")
    assert status == 0 and "eng-all" in out and "1830.HELLISMENN" in out
    for name in ("index.html", "01-a.html"):
        page = Path("pages", name).read_text("utf-8")
        assert 'src="data:image/png' in page and "http" not in page.split("base64,")[0]
    assert run(capsys, "replicate --out pages")[0] == 1


@pytest.mark.parametrize(
    "line", ["change", "change english-fiction --nope", "chnge x", "fetch x --periods a"]
)
def test_a_bad_command_line_has_status_2(capsys, line):
    status, out, err = run(capsys, line)
    assert status == 2 and not out and err.startswith("histsem: ")


def test_other_options_go_to_the_server(monkeypatch):
    monkeypatch.setattr(cli, "_serve", lambda *options: options)
    assert cli.main(["lab", "--no-browser", "mine", "--ip=127.0.0.1"])[-2:] == (
        "--no-browser",
        "--ip=127.0.0.1",
    )
    assert Path("mine/00-start-here.ipynb").exists()


def test_the_servers_refuse_widgets_that_they_could_not_show(monkeypatch, capsys):
    monkeypatch.setattr(cli, "version", lambda name: "7.7.1")
    monkeypatch.setattr(cli.os, "execv", lambda *_: pytest.fail("a server was started"))
    status, _, err = run(capsys, "app")
    assert status == 1 and "pip install -U ipywidgets" in err
