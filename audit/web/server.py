"""The routes, and the guards that keep every other page and host away from them."""

import io
import logging
import socket

import jinja2
from flask import Flask, Response, abort, jsonify, request, send_file
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, make_server

from audit.errors import AuditError
from audit.files import cause_of
from audit.inputs.sources import REPORT_NAMES
from audit.phrases import sentence
from audit.puzzle.goals import GOAL_NAMES
from audit.readings.values import Doubt
from audit.report.templating import templates
from audit.report.thumbnails import thumbnail
from audit.report.write import write_reports
from audit.web.actions import ACTIONS, Answer, upload
from audit.web.folder import REPORT_FOLDER, Folder
from audit.web.view import page_values

MAX_UPLOAD_BYTES = 50_000_000
_LOOPBACK = "127.0.0.1"
_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data:; "
    "style-src 'self' 'unsafe-inline'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
)


def listen(folder: Folder, port: int) -> BaseWSGIServer:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    try:
        # Left to open the socket itself, Werkzeug would exit with 1, which means a faulty game.
        with socket.create_server((_LOOPBACK, port)) as listener:
            port = listener.getsockname()[1]
            return make_server(_LOOPBACK, port, _app(folder, port), threaded=True, fd=listener.fileno())
    except OSError as error:
        raise AuditError(f"port {port}: {cause_of(error)}. Leave out --port to take any free one.") from error


def _app(folder: Folder, port: int) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_UPLOAD_BYTES
    _guard(app, port)
    loaders = [jinja2.PackageLoader(package) for package in ("audit.web", "audit.report")]
    pages = templates().overlay(loader=jinja2.ChoiceLoader(loaders))

    def answered(answer: Answer) -> Response:
        """Bring the audit up to date, and say where it stands: the top of the page may be out of sight."""
        audit = folder.state().audit
        return jsonify({**answer, "progress": ", ".join(map(str, audit.demands)) if audit else ""})

    @app.get("/")
    def page() -> str:
        return pages.get_template("page.html").render(
            folder=folder.path.resolve().name,
            names=GOAL_NAMES,
            protocol=folder.request.protocol,
            most_bytes=MAX_UPLOAD_BYTES,
        )

    @app.get("/state")
    def state() -> Response:
        if folder.state().version == request.args.get("since"):
            return Response(status=204)
        values = page_values(folder)
        parts = {name: pages.get_template(f"{name}.html").render(values) for name in ("standing", "trials")}
        return jsonify(version=values["version"], **parts)

    @app.post("/upload")
    def receive() -> Response:
        return answered(
            upload(folder, request.args.get("name", ""), request.get_data(), "goal" in request.args)
        )

    @app.post("/do/<name>")
    def act(name: str) -> Response:
        action = ACTIONS.get(name) or abort(404)
        with folder.lock:
            return answered(action(folder, request.form))

    @app.get("/image/<key>")
    def image(key: str) -> Response:
        reading = folder.image(key)
        assert reading.detail.image
        quads = () if "whole" in request.args else reading.detail.quads
        marked = reading.result.cells if isinstance(reading.result, Doubt) else ()
        return Response(thumbnail(reading.detail.image, quads, marked) or abort(404), mimetype="image/jpeg")

    @app.get("/report/<name>")
    def report(name: str) -> Response:
        with folder.lock:
            now, path = (
                folder.state(),
                folder.inside(f"{REPORT_FOLDER}/{name}") if name in REPORT_NAMES else abort(404),
            )
            if now.audit is None or not len(now.audit):
                raise AuditError(now.error or "there are no trials yet")
            if now.error or not path.exists():
                write_reports(now.audit, path.parent)
            return send_file(
                io.BytesIO(path.read_bytes()), download_name=name, as_attachment="view" not in request.args
            )

    return app


def _guard(app: Flask, port: int) -> None:
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (_LOOPBACK, "localhost")}

    @app.before_request
    def only_our_own_page() -> None:
        # Another host name that resolves to loopback is how a hostile site would reach us.
        if request.headers.get("Host") not in hosts:
            abort(403, "this page answers only at its own address")
        own = f"http://{request.host}"
        origin = request.headers.get("Origin", None if request.method == "POST" else own)
        embedded = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
        if origin != own or (embedded and request.path != "/"):
            abort(403, "requests from other pages are refused")

    @app.after_request
    def harden(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = _POLICY
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Cache-Control"] = "no-store"
        return response

    @app.errorhandler(AuditError)
    def explain(error: AuditError) -> tuple[Response, int]:
        return jsonify(message=sentence(str(error)), problem=True), 422

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> tuple[Response, int]:
        too_large = f"that file is over the limit of {MAX_UPLOAD_BYTES // 10**6} MB"
        message = too_large if error.code == 413 else error.description or error.name
        return jsonify(message=sentence(message), problem=True), error.code or 500
