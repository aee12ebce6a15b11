"""Shared material for tests: reference files, small corpora, and a loopback web server."""

import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import histsem as hs

ROOT = Path(__file__).parent.parent


def shared(name):
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"the reference file ../shared/{name} is not here")
    return path


def refused(*parts):
    """Expect an error whose message holds each of the parts."""
    pattern = "(?s)" + "".join(f"(?=.*{re.escape(part)})" for part in parts)
    return pytest.raises(hs.HistsemError, match=pattern)


def random_arrays(seed, periods=(1850, 1860), n=120, dimensions=8):
    """Unaligned spaces whose vocabularies overlap and differ in order."""
    rng = np.random.default_rng(seed)
    base = rng.normal(size=(n, dimensions))
    arrays = {}
    for period in periods:
        rows = rng.permutation(n)[: n * 4 // 5]
        turn = np.linalg.qr(rng.normal(size=(dimensions, dimensions)))[0]
        moved = (base + rng.normal(0, 0.4, base.shape)) @ turn
        arrays[period] = [f"w{i}" for i in rows], moved[rows]
    return arrays


def topic_frame(seed=0, documents=40, length=400, years=(1850, 1860)):
    """Texts in which each stretch of ten words keeps to one of six topics."""
    rng, rows = np.random.default_rng(seed), []
    for i in range(documents):
        topics = np.repeat(rng.integers(6, size=length // 10), 10)
        words = (f"{'abcdef'[t]}{rng.integers(12)}" for t in topics)
        rows.append({"year": years[i % len(years)], "text": " ".join(words)})
    return pd.DataFrame(rows)


def dated(values, years=None):
    values = np.asarray(values, float)
    years = 1200 + 5 * np.arange(len(values)) if years is None else years
    index = pd.MultiIndex.from_arrays([years, [f"t{i}" for i in range(len(values))]])
    return pd.DataFrame(values, index.set_names(["year", "text"])).add_prefix("f")


@contextmanager
def serving(folder, ranges=True):
    """Serve a folder on loopback. Setting `server.budget` cuts the line after so many bytes.

    `server.replies` gives the status of the next replies: 200 is the whole file, None as usual.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path = Path(folder) / self.path.lstrip("/")
            reply = server.replies.pop(0) if server.replies else None
            if reply not in (None, 200) or not path.is_file():
                return self.send_error(reply or 404)
            size = path.stat().st_size
            asked = re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
            asked = ranges and not reply and asked
            start, stop = (int(asked[1]), int(asked[2]) + 1) if asked else (0, size)
            self.send_response(206 if asked else 200)
            if asked:
                self.send_header("Content-Range", f"bytes {start}-{stop - 1}/{size}")
            self.send_header("Content-Length", str(stop - start))
            self.send_header("ETag", str(path.stat().st_mtime_ns))
            self.end_headers()
            with path.open("rb") as stream, suppress(ConnectionError):
                stream.seek(start)
                while chunk := stream.read(min(2**16, stop - stream.tell(), server.budget)):
                    server.budget -= len(chunk)
                    server.sent += len(chunk)
                    self.wfile.write(chunk)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.sent, server.budget, server.replies = 0, 10**12, []
    server.url = f"http://127.0.0.1:{server.server_port}/"
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()


def simulated(rng, texts=30, slopes=(1.0,), spread=0.8, bend=0):
    """Each context passes 50% in 1550. Texts have their own levels, and their own quirks."""
    years, level = rng.integers(1300, 1800, texts), rng.normal(0, spread, texts)
    table, time = {"year": years, "text": [f"t{i}" for i in range(texts)]}, (years - 1550) / 100
    for name, slope in zip("abc", slopes):
        total = 5 + rng.geometric(0.01, texts)
        odds = slope * time + bend * time**2 + level + rng.normal(0, spread / 3, texts)
        hits = rng.binomial(total, expit(odds))
        table |= {name: 100 * hits / total, f"{name}_hits": hits, f"{name}_total": total}
    return pd.DataFrame(table).set_index(["year", "text"])
