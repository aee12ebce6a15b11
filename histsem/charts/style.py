"""What all charts share: colours, the time axis, and how a table goes in."""

from typing import Any

import altair as alt
import pandas as pd

from .._base.errors import listing

# Okabe and Ito's palette, which stays distinct under colour blindness, on light and dark.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
PINK = "#CC79A7"
SKY = "#56B4E9"
GREY = "#8C8C8C"
PALETTE = [BLUE, ORANGE, GREEN, PINK, SKY, RED, GREY, "#F0E442"]
WIDE, HALF = 670, 300
MAX_MARKS = 4000


def rows(table: pd.DataFrame) -> alt.InlineData:
    """A table as JSON text, which Altair passes on without walking it.

    Charts name the columns themselves, so that users' words are only ever values.
    """
    text = table.to_json(orient="records", double_precision=8, force_ascii=False)
    return alt.InlineData(values=text, format={"type": "json"})


def listed(table: pd.DataFrame, field: str) -> alt.Chart:
    """A chart with a line for each value of a column, in the table's order."""
    order = {"field": "order", "op": "min"}
    y = alt.Y(f"{field}:N", sort=order, title=None, axis={"labelFontSize": 11})
    return alt.Chart(rows(table.assign(order=range(len(table))))).encode(y=y)


def colors(field: str, names: list[Any], palette: list[str] = PALETTE, **legend: Any) -> alt.Color:
    """Colour by a column, with the legend above the chart."""
    return alt.Color(
        f"{field}:N",
        scale={"domain": names, "range": palette},
        legend={"orient": "top", "title": None, **legend},
    )


def time(field: str, title: str | None = "Year") -> alt.X:
    """A time axis on which 1850 is not written 1,850."""
    axis = {"format": "d", "tickMinStep": 1, "tickCount": 10, "grid": False}
    axis |= {"labelOverlap": "parity", "labelSeparation": 12, "labelFlush": False}
    scale = {"zero": False, "nice": False, "padding": 12}
    return alt.X(f"{field}:Q", title=title, scale=scale, axis=axis)


def plain(title: str) -> str:
    """Vega takes a title such as "constructor" for a name of its own, unless a space follows."""
    return f"{title} " if str(title).isidentifier() else title


def titled(text: str, subtitle: str = "") -> dict[str, Any]:
    return {"text": plain(text), "subtitle": subtitle, "anchor": "start", "frame": "bounds"}


def zero_line(channel: type[alt.X | alt.Y]) -> alt.Chart:
    zero = alt.Chart(rows(pd.DataFrame({"zero": [0]})))
    return zero.mark_rule(color=GREY).encode(channel("zero:Q"))


def tips(*fields: str, **numbers: str) -> list[alt.Tooltip]:
    """A tooltip of some fields, and of some numbers, each with its format."""
    formatted = (alt.Tooltip(f"{name}:Q", format=shape) for name, shape in numbers.items())
    return [*(alt.Tooltip(f"{name}:N") for name in fields), *formatted]


def facets(
    chart: Any, data: pd.DataFrame, names: list[str], title: dict[str, Any], about: str = ""
) -> Any:
    """A small copy of a chart for each of the names in the column "feature"."""
    header = {"labelFontSize": 12, "labelFontWeight": "bold"}
    facet = alt.Facet("feature:N", sort={"field": "order", "op": "min"}, title=None, header=header)
    data = data.assign(order=data["feature"].map({str(name): i for i, name in enumerate(names)}))
    small = chart.properties(width=200, height=125)
    about = about or f"A small chart with a dot for each text: {listing(names)}"
    panels = small.facet(facet, data=rows(data), columns=3, title=title, description=about)
    return panels.resolve_scale(y="independent").resolve_axis(x="independent")
