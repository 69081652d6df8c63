"""Keep every other page and host away from the routes, and turn each refusal into a sentence."""

from flask import Flask, Response, abort, jsonify, request
from werkzeug.exceptions import HTTPException

from audit.messages import AuditError, Message, sentences, words
from audit.web.advice import for_the_page
from audit.web.uploads import MOST_BYTES, TooLarge

LOOPBACK = "127.0.0.1"
_POLICY = (  # English: a header
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data: blob:; "
    "media-src blob: mediastream:; worker-src 'self'; style-src 'self' 'unsafe-inline'; "
    "form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
)
_REFUSALS = {
    403: Message("page-forbidden", "this page answers only at its own address, and only to itself"),
    404: Message("page-not-found", "there is no such page"),
    409: Message("page-other-folder", "another folder is served at this address now"),
    413: TooLarge(MOST_BYTES).message,
    500: Message("page-internal-error", "slide-audit failed, which is a bug; its terminal shows where"),
}


def guard(app: Flask, port: int, folder_id: str) -> None:
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}

    @app.before_request
    def only_our_own_page() -> None:
        own = f"http://{request.host}"
        origin = request.headers.get("Origin", None if request.method == "POST" else own)
        embedded = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
        # Another host name that resolves to loopback is how a hostile site would reach us.
        if request.headers.get("Host") not in hosts or origin != own or (embedded and request.path != "/"):
            abort(403)
        if request.headers.get("X-Folder", folder_id) != folder_id:
            abort(409)

    @app.after_request
    def harden(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = _POLICY
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Cache-Control"] = "no-store"
        return response

    @app.errorhandler(AuditError)
    def explain(error: AuditError) -> tuple[Response, int]:
        return _problem(for_the_page(error.message)), 422

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> tuple[Response, int]:
        other = Message("page-bad-request", "the page asked for something that cannot be done")
        status = error.code or 500
        return _problem(
            error.message if isinstance(error, TooLarge) else _REFUSALS.get(status, other)
        ), status


def _problem(message: Message) -> Response:
    return jsonify(message=words(sentences(message)), problem=True)
