import csv
import shutil
import threading

import pytest

from audit.pipeline import Request
from audit.store.protocols import load_protocol
from audit.web.folder import ServedFolder
from audit.web.server import listen
from tests.visiting import client_of


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "game").mkdir()
    return tmp_path / "game"


@pytest.fixture(scope="session")
def shots(root):
    return root / "data/shots"


@pytest.fixture
def put(shots, folder):
    """Copy a screenshot of the practice game into the folder."""
    return lambda name, as_name=None: shutil.copy(shots / name, folder / (as_name or name))


@pytest.fixture(scope="session")
def truth(root):
    with (root / "tests/practice_truth.csv").open(newline="", encoding="utf-8") as file:
        return {row["file"]: row["board"] for row in csv.DictReader(file)}


class Server:
    """The page's server in this process. Calling it again is a restart, which keeps nothing but the files."""

    def __init__(self, folder):
        self._folder, self._server = folder, None

    def __call__(self, protocol=None, **options):
        self.stop()
        request = Request(protocol=load_protocol(protocol), **options)
        self._server, self.access = listen(ServedFolder(self._folder, request), 0)
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self.access.address

    def stop(self):
        if self._server:
            self._server.shutdown()
            self._server.server_close()
            self._server = None


@pytest.fixture
def serve(folder):
    server = Server(folder)
    yield server
    server.stop()


class Client:
    """The routes, with no socket and no browser."""

    def __init__(self, path, **options):
        self.folder = ServedFolder(path, Request(**options))
        self.http = client_of(self.folder)

    def do(self, action, **fields):
        return self.http.post(f"/do/{action}", data=fields).json

    def upload(self, name, data, *options):
        data = data if isinstance(data, bytes) else data.read_bytes()
        query = {"name": name, **dict.fromkeys(options, "")}
        return self.http.post("/upload", query_string=query, data=data).json

    def shown(self, **query):
        state = self.http.get("/state", query_string=query).json
        return "".join(state["parts"].values())

    def key(self, name):
        """Of a board by its place, or else of a file."""
        items = self.folder.state().items
        boards = (item for file in items.files for item in items.of_file(file))
        return next(each.key for each in (*boards, *items.files) if each.name == name)


@pytest.fixture
def client(folder):
    """client(goals=[...]) starts a server afresh."""
    return lambda **options: Client(folder, **options)
