"""Reach the page of `serve` as a browser does: by its address, which gives a cookie and leads to a path."""

import re
from urllib.request import HTTPCookieProcessor, build_opener

from flask.testing import FlaskClient

from audit.web.access import Access
from audit.web.server import make_app


def state_at(printed):
    """What the page shows, given the line that `serve` printed."""
    browser = build_opener(HTTPCookieProcessor)
    with (
        browser.open(re.search(r"http://\S+", printed)[0]) as page,
        browser.open(f"{page.url}state") as state,
    ):
        return state.read().decode()


def client_of(folder):
    """A client for the routes, with no socket and no browser."""
    access = Access(folder.path, 80)

    class UnderThePath(FlaskClient):
        def open(self, route, **options):
            return super().open(access.path + route, **options)

    app = make_app(folder, access)
    client = UnderThePath(app, app.response_class, use_cookies=True)
    client.environ_base["HTTP_ORIGIN"] = "http://localhost"
    client.get(f"/?token={access.token}")
    return client
