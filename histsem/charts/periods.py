"""Charts of periods, and of the evidence for them."""

from collections.abc import Mapping
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from .._base.errors import check_type, listing
from ..periods.result import as_periods
from ..syntax.icelandic import broad_genre
from ..tables.features import texts_of, years_of
from .display import check_result, offline
from .style import (
    BLUE,
    GREY,
    HALF,
    MAX_MARKS,
    ORANGE,
    RED,
    SKY,
    WIDE,
    colors,
    listed,
    rows,
    time,
    tips,
    titled,
)


@offline
def dendrogram(result: Any, k: int | None = None, title: str = "Dendrogram") -> Any:
    """A VNC tree or a DiaHClust round on a true time axis. Merges undone at k periods are grey."""
    tree = getattr(result, "periods", result)
    check_result(tree, "hs.vnc or hs.diahclust", "merges")
    merges = tree.merges
    k = k or (len(tree) if hasattr(tree, "cuts") else 1)
    tops: dict[tuple[int, int], float] = {}
    lines = []
    for number, m in enumerate(merges.itertuples()):
        left, right = tops.pop((m.first_row, m.cut_row), 0), tops.pop((m.cut_row, m.stop_row), 0)
        tops[m.first_row, m.stop_row] = m.height
        inside = number <= len(merges) - k
        lines += [
            (m.left_year, m.left_year, left, m.height, inside),
            (m.right_year, m.right_year, right, m.height, inside),
            (m.left_year, m.right_year, m.height, m.height, inside),
        ]
    table = pd.DataFrame(lines[-MAX_MARKS:], columns=["x", "x2", "y", "y2", "inside"])
    heading = titled(title, "Blue: merges within a period. Grey: between periods.")
    return (
        alt.Chart(rows(table), title=heading)
        .mark_rule(strokeWidth=1.5, strokeCap="square", aria=False)
        .encode(
            x=time("x"),
            x2="x2:Q",
            y=alt.Y("y:Q", title="Height"),
            y2="y2:Q",
            color=colors("inside", [True, False], [BLUE, GREY]).legend(None),
        )
        .properties(width=WIDE, height=170)
    )


def _by_count(table: pd.DataFrame, field: str, title: str, k: int | None, **look: Any) -> list[Any]:
    base = alt.Chart(rows(table.assign(chosen=table["n_periods"] == k))).encode(
        x=alt.X("n_periods:O", title="Number of periods", axis={"labelAngle": 0}),
        y=alt.Y(f"{field}:Q", title=title, **look),
    )
    chosen = base.transform_filter("datum.chosen")
    ring = chosen.mark_point(color=RED, size=160, strokeWidth=2, opacity=1)
    return [base.mark_line(point={"color": BLUE}, color=BLUE), ring, base]


@offline
def scree(tree: Any, k: int | None = None, title: str = "Scree plot") -> Any:
    """The cost of the merge that leaves each number of periods, from `hs.vnc`."""
    check_result(tree, "hs.vnc", "scree")
    *layers, _ = _by_count(tree.scree.iloc[:15].reset_index(), "cost", "Cost of the merge", k)
    heading = titled(title, "Look for where it levels off")
    return alt.layer(*layers, title=heading, width=HALF, height=140)


@offline
def split_scores(found: Any, title: str = "Best split against chance") -> Any:
    """Variance explained by each number of periods, real and shuffled, from `hs.segment`."""
    check_result(found, "hs.segment", "scores", "p_value")
    table = found.scores.round(6).reset_index()
    share = {"axis": {"format": ".0%"}, "scale": {"domainMin": 0, "domainMax": 1}}
    *layers, base = _by_count(table, "explained", "Variance explained", len(found), **share)
    chance = base.mark_area(color=GREY, opacity=0.35).encode(y="shuffled_high:Q")
    heading = titled(title, "Grey: what 95% of shuffled orders stay under")
    return alt.layer(chance, *layers, title=heading, width=HALF, height=140)


