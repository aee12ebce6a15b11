"""Start histsem's servers on loopback, and drive them in Chromium with all else blocked."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat.v4 as v4
from playwright.sync_api import expect, sync_playwright

import histsem as hs

CHROMIUM = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
PANELS = {name: f"hs.widgets.{name}()" for name in hs.widgets.__all__}
PANELS |= {
    name: f"hs.widgets.{name}(hs.datasets.state_of_the_union(), 'security')"
    for name in ("concordance", "collocates", "senses", "usage_change")
}
INWARDS = {"From": 1, "Steps from": 1, "To": -1, "to": -1}  # the menus of periods
STRICTER = ("Count as one each", "Compare within")  # these need wide periods
expect.set_options(timeout=90_000)


@contextmanager
def server(folder, *command, **variables):
    """Run `histsem lab` or `histsem app` with settings of its own, and give its address."""
    folder = Path(folder)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings = {
        "notebook-extension/tracker": {"windowingMode": "none"},  # keep every cell in the page
        "apputils-extension/notification": {"fetchNews": "false"},
    }
    for name, values in settings.items():
        path = folder / f"settings/@jupyterlab/{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    names = ["JUPYTERLAB_WORKSPACES_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"]
    own = {name: str(folder / name) for name in names}
    own |= {
        "JUPYTERLAB_SETTINGS_DIR": str(folder / "settings"),
        "HISTSEM_DATA": str(folder / "cache"),
        "JUPYTER_RUNTIME_DIR": str(folder / "runtime"),
    }
    lab = ["--ip=127.0.0.1", "--IdentityProvider.token=test", "--expose-app-in-browser"]
    line = [*command, "--no-browser", f"--port={port}", *lab * (command[0] == "lab")]
    with (folder / "server.log").open("w") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", "histsem", *line],
            cwd=folder,
            env=os.environ | own | variables,
            stderr=log,
            stdout=log,
        )
    try:
        for _ in range(600):
            with socket.socket() as probe:
                if process.poll() is not None or probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        assert process.poll() is None, (folder / "server.log").read_text()
        yield f"http://127.0.0.1:{port}/"
    finally:
        process.terminate()
        process.wait(30)


@contextmanager
def page_for(address, width=1280, height=800):
    """A page that reaches only `address`. It lists its `errors` and the requests it `blocked`."""
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    no_names = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[*quiet, no_names])
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(90_000)
        page.errors, page.blocked = [], []
        page.route(
            lambda url: not url.startswith(address),
            lambda route: (page.blocked.append(route.request.url), route.abort()),
        )
        page.on("pageerror", lambda error: page.errors.append(error.stack))
        page.on(
            "console",
            lambda m: (
                m.type in ("error", "warning")
                and page.errors.append(f"{m.location['url']} {m.text}")
            ),
        )
        yield page
        browser.close()


def own_errors(page):
    """Errors from the panels' script, which the page loads from a blob, or from Vega."""
    return [
        error
        for error in page.errors
        if any(s in error.lower() for s in ("blob:", "anywidget", "vega", "histsem"))
    ]


def write_notebook(path, cells):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = v4.new_notebook(cells=list(map(v4.new_code_cell, cells)), metadata=kernel)
    Path(path).write_text(v4.writes(notebook))


def open_notebook(page, address, name):
    page.goto(f"{address}lab/workspaces/{Path(name).stem}/tree/{name}?token=test")
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
    )


def run_all(page):
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => null)")
    page.wait_for_function(
        "[...document.querySelectorAll('.histsem-panel')]"
        ".every(panel => panel.querySelector('[data-drawn]'))"
    )


def stall(page, seconds=3):
    """Freeze the page just as its first panel's script starts to load, as a slow laptop may."""
    page.add_init_script(f"""{{
        const make = URL.createObjectURL;
        URL.createObjectURL = (blob) => {{
            if (!window.stalled && blob.type === "text/javascript") {{
                window.stalled = true;
                for (const end = Date.now() + {seconds}000; Date.now() < end; );
            }}
            return make(blob);
        }};
    }}""")


