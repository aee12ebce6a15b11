import re
import shutil
from contextlib import ExitStack, chdir

import pandas as pd
import pytest
from browser import (
    CHROMIUM,
    PANELS,
    choose,
    close_notebook,
    drawing,
    expect,
    labels,
    open_notebook,
    own_errors,
    page_for,
    press_right,
    redraw,
    relax,
    run_all,
    saved,
    server,
    type_in,
    upload,
    use,
    write_notebook,
)
from support import serving, shared

import histsem as hs

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with server(folder, "lab", "course") as address:
        yield address, folder / "course"


@pytest.fixture
def page(lab):
    with page_for(lab[0]) as page:
        yield page
        close_notebook(page)
        assert own_errors(page) == [] and page.blocked == []


MARKS = """panel => [...panel.querySelectorAll('svg.marks :is(text, line, [role=graphics-symbol])')]
    .filter(mark => mark.tagName !== 'g' && mark.getAttribute('opacity') !== '0')
    .map(mark => [mark.textContent, mark.getAttribute('transform'), mark.getAttribute('d')].join())
    .sort()"""


def set_theme(page, name):
    theme = f"{{theme: 'JupyterLab {name}'}}"
    page.evaluate(f"jupyterapp.commands.execute('apputils:change-theme', {theme})")
    for chart in page.locator(".histsem-panel svg.marks").all():
        paper = {"Dark": "rgb(17, 17, 17)", "Light": "rgb(255, 255, 255)"}[name]
        expect(chart).to_have_css("background-color", paper)


def test_the_course_opens_on_a_picture_before_anything_runs(lab, page):
    page.goto(f"{lab[0]}?token=test")
    expect(page.get_by_role("heading", name="Start here")).to_be_visible()
    expect(page.locator(".jp-OutputArea img").first).to_be_in_viewport()
    page.wait_for_function("jupyterapp.shell.currentWidget.sessionContext.session?.kernel")


def test_two_measures_answers_to_k_decade_word_and_click(lab, page):
    open_notebook(page, lab[0], "02-two-measures.ipynb")
    run_all(page)
    panel = page.locator(".histsem-panel").first
    for action, title in [
        (lambda: press_right(panel, "Neighbours (k)"), "“station”, 1840 to 1910, k = 26"),
        (lambda: choose(panel, "From", label="1860"), "“station”, 1860 to 1910, k = 26"),
        (lambda: type_in(panel, "Word", "horse"), "“horse”, 1860 to 1910, k = 26"),
    ]:
        before = drawing(panel)
        action()
        assert title in drawing(panel) and title not in before
    cloud = panel.locator("canvas")
    cloud.scroll_into_view_if_needed()
    box = cloud.bounding_box()
    redraw(
        panel, lambda: cloud.click(position={"x": box["width"] * 0.42, "y": box["height"] * 0.81})
    )
    word = panel.get_by_label("Word", exact=True).input_value()
    assert word != "horse" and f"“{word}”" in drawing(panel)

    expected = hs.compare_neighbors(hs.datasets.embeddings(), word, (1860, 1910), 26)
    table = pd.read_csv(saved(panel, "Save table (CSV)"), keep_default_na=False)
    assert table[["word", "status"]].values.tolist() == expected[["word", "status"]].values.tolist()
    assert table["local_change"].nunique() == 1 and "Neighbours (k): 26" in table["settings"][0]
    set_theme(page, "Dark")
    figure = saved(panel, "Save SVG")
    set_theme(page, "Light")
    assert word in figure.name and "k26" in figure.name
    for part in (f"“{word}”", "Neighbours (k): 26", 'fill="white"'):
        assert part in figure.read_text("utf-8")
    assert saved(panel, "Save PNG").read_bytes().startswith(b"\x89PNG")

    type_in(panel, "Word", "horrse")
    expect(panel.get_by_role("alert")).to_contain_text("Close spellings: horse")


def test_the_silhouette_threshold_moves_the_periods(lab, page):
    open_notebook(page, lab[0], "07-diahclust.ipynb")
    run_all(page)
    panel = page.locator(".histsem-panel").first
    assert "6 periods after round 3" in drawing(panel)
    for _ in range(4):
        press_right(panel, "Silhouette threshold (0 = best)")
    assert "2 periods after round" in drawing(panel)
    expect(panel).to_contain_text("stages: 1150-1630, 1650-2008")


