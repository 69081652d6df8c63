"""What a page loads and sends: it is kept on its site, and is silenced once a tile has been moved."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import playwright.sync_api as playwright
from playwright.sync_api import Error

from audit.capture.address import Address

MOST_IMAGES = 100  # of one page, the latest
MUTE, SEAL = (Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("mute.js", "seal.js"))


class Traffic:
    def __init__(self, page: playwright.Page, address: Address, hanging: Collection[str]) -> None:
        """`hanging` are the addresses of files that are known never to arrive."""
        self._page, self._site, self._hanging = page, site_of(address.url), hanging
        self._is_guarded = self._is_silent = self._has_socket = False
        self._refused: list[str] = []
        self._images: list[playwright.Request] = []
        self._under_way: set[playwright.Request] = set()
        page.on("request", lambda request: self._under_way.add(request))
        page.on("requestfailed", lambda request: self._under_way.discard(request))
        page.on("requestfinished", self._finished)
        page.on("websocket", lambda _: setattr(self, "_has_socket", True))
        page.on("popup", lambda popup: popup.close())
        if hanging:
            self.guard()

    @property
    def is_busy(self) -> bool:
        return bool(self._under_way or self._has_socket or self._page.workers)

    @property
    def awaited(self) -> set[str]:
        """The files that the page has asked for and not got, apart from the page itself."""
        return {request.url for request in self._under_way if not _is_the_page(request)}

    @property
    def elsewhere(self) -> str | None:
        """The other site that the page tried to open, or reached by a redirect, which routing misses."""
        here = [self._page.url] * (site_of(self._page.url) != self._site)
        return next(iter([*self._refused, *here]), None)

    def images(self) -> list[bytes]:
        bodies = []
        for request in self._images[-MOST_IMAGES:]:
            with suppress(Error):  # the browser may have let go of it
                bodies += [response.body()] if (response := request.response()) else []
        return bodies

    def guard(self) -> None:
        """Start routing requests. That slows each one, so it waits for the first click."""
        if not self._is_guarded:
            self._is_guarded = True
            self._page.context.route("**/*", self._route)

    def silence(self) -> None:
        if not self._is_silent:
            self._is_silent = True
            self._page.context.set_offline(True)
            self._in_each_frame(MUTE)
            for worker in self._page.workers:
                with suppress(Error):
                    worker.evaluate(MUTE)

    def seal(self) -> None:
        """Block a silenced page's requests before closing it, when routing and offline mode lapse."""
        if self._is_silent:
            self._in_each_frame(SEAL)

    def _in_each_frame(self, script: str) -> None:
        for frame in (frame for frame in self._page.frames if frame.url):
            with suppress(Error):  # it may have been removed since
                frame.wait_for_function(script)

    def _finished(self, request: playwright.Request) -> None:
        self._under_way.discard(request)
        if request.resource_type == "image":
            self._images.append(request)

    def _route(self, route: playwright.Route) -> None:
        request = route.request
        with suppress(Error):  # the tab may close while a request is on its way
            if request.is_navigation_request() and not self._is_ours(request):
                self._refused.append(request.url)
                route.abort("aborted")
            elif request.url in self._hanging or (self._is_silent and not request.url.startswith("file:")):
                route.abort("aborted")
            else:
                route.continue_()

    def _is_ours(self, request: playwright.Request) -> bool:
        """Whether a navigation is in one of the page's own frames, or takes it elsewhere on its site."""
        try:
            frame = request.frame
        except Error:  # a new window's first request has no frame yet
            return False
        is_on_site = site_of(request.url) == self._site
        return frame.page is self._page and (frame.parent_frame is not None or is_on_site)


def _is_the_page(request: playwright.Request) -> bool:
    return request.is_navigation_request() and request.frame.parent_frame is None


def site_of(url: str) -> tuple[str, int | None]:
    """A URL's host and port, ignoring `www.` and the difference between `http` and `https`."""
    parts = urlsplit(url)
    host = (parts.hostname or parts.scheme).removeprefix("www.")
    port = None if parts.port in (80, 443) else parts.port
    return host if host.isascii() else host.encode("idna").decode(), port
