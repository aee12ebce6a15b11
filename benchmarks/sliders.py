"""From a control's event to the repainted chart, in Chromium, against an empty chart's redraw."""

import tempfile
from pathlib import Path
from statistics import median

import browser
from measure import header, row, seconds

EMPTY = """
import altair as alt, ipywidgets as w
alt.JupyterChart.enable_offline()
def empty(n):
    return alt.Chart(alt.Data(values=[])).mark_point().properties(title=f"empty {n}")
chart = alt.JupyterChart(empty(0))
slider = w.IntSlider(description="n", continuous_update=False)
slider.observe(lambda change: setattr(chart, "chart", empty(change.new)), "value")
w.VBox([slider, chart]).add_class("empty")
"""
# Altair's widget does not say when it has drawn, so report each new drawing as a panel does.
WATCH = """box => {
    const charts = box.querySelector('.vega-embed');
    charts.classList.add('histsem-charts');
    new MutationObserver(() => {
        const title = charts.querySelector('svg.marks text');
        if (title) charts.dataset.drawn = title.textContent;
    }).observe(charts, {childList: true, subtree: true});
}"""


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        browser.server(folder, "lab", "course") as address,
        browser.page_for(address, height=2400) as page,
    ):
        header("Panel", "Empty chart", "Median move", "Controls at 2 or over", "Slowest first move")
        for number, (name, code) in enumerate(browser.PANELS.items()):
            cells = ["import histsem as hs", code, EMPTY]
            browser.write_notebook(Path(folder, "course", f"{number:05}.ipynb"), cells)
            browser.open_notebook(page, address, f"{number:05}.ipynb")
            browser.run_all(page)
            row(f"`{name}`", *moves(page.locator(".histsem-panel"), page.locator(".empty")))
            browser.close_notebook(page)


def moves(panel, box):
    """Each control is moved three times, in turn with the empty chart in the same notebook."""
    box.locator("svg.marks").wait_for()
    box.evaluate(WATCH)
    ratios, firsts, empties = {}, {}, []
    for label in browser.labels(panel):
        times = [(browser.use(panel, label, n), browser.press_right(box, "n")) for n in range(3)]
        browser.relax(panel, label)
        own, empty = zip(*times)
        if None not in own:
            name = label.split(" (")[0]
            ratios[name], firsts[name] = median(own) / median(empty), own[0]
            empties += empty
    slow = ", ".join(f"{name} {ratio:.1f}" for name, ratio in ratios.items() if ratio >= 2)
    worst = max(firsts, key=firsts.get)
    middle = f"{median(ratios.values()):.1f}"
    return seconds(median(empties)), middle, slow, f"{worst}, {seconds(firsts[worst])}"
