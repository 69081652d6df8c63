import stat
import sys

import pytest

from audit.store.account_key import account_key


@pytest.fixture
def key_file(tmp_path, monkeypatch):
    monkeypatch.setattr("audit.store.account_key.user_state_path", lambda *_, **__: tmp_path / "state")
    return tmp_path / "state/page-key"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_the_key_is_private_and_is_replaced_once_others_could_read_it(key_file):
    key = account_key()
    assert account_key() == key
    key_file.chmod(0o644)
    assert key != account_key() == key_file.read_bytes()
    assert stat.S_IMODE(key_file.stat().st_mode) == 0o600


def test_where_no_key_can_be_kept_each_is_new(key_file):
    key_file.parent.write_text("a file is in the way")
    assert account_key() != account_key()
