import json
import shutil

import altair as alt
import ipywidgets as w
import numpy as np
import pandas as pd
import pytest
import vl_convert
from browser import PANELS
from support import dated, serving, shared

import histsem as hs
from histsem.io.files import File


def make(name):
    return eval(PANELS[name], {"hs": hs})


def on_screen(panel):
    return panel.message, panel._feed.specs, panel._below.value, panel.view.labelling


def move(control):
    if isinstance(control, w.Dropdown):
        control.index = 0 if control.index else 1
    elif isinstance(control, w.SelectMultiple):
        control.index = tuple(range(1, 5))
    elif isinstance(control, w.Checkbox | w.IntRangeSlider | w.Text):
        control.value = {bool: True, tuple: (1800, 1950), str: "house"}[type(control.value)]
    else:
        control.value += 3 * control.step


@pytest.mark.parametrize("name", hs.widgets.__all__)
def test_every_control_changes_the_view_and_the_code_reproduces_it(name):
    names = {"hs": hs, "pd": pd, "corpus": hs.datasets.state_of_the_union()}
    for label in make(name).controls:
        panel = make(name)
        control, before = panel.controls[label], on_screen(panel)
        if len(getattr(control, "options", "..")) == 1 or (
            name in ("case_study", "usage_change") and label in ("start", "end")
        ):
            continue  # nothing else to choose
        assert control.description
        if label == "end":
            control.index = 2
        else:
            move(control)
        assert panel.view, (label, panel.message)
        assert on_screen(panel) != before, label
        if not panel.view.code.startswith("#"):
            pd.testing.assert_frame_equal(eval(panel.view.code, names), panel.view.table)
    for chart in panel.view.charts:
        chart.to_dict(validate=True)
        vl_convert.vegalite_to_vega(chart.to_dict(), vl_version="5.21")
    assert panel.still()[0]["image/png"].startswith("iVBOR")


def test_errors_show_in_place_and_the_panel_recovers():
    panel = hs.widgets.two_measures()
    for word, cause in [("horrse", "horse"), ("", "Type a word"), ("<b>$x$", "not in any period")]:
        panel.controls["word"].value = word
        assert panel.view is None and cause in panel.message and not panel._feed.specs
    assert "<b>" not in panel._note.value
    panel.controls["word"].value = "horse"
    panel.controls["end"].value = 1840
    assert "two different periods" in panel.message
    panel.controls["data"].value = "german-fiction"
    panel.controls["end"].value = 1900
    assert "“wagen”, 1840 to 1900" in panel.message


def test_users_names_stay_text_in_charts():
    odd = ["a.b", "x[0]", 'it\'s "<i>"', "c:Q"]
    table = (
        dated(np.random.default_rng(0).random((12, 4)))
        .set_axis(odd, axis=1)
        .assign(genre="datum.x")
    )
    for panel in (
        hs.widgets.segment(table),
        hs.widgets.diahclust(table),
        hs.widgets.vnc(table, "a.b", 2),
    ):
        assert panel.view, panel.message
        pd.testing.assert_frame_equal(
            eval(panel.view.code, {"hs": hs, "features": table}), panel.view.table
        )
    drawing = vl_convert.vegalite_to_svg(json.loads(hs.widgets.segment(table)._feed.specs[0]))
    assert all(name in drawing for name in ("a.b", "x[0]", "&lt;i&gt;", "c:Q"))
    assert drawing.count('aria-roledescription="circle"') == 48


@pytest.mark.parametrize("name", ["constructor", "__proto__", "toString"])
def test_names_that_javascript_has_too(name):
    table = dated(np.random.default_rng(0).random((12, 3))).rename(columns={"f0": name})
    found = hs.segment(table.assign(genre=name), 2)
    for chart in (
        hs.charts.features(table),
        hs.charts.series(table[name]),
        hs.charts.period_means(found, name),
        hs.charts.timeline(found, title=name),
        hs.charts.schemes({name: found}),
    ):
        assert f">{name}<" in vl_convert.vegalite_to_svg(chart.to_dict())