def test_every_control_of_every_panel_and_a_plain_chart(lab, page):
    plain = "hs.charts.timeline(hs.diahclust(hs.datasets.icepahc()))"
    write_notebook(lab[1] / "panels.ipynb", ["import histsem as hs", plain, *PANELS.values()])
    open_notebook(page, lab[0], "panels.ipynb")
    run_all(page)
    expect(page.locator(".jp-RenderedVegaCommon5 :is(canvas, svg)").first).to_be_attached()
    panels = page.locator(".histsem-panel")
    expect(panels).to_have_count(len(PANELS))
    for name, panel in zip(PANELS, panels.all()):
        assert labels(panel)
        for label in labels(panel):
            before = drawing(panel), panel.inner_text()
            if use(panel, label) is not None:
                assert drawing(panel), (name, label, panel.inner_text()[-300:])
                assert (drawing(panel), panel.inner_text()) != before, (name, label)
                relax(panel, label)
        assert panel.evaluate("p => p.scrollWidth <= p.clientWidth"), name

    # Charts that were fed new rows must look as if drawn afresh, which a new theme forces.
    for label in ("Measure", "From"):
        use(panels.nth(list(PANELS).index("top_changes")), label)
    fed = [panel.evaluate(MARKS) for panel in panels.all()]
    set_theme(page, "Dark")
    assert [panel.evaluate(MARKS) for panel in panels.all()] == fed
    set_theme(page, "Light")


def test_a_saved_notebook_reopens_on_the_last_picture_after_a_restart(tmp_path):
    path = tmp_path / "course/mine.ipynb"
    with server(tmp_path, "lab", "course") as address, page_for(address) as page:
        write_notebook(path, ["import histsem as hs", "hs.widgets.neighbors()"])
        open_notebook(page, address, path.name)
        run_all(page)
        panel, picture = page.locator(".histsem-panel"), page.locator(".histsem-still img")
        type_in(panel, "Word", "station")
        expect(picture).to_have_attribute("alt", re.compile("“station”"))
        expect(picture).to_be_hidden()
        page.evaluate("jupyterapp.commands.execute('docmanager:save').then(() => null)")
    assert "“station”" in path.read_text("utf-8")
    with server(tmp_path, "lab", "course") as address, page_for(address) as page:
        open_notebook(page, address, path.name)
        assert page.evaluate("jupyterapp.shell.currentWidget.model.cells.get(1).trusted")
        expect(page.get_by_text("model not found")).to_be_attached()
        expect(page.get_by_text("model not found")).to_be_hidden()
        expect(page.get_by_role("img", name="“station”")).to_be_visible()
        expect(page.locator(".histsem-still")).to_contain_text("Run All Cells")


@pytest.mark.parametrize("gone", ["kernel", "restarted kernel", "server"])
def test_a_panel_says_when_python_is_gone(tmp_path, gone):
    with ExitStack() as running:
        address = running.enter_context(server(tmp_path, "lab", "course"))
        write_notebook(
            tmp_path / "course/a.ipynb", ["import histsem as hs; hs.widgets.agreement()"]
        )
        with page_for(address) as page:
            open_notebook(page, address, "a.ipynb")
            run_all(page)
            expect(page.locator(".histsem-panel [data-drawn]")).to_be_visible()
            expect(page.get_by_text("lost its connection")).to_have_count(0)
            if gone == "restarted kernel":
                page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
            else:
                close_notebook(page) if gone == "kernel" else running.close()
            expect(page.get_by_text("lost its connection")).to_be_visible()


def test_the_fetch_button_and_the_copied_code_of_an_upload(lab, page, tmp_path):
    with serving(tmp_path) as mirror:
        setup = f"import histsem as hs; hs.datasets.PUBLISHED_URL = '{mirror.url}icelandic.txt'"
        write_notebook(lab[1] / "fetch.ipynb", [setup, "hs.widgets.diahclust()"])
        open_notebook(page, lab[0], "fetch.ipynb")
        run_all(page)
        panel = page.locator(".histsem-panel")
        fetch = panel.get_by_role("button", name="Fetch the authors' table")
        redraw(panel, fetch.click)
        expect(panel.get_by_role("alert")).to_contain_text("Cannot download")
        shutil.copy(shared("reference/diahclust/icelandic.txt"), tmp_path)
        redraw(panel, fetch.click)
    expect(panel).to_contain_text("1475-1630")
    expect(fetch).to_be_hidden()
    (lab[1].parent / "cache/icelandic.txt").unlink()

    hs.write_table(hs.datasets.icepahc()[:40], "mine.csv")
    upload(panel, "Upload a spreadsheet", "mine.csv")
    page.context.grant_permissions(["clipboard-read"])
    panel.get_by_role("button", name="Copy the Python").click()
    with chdir(lab[1]):
        table = eval(page.evaluate("navigator.clipboard.readText()"), {"hs": hs})
    texts = pd.read_csv(saved(panel, "Save texts (CSV)"))
    assert texts.groupby("period").size().tolist() == table["n_texts"].tolist() and len(texts) == 40
