"""The routes of "Watch a window". The page sends the frames of a shared window, and gets back a count."""

from __future__ import annotations

import base64
import io
import math
import secrets
import threading
import time
from typing import TYPE_CHECKING, Any

from flask import Blueprint, Response, abort, jsonify, request
from PIL import Image

from audit.messages import AuditError, Message, Plural, sentences, words
from audit.vision.libraries import needing_image_libraries
from audit.web.folder import ServedFolder

if TYPE_CHECKING:
    from audit.web.watcher import WindowWatcher

PAUSE = 0.1  # seconds that an idle request is held. It paces the page, whose timers stall while hidden.


def blueprint(folder: ServedFolder) -> Blueprint:
    routes = Blueprint("watch", __name__, url_prefix="/watch")
    watchers: dict[str, WindowWatcher] = {}  # only the latest, so that no deal is saved twice
    lock = threading.Lock()

    @routes.post("/start")
    def start() -> Response:
        if folder.request.crop or folder.request.corners:
            raise AuditError(
                Message(
                    "watch-cropped",
                    "watching crops the frames itself: start `serve` without --crop and --corners",
                )
            )
        with needing_image_libraries():
            from audit.web.watcher import WindowWatcher
        name = secrets.token_hex(8)
        with lock:
            watchers.clear()
            watchers[name] = WindowWatcher(folder, "goal" in request.args or folder.request.goal_on_load)
        return jsonify(watch=name)

    @routes.post("/<name>/frames")
    def frames(name: str) -> Response:
        sent, now = _parsed(request.get_json(force=True))
        is_last = "last" in request.args
        with lock, needing_image_libraries():
            if name not in watchers:
                raise AuditError(Message("watch-replaced", "watching has stopped, or moved to another tab"))
            watcher = watchers.pop(name) if is_last else watchers[name]
            watcher.take(sent, now, is_last)
        if not sent:
            time.sleep(PAUSE)
        return jsonify(deals=watcher.deals, message=words(_status(watcher, is_last)))

    @routes.post("/standing")
    def standing() -> Response:
        return jsonify(progress=words(folder.reported().demands))

    return routes


def _parsed(body: Any) -> tuple[list[tuple[float, bytes]], float]:
    try:
        frames = [(float(at), base64.b64decode(jpeg, validate=True)) for at, jpeg in body["frames"]]
        now = float(body["now"])
        for _, jpeg in frames:
            Image.open(io.BytesIO(jpeg), formats=["JPEG"]).close()
    except (KeyError, TypeError, ValueError, OSError, Image.DecompressionBombError):
        abort(400)
    return (frames, now) if math.isfinite(now + sum(at for at, _ in frames)) else abort(400)


def _status(watcher: WindowWatcher, is_last: bool) -> Message:
    from audit.deals.roles import Role

    saved: Message = Plural("watch-saved", "{n:,} deal saved.", "{n:,} deals saved.", n=watcher.deals)
    if watcher.goal_waits:
        saved = sentences(
            saved,
            Message(
                "watch-shuffled-goal", "The first board is shuffled: say below whether it is really the goal."
            ),
        )
    if is_last:
        return sentences(Message("watch-stopped", "Watching has stopped."), saved)
    if watcher.role in (None, Role.NO_BOARD):
        looking = Message(
            "watch-no-board",
            "No board is in sight.",
        )
        return sentences(saved, looking)
    if watcher.role in (Role.PLAY, Role.JUMP):
        return sentences(saved, Message("watch-play", "That was a move, which is no deal."))
    return sentences(saved, Message("watch-next", "Press New Game."))
