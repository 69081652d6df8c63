"""The guards, the limits and the languages."""

import http.client
import io
import itertools
import mimetypes
import re
import socket
import subprocess
import sys
import tracemalloc
from urllib.parse import urlencode, urlsplit

import pytest

from audit import run_audit
from audit.pipeline import Request
from audit.store.account_key import account_key
from audit.store.protocols import load_protocol
from audit.web.access import Access
from audit.web.advice import IN_PLACE_OF
from audit.web.folder import ServedFolder
from audit.web.server import make_app
from tests.deals import deals
from tests.messages.catalogue import PACKAGE, uses
from tests.messages.english import english_in

BOARD = deals(1)[0]


def send(address, method, path, body=None, **headers):
    host = urlsplit(address).netloc
    connection = http.client.HTTPConnection(host, timeout=120)
    own = {"Origin": f"http://{host}", "Content-Type": "application/x-www-form-urlencoded"}
    connection.request(method, path, body, {name: value for name, value in (own | headers).items() if value})
    return connection.getresponse()


def ask(address, method, route, body=None, **headers):
    """Exchange the address's token for its cookie, and ask for a route with that."""
    entry = send(address, "GET", f"/?{urlsplit(address).query}").headers
    cookie = {"Cookie": entry["Set-Cookie"].partition(";")[0]}
    response = send(address, method, entry["Location"] + route[1:], body, **cookie | headers)
    return response.status, response.read().decode()


def test_the_command_serves_the_folder_and_a_kill_loses_nothing(root, folder):
    command = [sys.executable, "-m", "audit", "serve", folder, "--no-browser", "--lang", "ja"]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE) as server:
        try:
            address = re.search(rb"http://\S+", server.stdout.readline())[0].decode()
            assert 'lang="ja"' in ask(address, "GET", "/")[1][:50]
            assert ask(address, "POST", "/do/add-board", urlencode({"board": BOARD}))[0] == 200
        finally:
            server.kill()
    assert run_audit(folder).trials["board"].tolist() == [BOARD]


def test_other_origins_and_host_names_are_refused(serve, folder):
    address, body = serve(), urlencode({"board": BOARD})
    assert urlsplit(address).hostname == "127.0.0.1"
    assert ask(address, "GET", "/state", Host="game.example")[0] == 403
    assert ask(address, "GET", "/state", **{"Sec-Fetch-Site": "cross-site"})[0] == 403
    for origin in ("http://game.example", "null", ""):
        assert ask(address, "POST", "/do/add-board", body, Origin=origin)[0] == 403
    assert not (folder / "log.csv").exists()
    assert ask(address, "POST", "/do/add-board", body)[0] == 200


def test_every_route_is_refused_without_the_token(serve, folder):
    address = serve()
    access, body = serve.access, urlencode({"board": BOARD})
    rules = list(make_app(ServedFolder(folder, Request()), access).url_map.iter_rules())
    assert len(rules) > 10
    for rule in rules:
        route = re.sub("<.*?>", "1", rule.rule.replace("<name>", "add-board"))
        method = "POST" if "POST" in rule.methods else "GET"
        for path, cookie in itertools.product(("", access.path), ("", "token=", f"token={'0' * 40}")):
            answer = send(address, method, f"{path}{route}?token=%C3%A9", body, Cookie=cookie)
            assert (answer.status, answer.headers["Set-Cookie"]) == (403, None), route
            assert answer.read().startswith(b"Open this page at the whole address")
    assert not (folder / "log.csv").exists()


def test_the_address_that_a_browser_is_started_with_works_once(serve):
    serve()
    once = serve.access.address_for_one_visit()
    assert [send(once, "GET", f"/?{urlsplit(once).query}").status for _ in range(2)] == [303, 403]


def test_a_token_opens_one_folder_at_one_port_and_is_not_kept_in_it(serve, folder, tmp_path, monkeypatch):
    address = serve()
    ask(address, "POST", "/do/add-board", urlencode({"board": BOARD}))
    assert serve() == address
    token, port = serve.access.token, serve.access.port
    files = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    assert not any(secret in data for data in files for secret in (token.encode(), account_key()))
    assert token not in (Access(tmp_path, port).token, Access(folder, port + 1).token)
    monkeypatch.setattr(
        "audit.store.account_key.user_state_path", lambda *_, **__: tmp_path / "other account"
    )
    assert Access(folder, port).token != token


