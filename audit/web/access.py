"""The token that opens a folder's page, and the path under which the page then lies."""

import hmac
import secrets
from pathlib import Path

from audit.store.account_key import account_key

LOOPBACK = "127.0.0.1"


class Access:
    """The token and path. They depend only on the account, folder and port, so a tab outlives a restart.

    A browser sends a cookie to every port of its host. The token's cookie is therefore limited to a path that
    no other server can guess.
    """

    def __init__(self, folder: Path, port: int) -> None:
        digest = hmac.digest(account_key(), b"%d %b" % (port, bytes(folder.resolve())), "sha256").hex()
        self.port, self.token, self.path = port, digest[:40], f"/{digest[40:]}"
        self._for_one_visit: set[str] = set()

    @property
    def address(self) -> str:
        return self._address_with(self.token)

    def address_for_one_visit(self) -> str:
        """A one-time address to start a browser with, since other accounts can read a program's arguments."""
        self._for_one_visit.add(token := secrets.token_hex(20))
        return self._address_with(token)

    def admits(self, token: str) -> bool:
        try:
            self._for_one_visit.remove(token)
        except KeyError:
            return hmac.compare_digest(token.encode(errors="replace"), self.token.encode())
        return True

    def _address_with(self, token: str) -> str:
        return f"http://{LOOPBACK}:{self.port}/?token={token}"
