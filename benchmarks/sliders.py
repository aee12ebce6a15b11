"""From a control's event to the repainted chart, in Chromium, against an empty chart's redraw."""

import statistics
import tempfile
from pathlib import Path

import browser
from measure import best, header, row, seconds

import histsem as hs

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
        browser.page_for(address) as page,
    ):

        def show(number, code):
            name = f"{number:05}.ipynb"
            browser.write_notebook(Path(folder, "course", name), ["import histsem as hs", code])
            browser.open_notebook(page, address, name)
            browser.run_all(page)

        show(99, EMPTY)
        box = page.locator(".empty")
        box.locator("svg.marks").wait_for()
        box.evaluate(WATCH)
        empty = statistics.median(browser.press_right(box, "n") for _ in range(15))
        browser.close_notebook(page)
        print(f"An empty chart redraws in {seconds(empty)}.\n")
        header(
            "Panel",
            "Each control: median of three moves, as a ratio to that",
            "Slowest first move",
            "Python alone",
        )
        for number, (name, code) in enumerate(browser.PANELS.items()):
            show(number, code)
            panel, ratios, firsts = page.locator(".histsem-panel"), [], []
            for label in browser.labels(panel):
                times = [browser.use(panel, label, turn) for turn in range(3)]
                if None not in times:
                    ratios.append(f"{label.split(' (')[0]} {statistics.median(times) / empty:.1f}")
                    firsts.append((times[0], label.split(" (")[0]))
            browser.close_notebook(page)
            python, _ = best(eval(code, {"hs": hs}).refresh)
            row(
                f"`{name}`",
                ", ".join(ratios),
                f"{max(firsts)[1]} {max(firsts)[0] / empty:.1f}",
                f"{python / empty:.1f}",
            )
