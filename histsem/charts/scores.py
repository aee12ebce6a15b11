"""Charts of change scores: all words, the leaders, word sets, and nouns against verbs."""

from collections.abc import Mapping
from typing import Any

import altair as alt
import pandas as pd

from .._base.errors import listing
from .display import check_result, offline
from .style import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PINK,
    RED,
    WIDE,
    colors,
    listed,
    rows,
    tips,
    titled,
    zero_line,
)

MAX_POINTS = 20_000
_MEASURE_COLORS = {"global": BLUE, "local": GREEN, "difference": ORANGE, "usage": PINK}
_DIAMOND: dict[str, Any] = {"shape": "diamond", "fill": "white", "stroke": "black", "opacity": 1}
_VERB_AXIS = "← nouns change more | verbs change more → (standard deviations)"


@offline
def measures(
    changes: pd.DataFrame, word: str | None = None, title: str = "The two measures"
) -> Any:
    """Every word of `hs.change`, global against local, with one word marked."""
    check_result(changes, "hs.change", "word", "global_change", "local_change")
    shown, note = changes, "One dot for each word"
    if len(changes) > MAX_POINTS:
        shown = changes.sort_values("frequency", ascending=False)[:MAX_POINTS]
        note = f"The {MAX_POINTS:,} most frequent of {len(changes):,} rows"

    def dots(table: pd.DataFrame) -> alt.Chart:
        small = table[["word", "global_change", "local_change"]].set_axis(
            ["word", "x", "y"], axis=1
        )
        return alt.Chart(rows(small.round(3))).encode(
            x=alt.X("x:Q", title="Global change", axis={"tickCount": 8}),
            y=alt.Y("y:Q", title="Local change"),
        )

    cloud = dots(shown).mark_square(size=16, opacity=0.35, color=BLUE, aria=False, cursor="pointer")
    marked = dots(changes[changes["word"] == word])
    return alt.layer(
        cloud.encode(tooltip=tips("word")),
        marked.mark_point(size=120, color=RED, strokeWidth=3, opacity=1),
        marked.mark_text(color=RED, dy=-15, fontSize=14, fontWeight="bold").encode(text="word:N"),
        title=titled(title, note),
        width=WIDE,
        height=240,
    )


@offline
def ranking(table: pd.DataFrame, title: str = "Words that changed most") -> Any:
    """Each word's score beside what noise predicts, from `hs.top_changes` or `hs.significance`."""
    check_result(table, "hs.top_changes or hs.significance", "word", "expected")
    table = table.rename(columns={"score": "observed"})[:100]
    if "measure" in table and table["measure"].nunique() > 1:
        table = table.assign(word=table["word"] + " (" + table["measure"] + ")")
    tooltip = tips("word", observed=".3f", expected=".3f")
    base = listed(table[["word", "observed", "expected"]], "word").encode(tooltip=tooltip)
    names = ["observed", "expected"]
    x = alt.X("expected:Q", title="Change score", axis={"tickCount": 8})
    return alt.layer(
        base.mark_rule(color=GREY).encode(x=x, x2="observed:Q"),
        base.transform_fold([*names])
        .mark_point(filled=True, size=70, opacity=1)
        .encode(
            x="value:Q",
            color=colors("key", names, [BLUE, GREY]),
            shape=alt.Shape("key:N", scale={"domain": names, "range": ["circle", "square"]}),
        ),
        title=titled(title),
        width=WIDE - 80,
        height=15 * max(len(table), 2),
        description=f"Each word's score beside the expected one: {listing(table['word'])}",
    )


@offline
def case_study(table: pd.DataFrame, title: str = "Which measure sees more change?") -> Any:
    """Figure 3, from `hs.case_study`. A diamond marks the control, where there is one."""
    check_result(table, "hs.case_study", "word", "set", "difference")
    base = listed(table, "word")
    axis = "← more local change | more global change → (standard deviations)"
    bars = base.mark_bar().encode(
        x=alt.X("difference:Q", title=axis, stack=None),
        color=colors("set", table["set"].unique().tolist()),
        tooltip=tips("word", global_z=".2f", local_z=".2f"),
    )
    layers, note = [bars, zero_line(alt.X)], ""
    if "control" in table:
        layers.append(base.mark_point(size=110, **_DIAMOND).encode(x="control:Q"))
        note = "Diamonds: the same figure with time removed"
    shown = listing(map("{} {:+.2f}".format, table["word"], table["difference"]), 12)
    size = {"width": WIDE - 80, "height": 28 * len(table)}
    return alt.layer(*layers, title=titled(title, note), description=f"Bars: {shown}", **size)


def _long(results: pd.DataFrame | Mapping[Any, pd.DataFrame]) -> pd.DataFrame:
    named = {"": results} if not isinstance(results, Mapping) or not results else results
    for result in named.values():
        check_result(result, "hs.pos_contrast", "estimate", "low", "high")
    return pd.concat(named, names=["name"]).reset_index()


@offline
def contrast(
    results: pd.DataFrame | Mapping[str, pd.DataFrame], title: str = "Nouns against verbs"
) -> Any:
    """Figure 2, from one `hs.pos_contrast` result or a mapping of named ones."""
    table = _long(results)
    names = table["measure"].unique().tolist()
    base = listed(table, "name").encode(
        yOffset=alt.YOffset("measure:N", sort=names),
        tooltip=tips("measure", estimate=".3f", low=".3f", high=".3f"),
    )
    color = colors("measure", names, [_MEASURE_COLORS[name] for name in names])
    x = alt.X("estimate:Q", title=_VERB_AXIS, axis={"tickCount": 8})
    layers = [
        base.mark_bar(opacity=0.75).encode(x=x, color=color),
        base.mark_rule(strokeWidth=2).encode(x="low:Q", x2="high:Q"),
        zero_line(alt.X),
    ]
    note = "Lines: 95% intervals." + " Difference: global minus local." * ("difference" in names)
    if "control" in table:
        layers.append(base.mark_point(size=70, **_DIAMOND).encode(x="control:Q"))
        note += " Diamonds: the same with time removed."
    return alt.layer(*layers, title=titled(title, note), width=WIDE - 100, height=25 * len(table))


@offline
def sweep(results: Mapping[int, pd.DataFrame], title: str = "The contrast at each k") -> Any:
    """The verb coefficients of ``{k: hs.pos_contrast(...)}``, with 95% bands."""
    table = _long(results).query("measure != 'difference'")
    base = alt.Chart(rows(table)).encode(
        x=alt.X("name:Q", title="k, the number of neighbours", scale={"zero": False}),
        color=colors("measure", ["global", "local"], [BLUE, GREEN], symbolOpacity=1),
    )
    layers = [
        base.mark_area(opacity=0.2).encode(y=alt.Y("low:Q", title="Verb coefficient"), y2="high:Q"),
        base.mark_line(point=True).encode(y="estimate:Q"),
        zero_line(alt.Y),
    ]
    note = "Bands: 95% intervals."
    if "control" in table:
        layers.append(base.mark_line(strokeDash=[4, 4]).encode(y="control:Q"))
        note += " Dashes: the same with time removed."
    return alt.layer(*layers, title=titled(title, note), width=WIDE - 100, height=220)
