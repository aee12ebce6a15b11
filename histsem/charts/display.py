"""How a chart reaches the page: a live drawing, and a picture for readers with no kernel."""

import base64
from typing import Any

import altair as alt
import vl_convert

Spec = dict[str, Any]
_SCALE = 1.25


def picture(spec: Spec) -> tuple[dict[str, Any], dict[str, Any]]:
    """A chart as the data and metadata of a PNG output."""
    png = vl_convert.vegalite_to_png(spec, scale=_SCALE, allowed_base_urls=[])
    width = round(int.from_bytes(png[16:20]) / _SCALE)
    data = {"image/png": base64.b64encode(png).decode(), "text/plain": "<chart>"}
    return data, {"image/png": {"width": width}}


def _render(spec: Spec, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    # Altair's own renderer loads scripts from the web. JupyterLab has Vega-Lite 5 built in, and
    # histsem's charts use nothing that is new in 6.
    data, metadata = picture(spec)
    older = spec | {"$schema": "https://vega.github.io/schema/vega-lite/v5.json"}
    return data | {"application/vnd.vegalite.v5+json": older}, metadata


def enable() -> None:
    """Draw offline, unless the user has chosen a renderer."""
    alt.renderers.register("histsem", _render)
    if alt.renderers.active == "default":
        alt.renderers.enable("histsem")