def test_the_vnc_panel_tests_the_periods_that_it_shows():
    panel = hs.widgets.vnc("State of the Union", "freedom", 2)
    series = hs.word_frequency(hs.datasets.state_of_the_union(), "freedom")
    shown, best = hs.vnc(series).cut(2), hs.segment(series, 2, shuffles=199)
    assert shown.explained < 0.01 and best.p_value < 0.05
    assert "explain 0%" in panel.message and "(p = 1.000)" in panel.message
    assert best.p_value_of(best) == best.p_value and ", ".join(best.names) in panel.message


def test_long_series_are_thinned_for_drawing():
    series = pd.Series(np.random.default_rng(0).random(30_000), range(1, 30_001))
    tree = hs.vnc(series)
    for chart in (
        hs.charts.series(series),
        hs.charts.dendrogram(tree, 3),
        hs.charts.period_means(tree.cut(3)),
    ):
        assert 1000 < len(json.loads(chart.data.values)) < 5000


def test_the_button_fetches_the_authors_table(monkeypatch, tmp_path):
    panel = hs.widgets.diahclust()
    (button,) = (child for child in panel.children[0].children if isinstance(child, w.Button))
    with serving(tmp_path) as server:
        monkeypatch.setattr(hs.datasets, "PUBLISHED_URL", f"{server.url}icelandic.txt")
        button.click()
        assert "Cannot download" in panel.message
        shutil.copy(shared("reference/diahclust/icelandic.txt"), tmp_path)
        button.click()
    assert "1475-1630" in panel.message and "icepahc_published" in panel.view.code


def test_our_charts_draw_offline_and_leave_other_charts_alone():
    ours = hs.charts.series(pd.Series({1900: 1, 1910: 2})).properties(width=99)
    assert "image/png" in ours._repr_mimebundle_()[0]
    assert alt.renderers.active == "default"
    assert set(alt.Chart(pd.DataFrame({"x": [1]})).mark_point()._repr_mimebundle_()) == {
        "text/html"
    }
    with alt.renderers.enable("json"):
        assert "image/png" not in ours._repr_mimebundle_()[0]


def test_a_word_survives_a_change_of_data_and_a_click_on_an_absent_neighbour():
    panel = hs.widgets.neighbors("english-then-now", "motor")
    panel.controls["data"].value = "english-fiction"
    assert panel.controls["word"].value == "motor" and panel.view.table["period"].min() > 1840
    panel = hs.widgets.two_measures("english-then-now", "railway")
    panel.controls["data"].value = "english-fiction"
    assert panel.view and panel.message.startswith("“railway”")
    before = panel.view
    panel.on_word("motor")
    assert panel.view is before and "“motor” has no vector in" in panel._note.value


def test_word_sets_are_read_as_people_type_them():
    panel = hs.widgets.case_study(corpus=hs.datasets.state_of_the_union())
    panel.controls["set drift"].value = "“must”, 'promise', going to, actually."
    assert panel.view.table["word"][:4].tolist() == ["must", "promise", "actually", "gay"]
    assert "“going to” is left out" in panel.message
    many = "war law tax land sea army house day year man state power bank"
    panel.controls["set shift"].value = many
    assert (
        "separate words" in panel.message and "bank" in panel.view.shown["word"].str.lower().values
    )


def test_messages_speak_of_the_panels_own_controls():
    panel = hs.widgets.segment()
    panel.controls["exclude"].value = panel.controls["exclude"].options
    assert panel.message.startswith("Every text is left out")
    panel.controls["exclude"].value = panel.controls["exclude"].options[12:]
    panel.controls["fewest"].value, panel.controls["count"].value = 10, 3
    assert "room for 1 periods" in panel.message and "min_texts" not in panel.message
    panel.controls["exclude"].value = panel.controls["exclude"].options[5:]
    assert panel.view is None and "min_texts" not in panel.message
    panel.source.use(File.of_bytes("a.csv", b"year;V1\n1900;1,234\n1910;2.345"))
    assert "may mean" in panel.message and "decimal=" not in panel.message


def test_the_timeline_names_its_stages_and_one_period_has_a_plain_axis():
    found = hs.diahclust(hs.datasets.icepahc()).periods
    drawing = vl_convert.vegalite_to_svg(hs.charts.timeline(found).to_dict())
    assert all(f">{name}<" in drawing for name in found.names)
    one = hs.charts.split_scores(hs.segment(hs.datasets.icepahc(), 1))
    assert "0.0000" not in vl_convert.vegalite_to_svg(one.to_dict())
