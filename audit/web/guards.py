"""Keep every other account, page and host away from the routes, and turn each refusal into a sentence."""

from flask import Flask, Response, abort, jsonify, request
from werkzeug.exceptions import HTTPException
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from audit.messages import AuditError, Message, sentences, words
from audit.web.access import LOOPBACK, Access
from audit.web.advice import for_the_page
from audit.web.uploads import MOST_BYTES, TooLarge

_COOKIE_SECONDS = 365 * 86400
_POLICY = (  # English: a header
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data: blob:; "
    "media-src blob: mediastream:; worker-src 'self'; style-src 'self' 'unsafe-inline'; "
    "form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
)
_FORBIDDEN = Message("page-forbidden", "open this page at the whole address that `slide-audit serve` printed")
_REFUSALS = {
    404: Message("page-not-found", "there is no such page"),
    413: TooLarge(MOST_BYTES).message,
    500: Message("page-internal-error", "slide-audit failed, which is a bug; its terminal shows where"),
}


def guard(app: Flask, access: Access) -> None:
    hosts = {f"{name}:{access.port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}
    app.wsgi_app = DispatcherMiddleware(app.wsgi_app, {access.path: app.wsgi_app})  # type: ignore[method-assign]

    @app.before_request
    def only_our_own_page() -> None:
        own = f"http://{request.host}"
        origin = request.headers.get("Origin", None if request.method == "POST" else own)
        embedded = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
        # Another host name that resolves to loopback is how a hostile site would reach us.
        if request.headers.get("Host") not in hosts or origin != own or (embedded and request.path != "/"):
            abort(403)

    @app.before_request
    def only_with_the_token() -> Response | None:
        if request.path == "/" and access.admits(request.args.get("token", "")):
            to_the_page = Response(status=303, headers={"Location": f"{access.path}/"})
            set_cookie(to_the_page, access, "token", access.token)
            return to_the_page
        if request.script_root != access.path or not any(
            map(access.admits, request.cookies.getlist("token"))
        ):
            abort(403)
        return None

    @app.after_request
    def harden(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = _POLICY
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["Cache-Control"] = "no-store"
        return response

    @app.errorhandler(AuditError)
    def explain(error: AuditError) -> tuple[Response, int]:
        return _problem(for_the_page(error.message)), 422

    @app.errorhandler(403)
    def turn_away(error: HTTPException) -> Response:
        """Refuse in plain text, since a person may meet this refusal by typing in the address bar."""
        return Response(words(sentences(_FORBIDDEN)), 403, mimetype="text/plain")

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> tuple[Response, int]:
        other = Message("page-bad-request", "the page asked for something that cannot be done")
        status = error.code or 500
        return _problem(
            error.message if isinstance(error, TooLarge) else _REFUSALS.get(status, other)
        ), status


def set_cookie(response: Response, access: Access, name: str, value: str) -> None:
    # A strict cookie would be held back after a link from another site, such as a terminal in a browser.
    response.set_cookie(name, value, _COOKIE_SECONDS, path=access.path, httponly=True, samesite="Lax")


def _problem(message: Message) -> Response:
    return jsonify(message=words(sentences(message)), problem=True)
