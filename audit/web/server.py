"""The routes of the page, and the server that listens for them."""

import hashlib
import io
import logging
import mimetypes
import socket
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import jinja2
from flask import Flask, Response, abort, jsonify, request, send_file
from werkzeug.serving import BaseWSGIServer, make_server

from audit.inputs.recordings import MAX_RECORDING_BYTES
from audit.messages import LANGUAGES, AuditError, Message, joined, language, sentences, set_language, words
from audit.puzzle.board import Size
from audit.puzzle.goals import GOAL_NAMES, goal_title, named_goal
from audit.readings.values import Doubt
from audit.report.templating import templates
from audit.store.files import cause_of
from audit.store.own_reports import HEAD_BYTES, is_report
from audit.web import pictures, watch
from audit.web.access import LOOPBACK, Access
from audit.web.actions import ACTIONS
from audit.web.cards import grid_of
from audit.web.folder import REPORT_FOLDER, ServedFolder
from audit.web.guards import guard, set_cookie
from audit.web.outcomes import file_outcome
from audit.web.uploads import MOST_BYTES, check_upload, receive
from audit.web.view import page_values

_PORT_NOTE = ".port"  # hidden in the folder


def listen(
    folder: ServedFolder, port: int, chosen_language: str | None = None
) -> tuple[BaseWSGIServer, Access]:
    """With no port, take the folder's last one if it is free, so that a tab left open finds us again."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    if not port:
        with suppress(OSError, ValueError, OverflowError, AuditError):
            return _server(folder, int(folder.store.inside(_PORT_NOTE).read_bytes()), chosen_language)
    try:
        server, access = _server(folder, port, chosen_language)
    except OSError as error:
        raise AuditError(
            Message(
                "page-port",
                "port {port}: {cause}. Leave out --port to take any free one.",
                port=port,
                cause=cause_of(error),
            )
        ) from error
    with suppress(OSError, AuditError):
        folder.store.inside(_PORT_NOTE).write_bytes(b"%d" % server.port)
    return server, access


def _server(folder: ServedFolder, port: int, chosen_language: str | None) -> tuple[BaseWSGIServer, Access]:
    # Left to open the socket itself, Werkzeug would exit with 1, which means a faulty game.
    with socket.create_server((LOOPBACK, port)) as listener:
        access = Access(folder.path, listener.getsockname()[1])
        app = make_app(folder, access, chosen_language)
        return make_server(LOOPBACK, access.port, app, threaded=True, fd=listener.fileno()), access


def make_app(folder: ServedFolder, access: Access, chosen_language: str | None = None) -> Flask:
    # Windows' registry may call these plain text, which a browser refuses to run.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app = Flask(__name__)
    app.config |= {"MAX_CONTENT_LENGTH": MOST_BYTES, "MAX_FORM_MEMORY_SIZE": MOST_BYTES}
    _follow_language(app, access, chosen_language)
    guard(app, access)
    _add_pages(app, folder)
    _add_actions(app, folder)
    app.register_blueprint(watch.blueprint(folder))
    _add_files(app, folder)
    return app


def _follow_language(app: Flask, access: Access, chosen: str | None) -> None:
    """Choose the language: by the page's switch first, then by `--lang`, then by the browser."""

    @app.before_request
    def choose() -> None:
        of_browser = (
            tag.replace("_", "-").partition("-")[0].lower() for tag in request.accept_languages.values()
        )
        wishes = request.args.get("lang"), request.cookies.get("language"), chosen, *of_browser
        set_language(next((wish for wish in wishes if wish in LANGUAGES), LANGUAGES[0]))

    @app.after_request
    def remember(response: Response) -> Response:
        if request.path == "/" and request.args.get("lang") in LANGUAGES and response.status_code < 400:
            set_cookie(response, access, "language", language())
        return response


