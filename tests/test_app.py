"""The app, in a real browser."""

import re
import time
import zipfile
from pathlib import Path

import pandas as pd
import psutil
import pytest
import requests
from browser import (
    CHROMIUM,
    choose,
    drawing,
    expect,
    own_errors,
    page_for,
    redraw,
    saved,
    server,
    stall,
    type_in,
    upload,
)

import histsem as hs
from histsem.course.serving import voila_options

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    folder = tmp_path_factory.mktemp("app")
    with server(folder, "app") as address:
        yield address, folder


@pytest.fixture
def page(app):
    with page_for(app[0]) as page:
        yield page
        page.goto("about:blank")


def tab(page, name):
    page.get_by_role("tab", name=name).click()
    panel = page.locator(".histsem-panel:visible").first
    expect(panel.locator("[data-drawn]")).to_be_attached()
    return panel


def test_a_page_that_stalls_while_loading_still_answers(app, page):
    stall(page)
    page.goto(app[0])
    for name in ("Word explorer", "Two measures"):
        panel = tab(page, name)
        type_in(panel, "Word", "station")
        assert "“station”" in drawing(panel)
        assert "station" in saved(panel, "Save table (CSV)").read_text("utf-8")
    assert page.evaluate("window.stalled")


def test_one_kernel_is_left_after_five_reloads(app, page):
    (voila,) = (p for p in psutil.Process().children() if p.cwd() == str(app[1]))
    others = set(voila.children())  # a browser that was killed leaves its kernel for two minutes
    page.goto(app[0])
    for _ in range(5):
        tab(page, "Word explorer")
        page.reload()
    tab(page, "Word explorer")
    for _ in range(100):
        if len(kernels := set(voila.children()) - others) == 1:
            break
        time.sleep(0.1)
    assert len(kernels) == 1


def test_texts_in_ranking_out(app, page):
    corpus = hs.plant_changes(
        hs.shuffle_dates(hs.datasets.state_of_the_union(), 100), 1900, [("war", "law")]
    )[0]
    with zipfile.ZipFile("texts.zip", "w") as archive:  # not compressed, and so over 10 MB
        for i, year in enumerate(corpus.documents["year"]):
            archive.writestr(f"{year}/speech_{'x' * i}.txt", corpus.text(i))
        archive.writestr("undated.txt", "no year")
    assert Path("texts.zip").stat().st_size > 10 * 2**20
    page.goto(app[0])
    own = tab(page, "Your texts")
    upload(own, "Upload texts or vectors", "texts.zip")
    expect(own.get_by_role("alert")).to_contain_text("undated.txt")
    redraw(own, own.get_by_label("Leave out undated texts").click)
    expect(own).to_contain_text(f"{len(corpus)} documents")
    own.get_by_role("button", name="Train").click()
    expect(own.locator("progress")).to_be_visible()
    files = [saved(own, "Save the vectors"), saved(own, "Save the control")]
    assert hs.load(files[0]).periods == [1700, 1900] and hs.load(files[1]).settings["control"]

    ranking = tab(page, "Most changed")
    best = pd.read_csv(saved(ranking, "Save table (CSV)"))["word"][:2].tolist()
    assert set(best) == {"war", "law"}
    ranking.locator(f"path[aria-label*='word: {best[0]};']").first.click()
    near, lines = (page.locator(".histsem-panel:visible").nth(i) for i in (0, 1))
    expect(near).to_contain_text(f"Nearest neighbours of “{best[0]}”")
    expect(lines).to_contain_text(f"the uses of “{best[0]}”")

    page.reload()
    upload(tab(page, "Your texts"), "Upload texts or vectors", files)
    assert pd.read_csv(saved(tab(page, "Most changed"), "Save table (CSV)"))["word"][0] == best[0]
    assert "hs." not in page.inner_text("body") and own_errors(page) == []


def test_one_spreadsheet_serves_both_period_tabs(app, page):
    page.goto(app[0])
    panel = tab(page, "Period finder")
    sample = pd.read_csv(saved(panel, "Save a sample spreadsheet"))
    sample[sample["year"] > 1400].to_csv("mine.csv", sep=";", decimal=",", index=False)
    upload(panel, "Upload a spreadsheet", "mine.csv")
    for name in ("Period finder", "DiaHClust"):
        expect(tab(page, name)).to_contain_text(f"from {(sample['year'] > 1400).sum()} texts")
    assert not list(app[1].rglob("uploads")) and own_errors(page) == []


def test_serving_beyond_this_computer_needs_a_token(tmp_path):
    for host, needed in {"0.0.0.0": True, "lab.example": True, "": True, "::1": False}.items():
        assert f"--Voila.auto_token={needed}" in voila_options(host, 1)
    with server(tmp_path, "app", "--token") as address:
        assert "/login" in requests.get(address, timeout=60).url
        token = re.search(r"token=\w+", (tmp_path / "server.log").read_text())[0]
        assert "/login" not in requests.get(f"{address}?{token}", timeout=60).url


def test_senses_are_named_corrected_saved_and_loaded(app, page):
    page.goto(app[0])
    panel = tab(page, "Senses")
    type_in(panel, "Rename it", "<b>fuel")
    type_in(panel, "New sense", "odd")
    line = panel.locator(".histsem-line").first
    text = line.locator("div").first.inner_text()
    redraw(panel, line.get_by_role("button", name="odd").click)
    choose(panel, "Read sense", label="odd")
    pressed = panel.locator(".histsem-line").filter(has=page.locator("[aria-pressed=true]"))
    expect(pressed).to_contain_text(text)
    file = saved(panel, "Save labels (Excel)")
    assert set(pd.read_excel(file)["guess"]) == {"<b>fuel", "2", "odd"}

    page.reload()
    panel = tab(page, "Senses")
    assert "odd" not in drawing(panel)
    upload(panel, "Load labels", file)
    assert ">odd<" in drawing(panel) and "&lt;b&gt;fuel" in drawing(panel)
    assert own_errors(page) == []


def test_a_corpus_needs_no_training_for_its_lines_and_its_changes(app, page):
    hs.save(hs.datasets.state_of_the_union().where(year=(1900, 1999)), "mine.histsem")
    page.goto(app[0])
    upload(tab(page, "Your texts"), "Upload texts or vectors", "mine.histsem")
    lines = tab(page, "Lines")
    type_in(lines, "Word", "civil right*, human rights")
    expect(lines).to_contain_text("from 1900 to 1999")
    expect(page.locator(".histsem-panel:visible").nth(1)).to_contain_text("“civil right*, human")
    changes = tab(page, "Change in use")
    word = pd.read_csv(saved(changes, "Save table (CSV)"))["word"][2]
    changes.locator(f"path[aria-label*='word: {word};']").first.click()
    expect(changes).to_contain_text(f"Around “{word}”")
    assert own_errors(page) == []
