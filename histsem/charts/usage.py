"""Charts of how words are used: collocates, change in use, and senses."""

from collections.abc import Mapping
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from .._base.errors import HistsemError, check_count, listing
from .display import check_result, offline
from .style import (
    BLUE,
    GREY,
    HALF,
    PALETTE,
    RED,
    WIDE,
    colors,
    facets,
    listed,
    rows,
    time,
    tips,
    titled,
    zero_line,
)

_SHAPES = ["circle", "square", "triangle-up", "diamond", "cross", "triangle-down"]


@offline
def collocates(
    table: pd.DataFrame, title: str = "Collocates that fall and rise", n: int = 9
) -> Any:
    """The n that fall most and the n that rise most, from `hs.collocates`; best with `n=None`.

    They are chosen by their mean Dice in the later half of the periods, less that in the earlier.
    """
    check_result(table, "hs.collocates", "period", "collocate", "log_dice")
    check_count("n", n)
    if table.empty:
        raise HistsemError("There are no collocates to draw. Ask for fewer meetings.")
    dice = (2 ** table.set_index(["collocate", "period"])["log_dice"]).unstack(fill_value=0)
    places = np.arange(dice.shape[1])
    trend = dice @ np.sign(places - places.mean()) if len(places) > 1 else dice.sum(axis=1)
    chosen = trend.nsmallest(n).loc[lambda t: t < 0], trend.nlargest(n).loc[lambda t: t > 0]
    falling, rising = (own.index for own in chosen)
    age = (dice @ places / dice.sum(axis=1))[falling.append(rising)].sort_values(kind="stable")
    shown = table.set_index("collocate").loc[age.index].rename_axis("word").reset_index()
    shown["trend"] = np.where(shown["word"].isin(falling), "falls", "rises")
    labels = {"labelAngle": 0, "labelOverlap": "parity", "labelSeparation": 6, "grid": True}
    size = alt.Size(
        "log_dice:Q",
        scale={"zero": False, "range": [12, 190]},
        legend={"title": "logDice", "tickCount": 4, "symbolFillColor": GREY},
    )
    return (
        listed(shown, "word")
        .mark_circle(opacity=0.9)
        .encode(
            x=alt.X(
                "period:O", title="Period", axis=labels, scale={"domain": dice.columns.tolist()}
            ),
            size=size,
            color=colors("trend", ["falls", "rises"], [RED, BLUE]),
            tooltip=tips("word", "period", count="d", log_dice=".1f"),
        )
        .properties(
            title=titled(title, "No dot: not in that period's list"),
            width=WIDE - 140,
            height=16 * max(len(age), 2),
            description=f"Falling: {listing(falling, n)}. Rising: {listing(rising, n)}",
        )
    )


@offline
def usage(table: pd.DataFrame, title: str = "Change in use", n: int = 25) -> Any:
    """The first n words of `hs.usage_change` with their intervals, beside the typical word."""
    check_result(table, "hs.usage_change", "word", "change", "low", "high", "typical")
    check_count("n", n, high=200)
    table = table[["word", "change", "low", "high", "z", "typical"]][:n]
    base = listed(table, "word").encode(tooltip=tips("word", change=".3f", z=".1f"))
    x = alt.X("low:Q", title="Change in use, with noise removed", axis={"tickCount": 8})
    typical = alt.Chart(rows(table[["typical"]][:1]))
    return alt.layer(
        zero_line(alt.X),
        typical.mark_rule(color=RED, strokeDash=[4, 3], strokeWidth=2).encode(x="typical:Q"),
        base.mark_rule(color=GREY, strokeWidth=2).encode(x=x, x2="high:Q"),
        base.mark_point(filled=True, size=70, color=BLUE, opacity=1).encode(x="change:Q"),
        title=titled(title, "Lines: 95% intervals. Dashes: the typical word."),
        width=WIDE - 80,
        height=max(15 * len(table), min(32 * len(table), 150)),
        description=f"Each word's change with its interval: {listing(table['word'])}",
    )


@offline
def evidence(result: Any, title: str = "Contexts that rose and fell") -> Any:
    """How often each telling context stands near the word, from `hs.usage_evidence`."""
    check_result(result, "hs.usage_evidence", "contexts", "between")
    table, periods = result.contexts, list(map(str, result.between))
    base = listed(table, "word").encode(tooltip=tips("word", before=".1f", after=".1f"))
    x = alt.X("before:Q", title="Within four places, per 100 uses", scale={"type": "sqrt"})
    long = table.set_index("word")[["before", "after"]].set_axis(periods, axis=1)
    long = long.rename_axis(columns="period").stack().rename("value").reset_index()
    shapes = alt.Shape("period:N", scale={"domain": periods, "range": ["square", "circle"]})
    return alt.layer(
        base.mark_rule(color=GREY).encode(x=x, x2="after:Q"),
        listed(long, "word")
        .mark_point(filled=True, size=55, opacity=1)
        .encode(x="value:Q", color=colors("period", periods, [GREY, BLUE]), shape=shapes),
        title=titled(title),
        width=HALF - 40,
        height=15 * max(len(table), 2),
        description=result.describe(),
    )


@offline
def shares(
    table: pd.DataFrame | Mapping[str, pd.DataFrame], title: str = "Senses through time"
) -> Any:
    """Each sense's share with its interval, from `Senses.shares`; or from several, by name."""
    named = table if isinstance(table, Mapping) and table else {"": table}
    for part in named.values():
        check_result(part, "the shares of hs.senses", "period", "sense", "share", "low", "high")
    long = pd.concat(named, names=["name"]).reset_index("name")
    names = long["sense"].unique().tolist()
    share: dict[str, Any] = {"scale": {"domain": [0, 1]}, "axis": {"format": "%", "tickCount": 5}}
    base = alt.Chart().encode(
        x=time("period", "Period, by its first year"),
        color=colors("sense", names, PALETTE, symbolOpacity=1, columns=6),
    )
    chart = alt.layer(
        base.mark_area(opacity=0.18).encode(y=alt.Y("low:Q", title="Share", **share), y2="high:Q"),
        base.mark_line().encode(y="share:Q"),
        base.mark_point(filled=True, size=45, opacity=1).encode(
            y="share:Q",
            shape=alt.Shape("sense:N", scale={"domain": names, "range": _SHAPES}),
            tooltip=tips("sense", "period", share=".0%", n_uses="d", n_documents="d"),
        ),
    )
    ends = long.groupby("sense", sort=False)["share"].agg(["first", "last"])
    about = listing(f"{sense} from {a:.0%} to {b:.0%}" for sense, (a, b) in ends.iterrows())
    heading = titled(title, "Bands: 95% intervals, with documents as the units")
    if len(named) == 1:
        size = {"width": WIDE - 20, "height": 150}
        return chart.properties(data=rows(long), title=heading, description=about, **size)
    return facets(chart, long.rename(columns={"name": "feature"}), list(named), heading, about)