def _add_pages(app: Flask, folder: ServedFolder) -> None:
    pages = templates().overlay(loader=jinja2.PackageLoader("audit.web"))

    @app.get("/")
    def page() -> str:
        protocol, size = folder.request.protocol, folder.request.size
        sizes = {Size(3, 3), Size(4, 4), Size(5, 5), size, *protocol.trials}
        return pages.get_template("page.html").render(
            folder=folder.path.resolve().name,
            folder_id=hashlib.sha256(bytes(folder.path.resolve())).hexdigest()[:16],
            named=[(name, goal_title(name), grid_of(named_goal(name, Size(3, 3)))) for name in GOAL_NAMES],
            sizes=sorted(each for each in sizes if isinstance(each, Size) and each.cells <= 144),
            protocol=protocol,
        )

    @app.get("/state")
    def state() -> Response:
        with folder.held():
            if folder.state().version == request.args.get("since"):
                return Response(status=204)
            values = page_values(folder, request.args)
        parts = {
            name: pages.get_template(f"{name}.html").render(values)
            for name in ("standing", "goals", "offers", "trials")
        }
        return jsonify(version=values["version"], look=values["look"], parts=parts)

    @app.get("/progress")
    def progress() -> Response:
        """Report progress. This takes no lock, so it answers while a long reading holds up the rest."""
        what, done, total = folder.progress or (None, 0, None)
        return jsonify(
            message=words(joined(": ", what, f"{done / total:.0%}" if total else f"{done:,}")) if what else ""
        )

    @app.post("/outcomes")
    def outcomes() -> Response:
        with folder.held():
            items, names = folder.state().items, set(request.form.getlist("file"))
            found = {file.name: file_outcome(file, items) for file in items.files if file.name in names}
        return jsonify(
            {name: {"message": words(said), "problem": unsound} for name, (said, unsound) in found.items()}
        )


def _add_actions(app: Flask, folder: ServedFolder) -> None:
    def answered(answer: Mapping[str, Any]) -> Response:
        """Update the reports, and say how far the trials are: the top of the page may be out of sight."""
        progress = "" if answer.get("deferred") else words(folder.reported().demands)
        return jsonify(
            {
                **answer,
                "message": words(sentences(answer["message"])),
                "progress": progress,
            }
        )

    @app.post("/do/<name>")
    def act(name: str) -> Response:
        action = ACTIONS.get(name) or abort(404)
        with folder.held():
            return answered(action(folder, request.form))

    @app.post("/upload")
    def upload() -> Response:
        request.max_content_length = MAX_RECORDING_BYTES
        return answered(receive(folder, request.stream, request.content_length or 0, request.args))

    @app.post("/upload/allowed")
    def upload_allowed() -> Response:
        """Check an upload before it is sent. The request holds only the file's first bytes."""
        length = request.args.get("length", 0, type=int)
        check_upload(
            request.args.get("name", ""), request.get_data()[:HEAD_BYTES], length, "goal" in request.args
        )
        return jsonify({})


def _add_files(app: Flask, folder: ServedFolder) -> None:
    @app.get("/image/<key>")
    def image(key: str) -> Response:
        with folder.held():
            item = folder.state().items.find_item(key)
        marked = item.result.cells if isinstance(item.result, Doubt) else ()
        if not item.has_image:
            abort(404)
        jpeg = (
            pictures.whole_jpeg(item.detail)
            if "whole" in request.args
            else pictures.board_jpeg(item.detail, item.size.cols if item.size else 0, marked)
        )
        return Response(jpeg, mimetype="image/jpeg")

    @app.get("/image/<key>/size")
    def image_size(key: str) -> Response:
        with folder.held():
            detail = folder.state().items.find_item(key).detail
        return jsonify(size=pictures.opened(detail).size)

    @app.get("/cell/<key>/<int:cell>")
    def cell(key: str, cell: int) -> Response:
        with folder.held():
            detail = folder.state().items.find_item(key).detail
        return Response(
            pictures.cell_jpeg(detail, cell) if cell < len(detail.quads) else abort(404),
            mimetype="image/jpeg",
        )

    @app.get("/report/<name>")
    def report(name: str) -> Response:
        if not name.replace(".", "", 1).isalnum():
            abort(404)
        with folder.held():
            state = folder.reported(afresh=True)
            if state.error or state.audit is None or not len(state.audit):
                raise AuditError(state.error or Message("page-no-trials", "there are no trials yet"))
            path = folder.store.inside(f"{REPORT_FOLDER}/{name}")
            data = io.BytesIO(path.read_bytes() if is_report(path) else abort(404))
        return send_file(data, download_name=name, as_attachment="view" not in request.args)
