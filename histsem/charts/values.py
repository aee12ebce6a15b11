"""Charts of features' values through time."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ..periods.result import as_periods
from ..tables.columns import feature_columns, find_columns
from ..tables.features import as_features, one_series, texts_of, years_of
from .display import offline
from .style import BLUE, GREY, MAX_MARKS, RED, WIDE, facets, plain, rows, time, tips, titled

MAX_FACETS = 12


def _points(table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Year, text, feature and value, thinned evenly if there is more than a chart can hold."""
    table = table.iloc[:: -(-len(table) * len(names) // MAX_MARKS)]
    parts = (
        {
            "year": years_of(table),
            "text": texts_of(table),
            "feature": str(n),
            "value": table[n].to_numpy(),
        }
        for n in names
    )
    return pd.concat(map(pd.DataFrame, parts))


def _dots(base: alt.Chart, axis: str | None) -> alt.Chart:
    return base.mark_circle(size=28, color=BLUE, opacity=0.75).encode(
        x=time("year"),
        y=alt.Y("value:Q", title=axis and plain(axis)),
        tooltip=tips("text", value=".3~f"),
    )


@offline
def series(values: Any, title: str = "Through time") -> Any:
    """One series: a dot for each value."""
    table = one_series(values)
    names = feature_columns(table)
    dots = _dots(alt.Chart(rows(_points(table, names))), str(names[0]))
    first, last = table[names[0]].iloc[[0, -1]]
    about = f"{len(table)} dots by year, from {first:.4g} at first to {last:.4g} at last"
    return dots.properties(title=titled(title), description=about, width=WIDE, height=200)


@offline
def features(table: Any, title: str = "Each feature through time") -> Any:
    """A small chart for each of the first twelve features, with a dot for each text."""
    table = as_features(table)
    names = feature_columns(table)[:MAX_FACETS]
    return facets(_dots(alt.Chart(), None), _points(table, names), names, titled(title))


@offline
def period_means(periods: Any, feature: str | None = None, title: str = "Period means") -> Any:
    """The values, with each period's mean and interval: of one feature, or of the first twelve."""
    periods = as_periods(periods)
    names = (
        find_columns(periods.features, feature)
        if feature
        else feature_columns(periods.features)[:MAX_FACETS]
    )
    summary, parts = periods.summary(), []
    for name in names:
        heading = f"{name} (feature)" if name in periods.table else name
        part = summary[["start", "end", heading, f"{heading}_low", f"{heading}_high"]]
        parts.append(
            part.set_axis(["start", "end", "mean", "low", "high"], axis=1).assign(feature=str(name))
        )
    means = pd.concat(parts)
    # Two texts give an interval so wide that it would squash the dots.
    limits = _points(periods.features, names).groupby("feature")["value"].agg(["min", "max"])
    least, most = limits.reindex(means["feature"]).to_numpy().T
    means = means.assign(floor=means["low"].clip(least), ceiling=means["high"].clip(upper=most))
    reach = np.ptp(years_of(periods.features)) / 150 * (means["start"] == means["end"])
    means = means.assign(start=means["start"] - reach, end=means["end"] + reach)
    data = pd.concat([_points(periods.features, names), means])
    line = alt.Chart().mark_rule(color=RED, strokeWidth=3, strokeCap="round")
    band = alt.Chart().mark_rect(color=RED, opacity=0.18)
    chart = alt.layer(
        band.encode(x="start:Q", x2="end:Q", y="floor:Q", y2="ceiling:Q"),
        _dots(alt.Chart(), str(names[0]) if len(names) == 1 else None),
        line.encode(
            x="start:Q", x2="end:Q", y="mean:Q", tooltip=tips(mean=".3~f", low=".3~f", high=".3~f")
        ),
    )
    heading = titled(
        title, "Lines: the mean of each period. Bands: 95% intervals, as far as the dots reach."
    )
    if len(names) > 1:
        return facets(chart, data, names, heading)
    return chart.properties(data=rows(data), title=heading, width=WIDE, height=170)


@offline
def agreement(
    ours: pd.DataFrame, theirs: pd.DataFrame, title: str = "Our values against the authors'"
) -> Any:
    """Two feature tables of the same texts. Dots on the diagonal agree."""
    ours, theirs = as_features(ours), as_features(theirs)
    names = [name for name in feature_columns(ours) if name in theirs][:MAX_FACETS]
    data = _points(ours, names).merge(_points(theirs, names), on=["text", "feature"])
    x = alt.X("value_y:Q", title="The authors'")
    chart = alt.layer(
        alt.Chart()
        .mark_line(color=GREY, strokeWidth=1)
        .encode(x=x, y=alt.Y("value_y:Q", title="Ours")),
        alt.Chart()
        .mark_circle(size=28, color=BLUE)
        .encode(x=x, y="value_x:Q", tooltip=tips("text")),
    )
    panels = facets(chart, data, names, titled(title))
    return panels.resolve_scale(x="independent", y="independent")
