import csv
import io
import json
import random
import threading
from base64 import b64encode
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest

from audit.cli import main
from audit.puzzle.board import Board, Size
from tests.vision.picture_scenes import marble

PAGE = Path(__file__).with_name("trap-game.html")

CHATTY_WORKER = b"""
const socket = new WebSocket(`ws://${location.host}/worker`);
onmessage = ({ data }) => {
  fetch(`/told/${data}/worker`).catch(() => {});
  socket.readyState ? socket.send(data) : socket.onopen = () => socket.send(data);
};
"""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        site.requests.append(self.path)
        if self.headers["Upgrade"]:
            return self.listen()
        if self.path == "/never.png":
            return site.closing.wait()
        if self.path.startswith("/away"):
            self.send_response(302)
            self.send_header("Location", site.elsewhere)
            return self.end_headers()
        if self.path in site.pages:
            return self.answer(200, site.pages[self.path].encode(), "text/html; charset=utf-8")
        if self.path == "/chatty.js":
            return self.answer(200, CHATTY_WORKER, "text/javascript")
        if self.path.startswith("/picture.png"):
            marble(np.random.default_rng(int(self.path[-1]))).resize((360, 360)).save(
                png := io.BytesIO(), "PNG"
            )
            return self.answer(200, png.getvalue())
        if self.path == "/worker.js":
            return self.answer(200, b"onactivate = () => clients.claim()", "text/javascript")
        if not self.path.startswith("/game") or site.loads == site.fails_after:
            return self.answer(404, b"gone")
        first = 0 if "fixed" in self.path else site.loads
        site.loads += 1
        page = PAGE.read_text(encoding="utf-8").replace("DEALS", json.dumps(site.boards[first:]))
        return self.answer(200, page.replace("ELSEWHERE", site.elsewhere).encode())

    def listen(self):
        """Accept a web socket, and note its messages, which are short."""
        key = self.headers["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
        self.protocol_version = "HTTP/1.1"
        self.send_response(101)
        self.send_header("Upgrade", "websocket")
        self.send_header("Connection", "Upgrade")
        self.send_header("Sec-WebSocket-Accept", b64encode(sha1(key.encode()).digest()).decode())
        self.end_headers()
        while (head := self.rfile.read(6))[:1] == b"\x81":
            text = bytes(byte ^ head[2 + at % 4] for at, byte in enumerate(self.rfile.read(head[1] & 127)))
            self.server.requests.append(f"/told/{text.decode()}/message{self.path}")

    def do_POST(self):
        if self.path.startswith("/told"):
            return self.do_GET()
        tiles = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.dealt.append(str(Board(Size(3, 3), tuple(tiles))))
        return self.answer(200, b"")

    def answer(self, status, body, kind=None):
        self.send_response(status)
        if kind:
            self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    """Serves the game on loopback. `dealt` is what the page itself says that it dealt."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        chance = random.Random(7)
        self.boards = [chance.sample(range(9), 9) for _ in range(60)]
        self.dealt, self.requests, self.loads, self.fails_after = [], [], 0, None
        self.elsewhere, self.pages, self.closing = "about:blank", {}, threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def url(self, traps=""):
        return f"http://127.0.0.1:{self.server_port}/game?{'&'.join(traps.split())}"

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


@pytest.fixture
def site():
    with Site() as site, Site() as other:
        site.other, site.elsewhere = other, other.url()
        yield site


class Capture:
    """Runs the command in this process, which spares loading the readers for every test."""

    def __init__(self, folder, capsys):
        self.folder, self._capsys = folder, capsys

    def __call__(self, url, *flags, play=False):
        """Without play, every board that the page deals is a trial."""
        code = main(
            ["capture", url, "--out", str(self.folder), *map(str, flags), *["--no-play"] * (not play)]
        )
        self.said, self.errors = self._capsys.readouterr()
        return code

    def column(self, name):
        with (self.folder / "report" / "trials.csv").open(encoding="utf-8-sig") as file:
            return [row[name] for row in csv.DictReader(file)]

    @property
    def images(self):
        return sorted(path.name for path in self.folder.glob("*.png"))

    @property
    def summary(self):
        return json.loads((self.folder / "report" / "summary.json").read_text(encoding="utf-8"))

    @property
    def sizes(self):
        return self.summary["sizes"]

    @property
    def observed(self):
        return [each["kind"] for each in self.summary["observations"]]

    @property
    def report(self):
        return (self.folder / "report" / "report.html").read_text(encoding="utf-8")


@pytest.fixture
def capture(tmp_path, capsys):
    return Capture(tmp_path / "shots", capsys)