def test_uploads_are_limited_and_stay_in_the_folder(serve, folder, shots, tmp_path):
    address, shot = serve(), (shots / "02.png").read_bytes()
    assert ask(address, "POST", "/upload?name=big.png", b"", **{"Content-Length": "50000001"})[0] == 413
    assert ask(address, "POST", "/upload?name=big.mp4", b"", **{"Content-Length": "9000000000"})[0] == 413
    assert ask(address, "POST", "/upload?name=tool.exe", b"MZ")[0] == 422
    assert "outside.png" in ask(address, "POST", "/upload?name=../outside.png", shot)[1]
    assert "boards-001.json" in ask(address, "POST", "/upload?name=corrections.json", b"[1, 2, 3, 0]")[1]
    assert ask(address, "GET", "/report/..%2Foutside.png")[0] == 404
    assert [path.name for path in tmp_path.iterdir()] == ["game"]


@pytest.mark.skipif(sys.platform == "win32", reason="a link needs a privilege on Windows")
def test_a_link_out_of_the_folder_is_not_written_through(client, folder, tmp_path):
    (folder / "log.csv").symlink_to(tmp_path / "elsewhere.csv")
    assert "outside the folder" in client().do("add-board", board=BOARD)["message"]
    assert not (tmp_path / "elsewhere.csv").exists()


def test_a_recording_over_the_limit_for_images_is_streamed_to_disk(client, folder, tmp_path):
    film, page = tmp_path / "film", client()
    with film.open("wb") as file:
        file.write(b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom")
        file.truncate(60_000_000)
    page.upload("first.mp4", film.read_bytes()[:99])  # so that no library is loaded while memory is counted
    tracemalloc.start()
    with film.open("rb") as file:
        answer = page.http.post("/upload?name=phone.mp4", input_stream=file, content_length=60_000_000).json
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (answer["file"], (folder / "phone.mp4").stat().st_size) == ("phone.mp4", 60_000_000)
    assert peak < 20_000_000


def test_an_upload_that_is_cut_off_leaves_nothing(client, folder, shots):
    data = (shots / "02.png").read_bytes()
    length = {"CONTENT_LENGTH": str(len(data))}
    answer = client().http.post(
        "/upload?name=a.png", input_stream=io.BytesIO(data[:9000]), environ_overrides=length
    )
    assert (answer.status_code, list(folder.iterdir())) == (400, [])


def test_a_trials_csv_is_refused_with_the_cause(client, folder, root):
    assert "is a report" in client().upload("trials.csv", root / "tests/formats/1/trials.csv")["message"]
    assert not list(folder.iterdir())


def test_scripts_keep_their_type_whatever_the_system_says(client):
    mimetypes.add_type("text/plain", ".js")
    with client().http.get("/static/page.js") as script:
        assert script.mimetype == "text/javascript"


def test_the_page_follows_the_browser_until_it_is_switched(client, folder, put):
    for name in ("01.png", "14.png", "goal-3x3.png"):
        put(name)
    page = client()
    page.http.environ_base["HTTP_ACCEPT_LANGUAGE"] = "ja-JP,en;q=0.8"
    answers = [page.do("add-board", board=board)["message"] for board in ("1 2", "2 1 3/4 5 6/7 0 8")]
    shown = "".join([page.http.get("/").text, page.shown(open=page.key("goal-3x3.png")), *answers])
    assert "完成形" in shown
    assert (
        english_in(
            re.sub(
                r'(class|id|data-\w+|name)="[^"]*"|(?s:<style>.*?</style>)|<\w+| (hidden|required)', "", shown
            )
        )
        == []
    )
    page.http.get("/?lang=en")
    assert "To settle" in page.shown()


def test_japanese_lists_have_the_japanese_comma(client, folder):
    (folder / "boards.txt").write_text("\n".join([*deals(2), *deals(1, solvable=False)]), encoding="utf-8")
    page = client(protocol=load_protocol("twenty-trials"))
    page.http.environ_base["HTTP_ACCEPT_LANGUAGE"] = "ja"
    assert "4x4: 解ける配置2件、解けない配置1件" in page.shown()
    assert "、4x4: " in page.do("set-goal", goal="standard")["progress"]


def test_a_port_in_use_is_explained(cli, folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = cli("serve", folder, "--no-browser", "--port", taken.getsockname()[1])
    assert (done.returncode, "Leave out --port" in done.stderr) == (2, True)


def test_no_doubt_about_a_board_names_a_flag_on_the_page():
    readers = [use for use in uses() if use.path.relative_to(PACKAGE).parts[0] in ("vision", "typed")]
    with_a_flag = {
        use.texts[0]
        for use in readers
        if re.search(r"--(size|crop|corners|goal|blank|exact|debug)", use.texts[1])
    }
    assert with_a_flag - IN_PLACE_OF.keys() == set()
    assert IN_PLACE_OF.keys() - {use.texts[0] for use in uses()} == set()
