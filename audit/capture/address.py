"""The page to open: a web address, or a local HTML file."""

import ipaddress
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from audit.inputs.sources import exists
from audit.messages import AuditError, Message

REMOTE_DELAY = 1.0  # seconds between deals, since each one fetches the whole game from someone's server


@dataclass(frozen=True, slots=True)
class Address:
    url: str
    shown: str  # reports are sent to others, so this has no password, and none of the user's folders
    usual_delay: float = 0.0

    def __str__(self) -> str:
        return self.shown


def parse_address(text: str) -> Address:
    if re.match(r"https?://", text, re.IGNORECASE):
        return _web_address(text)
    name, suffix = (text, "") if exists(text) else re.split(r"(?=[?#])|$", text, maxsplit=1)
    if name.lower().startswith("file:"):
        name = url2pathname(urlsplit(name).path)
    elif "://" in name:
        raise AuditError(
            Message(
                "capture-other-scheme",
                "{address}: capture opens only http:// and https:// addresses, and local HTML files",
                address=text,
            )
        )
    if not exists(name):
        raise AuditError(
            Message(
                "capture-no-such-file",
                "{name}: no such file. A web address starts with http:// or https://",
                name=name,
            )
        )
    path = Path(name).resolve()
    if not path.is_file():
        raise AuditError(
            Message(
                "capture-not-a-file",
                "{name}: this is not a file: name the game's HTML file, such as index.html",
                name=name,
            )
        )
    return Address(path.as_uri() + suffix, path.name + suffix)


def _web_address(text: str) -> Address:
    try:
        parts = urlsplit(text)
        host, _ = parts.hostname or "", parts.port  # reading the port checks it
        host.encode("idna")  # and this checks the host
    except ValueError as error:
        raise AuditError(
            Message(
                "capture-bad-address",
                "{address}: this is not a web address: check its host and port",
                address=text,
            )
        ) from error
    if not host:
        raise AuditError(
            Message("capture-no-host", "{address}: this is not a web address: it names no host", address=text)
        )
    shown = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    return Address(text, shown, 0.0 if _is_this_machine(host) else REMOTE_DELAY)


def _is_this_machine(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