@offline
def silhouettes(result: Any, title: str = "Silhouette of each text") -> Any:
    """The authors' silhouette and the true one for each text of a DiaHClust round."""
    texts = _round(result).texts.reset_index()
    texts = texts.assign(order=np.arange(len(texts)), odd=texts["period"] % 2)
    base = alt.Chart(rows(texts[:: -(-len(texts) // MAX_MARKS)])).encode(
        x=alt.X("order:O", axis={"labels": False, "ticks": False}, title="Texts in date order"),
        tooltip=tips("text", "period", silhouette=".2f", true_silhouette=".2f"),
    )
    shade = colors("odd", [1, 0], [BLUE, SKY]).legend(None)
    y = alt.Y("silhouette:Q", title="Silhouette", scale={"domain": [-1, 1]})
    return alt.layer(
        base.mark_bar().encode(y=y, color=shade),
        base.mark_circle(color=RED, size=16, opacity=1).encode(y="true_silhouette:Q"),
        title=titled(title, "Bars: the authors' method. Dots: true distances."),
        width=HALF,
        height=140,
    )


@offline
def shuffled_silhouettes(result: Any, title: str = "Silhouette against chance") -> Any:
    """The authors' silhouette among those of shuffled texts, for a DiaHClust round."""
    found = _round(result)
    counts, edges = np.histogram(found.shuffled_silhouettes, 20)
    bins = pd.DataFrame({"low": edges[:-1], "high": edges[1:], "count": counts, "floor": 0})
    x = alt.X("low:Q", title="Silhouette, by the authors' method", scale={"zero": False})
    real = rows(pd.DataFrame({"real": [found.silhouette]}))
    return alt.layer(
        alt.Chart(rows(bins))
        .mark_rect(color=GREY)
        .encode(x=x, x2="high:Q", y=alt.Y("count:Q", title="Shuffles"), y2="floor:Q"),
        alt.Chart(real).mark_rule(color=RED, strokeWidth=3).encode(x="real:Q"),
        title=titled(title, "Grey: texts in random order. Orange: the real order."),
        width=HALF,
        height=140,
    )


def _round(result: Any) -> Any:
    found = getattr(result, "periods", result)
    check_result(found, "hs.diahclust", "true_silhouette")
    return found


def _bands(periods: Any) -> pd.DataFrame:
    table = periods.table[["start", "end", "n_texts"]]
    # A period of one year, such as an outlier's, would be too narrow to see.
    reach = np.maximum(
        0.5, (table["end"].max() - table["start"].min()) / 250 - (table["end"] - table["start"]) / 2
    )
    edges = {"low": table["start"] - reach, "high": table["end"] + reach}
    middle = (table["start"] + table["end"]) / 2
    return table.assign(name=periods.names, odd=table.index % 2, middle=middle, **edges)


@offline
def timeline(periods: Any, color: str | None = "genre", title: str = "Texts and periods") -> Any:
    """Each text on a time axis, in a row and colour for its `color` column, over its period."""
    periods = as_periods(periods)
    table = periods.features
    column = next((name for name in table.columns if str(name).lower() == str(color).lower()), None)
    cells = "text" if column is None else table[column].astype(str).to_numpy()
    kinds = pd.Series(cells, range(len(table)))
    broad = kinds.map(broad_genre)
    broad = broad.where(broad.isin(broad.value_counts().index[:7]), "other")
    texts = pd.DataFrame(
        {"year": years_of(table), "text": texts_of(table), "genre": kinds, "broad": broad}
    )
    names = sorted(set(broad))
    spans = _bands(periods)
    # Names stand above the boxes, on two lines in turn, while there are few enough to read.
    named = spans["name"] if len(spans) <= 12 else ""
    lines = {f"line{odd}": np.where(spans["odd"] == odd, named, "") for odd in (0, 1)}
    boxes = alt.Chart(rows(spans.assign(**lines)))
    bands = boxes.mark_rect(fill=GREY, stroke=GREY, fillOpacity=0.18, strokeWidth=1)
    labels = [
        boxes.mark_text(y=-5 - 12 * i, fontSize=10).encode(x="middle:Q", text=f"{line}:N")
        for i, line in enumerate(lines)
    ]
    dots = alt.Chart(rows(texts[:: -(-len(texts) // MAX_MARKS)])).mark_circle(size=60, opacity=0.9)
    return alt.layer(
        bands.encode(x=time("low"), x2="high:Q", tooltip=tips("name", "n_texts")),
        *labels,
        dots.encode(
            x="year:Q",
            y=alt.Y("broad:N", title=None),
            color=colors("broad", names).legend(None),
            tooltip=tips("text", "genre"),
        ),
        title=titled(title, "Each box is a period, and each dot a text"),
        width=WIDE - 20,
        height=max(50, 20 * len(names)),
    )


@offline
def schemes(named: Mapping[str, Any], title: str = "Periodisations compared") -> Any:
    """Several periodisations on one timeline, from ``{name: periods}``."""
    check_type(named, Mapping, "named periods: {name: periods}, as hs.segment gives them")
    table = pd.concat(_bands(as_periods(p)).assign(scheme=str(name)) for name, p in named.items())
    roomy = table["high"] - table["low"] > (table["high"].max() - table["low"].min()) / 11
    table = table.assign(label=table["name"].where(roomy, ""))
    base = listed(table, "scheme").encode(tooltip=tips("name", "n_texts"))
    shade = colors("odd", [1, 0], [SKY, ORANGE]).legend(None)
    return alt.layer(
        base.mark_bar(height=24).encode(x=time("low"), x2="high:Q", color=shade),
        base.mark_text(color="black", fontSize=10).encode(x="middle:Q", text="label:N"),
        title=titled(title),
        width=WIDE - 50,
        height=36 * len(named),
        description="; ".join(
            f"{name}: {listing(row['name'])}" for name, row in table.groupby("scheme", sort=False)
        ),
    )


@offline
def stability(result: Any, title: str = "Where periods begin when texts are resampled") -> Any:
    """How often a period begins in each year, from `hs.stability`."""
    check_result(result, "hs.stability", "support", "periods")
    table = result.support.reset_index()
    found = table["year"].isin(result.periods.boundaries)
    table["kind"] = np.where(found, "a boundary found", "another year")
    y = alt.Y("support:Q", title="Share of runs", scale={"domain": [0, 1]}, axis={"format": "%"})
    best = table.nlargest(4, "support")
    about = "Highest bars: " + listing(map("{} ({:.0%})".format, best["year"], best["support"]))
    return (
        alt.Chart(rows(table), title=titled(title), description=about, width=WIDE, height=150)
        .mark_rule(strokeWidth=4)
        .encode(
            x=time("year"),
            y=y,
            color=colors("kind", ["a boundary found", "another year"], [BLUE, GREY]),
            tooltip=tips(year="d", support=".0%"),
        )
    )
