"""The chart of S-curves."""

from typing import Any

import altair as alt

from .display import check_result, offline
from .style import GREY, MAX_MARKS, WIDE, colors, rows, time, tips, titled


@offline
def s_curve(result: Any, title: str = "The course of the change") -> Any:
    """Each curve of `hs.s_curve` with its band, over a dot for each text, sized by its tokens."""
    check_result(result, "hs.s_curve", "points", "fitted")
    points, names = result.points, result.table.index.tolist()
    points = points.assign(share=points["hits"] / points["total"])[:: -(-len(points) // MAX_MARKS)]
    color = colors("curve", names, symbolOpacity=1, columns=6)
    curves = alt.Chart(rows(result.fitted)).encode(x=time("year"), color=color)
    y = alt.Y("low:Q", title="Share of tokens", axis={"format": "%", "tickCount": 6})
    legend = {"title": "Tokens", "tickCount": 4, "symbolFillColor": GREY}
    dots = alt.Chart(rows(points)).encode(
        x="year:Q",
        y="share:Q",
        color=color,
        size=alt.Size("total:Q", scale={"range": [8, 320]}, legend=legend),
        tooltip=tips("text", "curve", hits="d", total="d", share=".1%"),
    )
    each = "period" if result.pooled else "text"
    return alt.layer(
        curves.mark_area(opacity=0.15).encode(y=y, y2="high:Q"),
        dots.mark_circle(opacity=0.55),
        curves.mark_line(strokeWidth=2).encode(y="probability:Q"),
        title=titled(title, f"A dot for each {each}. Bands: 95% intervals for a typical {each}."),
        width=WIDE - 80,
        height=240,
        description=result.describe(),
    )