def upload(panel, label, files):
    with panel.page.expect_file_chooser() as chooser:
        panel.get_by_role("button", name=label).click()
    return redraw(panel, lambda: chooser.value.set_files(files))


def saved(panel, button):
    """Press a button, and keep what it downloads under its own name."""
    with panel.page.expect_download() as download:
        panel.get_by_role("button", name=button).first.click()
    download.value.save_as(name := download.value.suggested_filename)
    return Path(name)


def close_notebook(page):
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")


def drawing(panel):
    """What the panel's charts look like."""
    return panel.evaluate(
        "p => [...p.querySelectorAll('.histsem-charts :is(svg, canvas)')]"
        ".map(c => c.toDataURL?.() ?? c.outerHTML).join()"
    )


def redraw(panel, action):
    """Do something and wait for the new charts. Gives the seconds from the input to the paint."""
    panel.evaluate("""p => {
        const charts = p.querySelector('.histsem-charts');
        let began;
        for (const kind of ['keydown', 'change', 'mouseup'])
            p.addEventListener(kind, () => { began = performance.now(); }, {capture: true});
        const before = charts.dataset.drawn;
        window.redrawn = new Promise((done, fail) => {
            setTimeout(() => fail('the panel did not redraw'), 90000);
            new MutationObserver(() => charts.dataset.drawn !== before
                && requestAnimationFrame(() => done((performance.now() - began) / 1000))
            ).observe(charts, {attributes: true});
        });
    }""")
    action()
    return panel.page.evaluate("window.redrawn")


def control(panel, label):
    text = panel.page.get_by_text(label, exact=True)
    return panel.locator(".widget-inline-hbox").filter(has=text).first


def press_right(panel, label):
    return redraw(
        panel, lambda: control(panel, label).get_by_role("slider").first.press("ArrowRight")
    )


def choose(panel, label, /, **option):
    return redraw(panel, lambda: control(panel, label).locator("select").select_option(**option))


def type_in(panel, label, text):
    box = control(panel, label).locator("input")
    box.fill(text)
    return redraw(panel, lambda: box.press("Enter"))


def use(panel, label, turn=0):
    """Give a control of any kind a new value; a second turn gives it another."""
    box = control(panel, label)
    if box.get_by_role("slider").count():
        return press_right(panel, label)
    if box.locator("input[type=checkbox]").count():
        return redraw(panel, lambda: box.locator("input").press("Space"))
    if box.locator("input").count():
        return type_in(panel, label, ["house", "power", "church"][(turn + ("New" in label)) % 3])
    if box.locator("select[multiple]").count():
        return choose(panel, label, index=[[0, 1, 2, 3], [1, 2, 3, 4]][turn % 2])
    now, count = box.locator("select").evaluate("s => [s.selectedIndex, s.length]")
    if label == "Data" and count > 1:
        return choose(panel, label, index=0 if now else 1)
    if label in INWARDS and count > 2:
        return choose(panel, label, index=now + INWARDS[label])
    return choose(panel, label, index=(now + 1) % count) if count > 1 + (label in INWARDS) else None


def relax(panel, label):
    """Put back a menu that would leave too few texts for the next control."""
    if label in STRICTER and control(panel, label).locator("select").evaluate(
        "s => s.selectedIndex"
    ):
        choose(panel, label, index=0)


def labels(panel):
    """The panel's controls. Those that shrink the data, or can disable others, come last."""
    found = panel.locator(".widget-inline-hbox label:visible").all_inner_texts()
    late = dict.fromkeys([*INWARDS, "Features", "Leave out", "Keep"], 1)
    late |= {"Kinds of text by": 2, "Data": 2, "Measure": 3}
    late |= dict.fromkeys(STRICTER, -1)
    return sorted(filter(None, map(str.strip, found)), key=lambda label: late.get(label, 0))
