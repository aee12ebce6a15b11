"""A panel's part in the browser: view.js draws what a `Feed` holds."""

from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

import anywidget
import ipywidgets as w
import traitlets
import vl_convert
from platformdirs import user_cache_path

from .._base.errors import HistsemError
from ..io.writing import writing


class Feed(w.Widget):
    """What to draw and to offer, as a plain model.

    An anywidget model that takes over two seconds to start, as on a busy page, never hears from
    the kernel again. So `Charts` holds nothing that changes.
    """

    state = traitlets.Dict().tag(sync=True)
    specs = traitlets.List(traitlets.Unicode()).tag(sync=True)
    serial = traitlets.Int().tag(sync=True)


class _Script(w.Widget):
    source = traitlets.Unicode().tag(sync=True)


@cache
def _script() -> _Script:
    """view.js with Vega, 900 kB, which is sent and run once however many panels there are."""
    return _Script(source=bundled(Path(__file__).with_name("view.js").read_text("utf-8")))


def bundled(script: str) -> str:
    """A script with Vega. That takes a second, so it is kept for the next kernel."""
    key = sha256(f"{version('vl-convert-python')} {script}".encode()).hexdigest()[:16]
    # Not in HISTSEM_DATA, which a class may share: the page runs this file.
    path = user_cache_path("histsem") / f"panel-{key}.js"
    with suppress(OSError):
        return path.read_text("utf-8")
    source = vl_convert.javascript_bundle(script)
    with suppress(OSError, HistsemError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with writing(path) as stream:
            stream.write(source.encode())
    return source


class Charts(anywidget.AnyWidget):
    """Charts that need no network. Unlike Altair's widget, it redraws only those that changed."""

    _esm = """export default { async render({ model, el }) {
        const find = (name) => model.widget_manager.get_model(model.get(name));
        const load = async () => import(URL.createObjectURL(
            new Blob([(await find("script")).get("source")], { type: "text/javascript" })));
        const script = await (globalThis[`histsem-${model.get("script")}`] ??= load());
        return script.default(await find("feed"), el);
    } };"""
    script = traitlets.Unicode().tag(sync=True)
    feed = traitlets.Unicode().tag(sync=True)

    def __init__(self, feed: Feed) -> None:
        if _script().comm is None:  # someone has closed all widgets
            _script.cache_clear()
        super().__init__(script=_script().model_id, feed=feed.model_id)
