"""A random key that only this account can read. It lies apart from every audited folder."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from audit.messages import AuditError
from audit.store.files import locked

_KEY_BYTES = 32


def account_key() -> bytes:
    """Return the key, making it at first use. Where none can be stored, each call gives a new one."""
    path, new = user_state_path("slide-audit", appauthor=False) / "page-key", secrets.token_bytes(_KEY_BYTES)
    with suppress(OSError, AuditError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with locked(path):
            if path.exists() and _is_private(path) and len(kept := path.read_bytes()) == _KEY_BYTES:
                return kept
            # A temporary file is private from the moment that it is made.
            with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
                draft.write(new)
            Path(draft.name).replace(path)
    return new


def _is_private(path: Path) -> bool:
    """Whether only this account can read the file. Windows keeps application data private by itself."""
    status = path.stat()
    return not hasattr(os, "getuid") or (status.st_uid == os.getuid() and not status.st_mode & 0o077)
