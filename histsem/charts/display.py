"""How a chart reaches the page: a live drawing, and a picture for readers with no kernel."""

import base64
import json
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import wraps
from typing import Any, ParamSpec

import altair as alt
import pandas as pd
import vl_convert
from altair.utils.schemapi import debug_mode

from .._base.errors import HistsemError

Spec = dict[str, Any]
P = ParamSpec("P")
_SCALE = 1.25


def picture(spec: Spec) -> tuple[dict[str, Any], dict[str, Any]]:
    """A chart as the data and metadata of a PNG output."""
    png = vl_convert.vegalite_to_png(spec, scale=_SCALE, allowed_base_urls=[])
    width = round(int.from_bytes(png[16:20]) / _SCALE)
    data = {"image/png": base64.b64encode(png).decode(), "text/plain": "<chart>"}
    return data, {"image/png": {"width": width, "alt": " ".join(_titles(spec))}}


def _titles(spec: Spec) -> Iterator[str]:
    """What each chart in a picture is, and how to read it, for those who cannot see it."""
    if title := spec.get("title"):
        parts = [title.get("text"), title.get("subtitle")] if isinstance(title, dict) else [title]
        sentences = (str(part).strip(" .") for part in [*parts, spec.get("description")] if part)
        yield "Chart: " + " ".join(part + "." * (not part.endswith("?")) for part in sentences)
    for part in spec.get("vconcat", []) + spec.get("hconcat", []):
        yield from _titles(part)


def _render(spec: Spec, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    # Altair's own renderer loads scripts from the web. JupyterLab has Vega-Lite 5 built in, and
    # histsem's charts use nothing that is new in 6.
    data, metadata = picture(spec)
    older = spec | {"$schema": "https://vega.github.io/schema/vega-lite/v5.json"}
    return data | {"application/vnd.vegalite.v5+json": older}, metadata


# For charts that users join with | or &: alt.renderers.enable("histsem").
alt.renderers.register("histsem", _render)


class _Offline:
    """A chart that needs no network, unless the user has chosen a renderer of their own."""

    def _repr_mimebundle_(self, *args: Any, **options: Any) -> Any:
        ours = alt.renderers.active == "default"
        with alt.renderers.enable("histsem") if ours else nullcontext():
            return super()._repr_mimebundle_(*args, **options)  # type: ignore[misc]


class Chart(_Offline, alt.Chart): ...


class LayerChart(_Offline, alt.LayerChart): ...


class FacetChart(_Offline, alt.FacetChart): ...


def offline(build: Callable[P, Any]) -> Callable[P, Any]:
    """Mark a function that builds one of histsem's charts."""

    @wraps(build)
    def built(*args: P.args, **kwargs: P.kwargs) -> Any:
        # Altair's validation of every part takes longer than drawing. The tests validate.
        with debug_mode(False):
            drawn = build(*args, **kwargs)
        own = {alt.Chart: Chart, alt.LayerChart: LayerChart, alt.FacetChart: FacetChart}
        object.__setattr__(drawn, "__class__", own[type(drawn)])
        return drawn

    return built


def as_json(chart: Any) -> str:
    with debug_mode(False):  # as in `offline`
        return json.dumps(chart.to_dict(validate=False), ensure_ascii=False)


def check_result(value: Any, maker: str, *parts: str) -> None:
    """Refuse anything but `maker`'s result, which is known by these columns or attributes."""
    known = value.columns if isinstance(value, pd.DataFrame) else dir(value)
    if not all(part in known for part in parts):
        raise HistsemError(
            f"This chart takes what {maker} returns, not this {type(value).__name__}."
        )
