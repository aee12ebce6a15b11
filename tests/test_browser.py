from pathlib import Path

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
    run_all,
    server,
    type_in,
    use,
    write_notebook,
)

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


def saved(panel, button):
    with panel.page.expect_download() as download:
        panel.get_by_role("button", name=button).first.click()
    return Path(download.value.path())


def test_the_course_opens_on_a_picture_before_anything_runs(lab, page):
    page.goto(f"{lab[0]}?token=test")
    expect(page.get_by_role("heading", name="Start here")).to_be_visible()
    expect(page.locator(".jp-OutputArea img").first).to_be_in_viewport()
    page.wait_for_function("jupyterapp.shell.currentWidget.sessionContext.session?.kernel")


def test_two_measures_answers_to_k_decade_word_and_click(lab, page):
    open_notebook(page, lab[0], "02-two-measures.ipynb")
    run_all(page)
    panel = page.locator(".histsem-panel")
    for action, title in [
        (lambda: press_right(panel, "Neighbours (k)"), "“station”, 1840 to 1910, k = 26"),
        (lambda: choose(panel, "From", label="1860"), "“station”, 1860 to 1910, k = 26"),
        (lambda: type_in(panel, "Word", "horse"), "“horse”, 1860 to 1910, k = 26"),
    ]:
        before = drawing(panel)
        action()
        assert title in drawing(panel) and title not in before
    cloud = panel.locator("canvas")
    box = cloud.bounding_box()
    redraw(
        panel, lambda: cloud.click(position={"x": box["width"] * 0.42, "y": box["height"] * 0.81})
    )
    word = panel.get_by_label("Word", exact=True).input_value()
    assert word != "horse" and f"“{word}”" in drawing(panel)

    expected = hs.compare_neighbors(hs.datasets.embeddings(), word, (1860, 1910), 26)
    table = pd.read_csv(saved(panel, "Save table (CSV)"), keep_default_na=False)
    assert table[["word", "status"]].values.tolist() == expected[["word", "status"]].values.tolist()
    assert f"“{word}”" in saved(panel, "Save SVG").read_text("utf-8")
    assert saved(panel, "Save PNG").read_bytes().startswith(b"\x89PNG")

    type_in(panel, "Word", "horrse")
    expect(panel.get_by_role("alert")).to_contain_text("Close spellings: horse")


def test_the_silhouette_threshold_moves_the_periods(lab, page):
    open_notebook(page, lab[0], "07-diahclust.ipynb")
    run_all(page)
    panel = page.locator(".histsem-panel")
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
        assert panel.evaluate("p => p.scrollWidth <= p.clientWidth"), name

    # Charts that were fed new rows must look as if drawn afresh, which a new theme forces.
    for label in ("Measure", "From"):
        use(panels.nth(list(PANELS).index("top_changes")), label)
    fed = [panel.evaluate(MARKS) for panel in panels.all()]
    set_theme(page, "Dark")
    assert [panel.evaluate(MARKS) for panel in panels.all()] == fed
    set_theme(page, "Light")


def test_the_app_shows_no_code_and_takes_a_spreadsheet(tmp_path):
    Path("mine.csv").write_text(
        "Jahr;Wert\n" + "".join(f"{1900 + i};{i // 7 * 9},{i % 3}\n" for i in range(14))
    )
    with server(tmp_path, "app") as address, page_for(address) as page:
        page.goto(address)
        panel = page.locator(".histsem-panel:visible")
        expect(panel.locator("[data-drawn]")).to_be_visible()
        type_in(panel, "Word", "station")
        assert "railway" in drawing(panel)
        page.get_by_role("tab", name="Period finder").click()
        with page.expect_file_chooser() as chooser:
            panel.get_by_role("button", name="Upload a spreadsheet").click()
        redraw(panel, lambda: chooser.value.set_files("mine.csv"))
        assert "1900-1906, 1907-1913" in drawing(panel)
        assert "hs." not in page.inner_text("body") and own_errors(page) == []
