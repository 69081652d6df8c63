import pytest

from audit import AuditError
from audit.inputs.corrections import editing_corrections, load_corrections


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{\n"format_version": 1,\n"images": {', "corrections.json:3: the JSON is broken"),
        ("[]", "no format_version"),
        ('{"format_version": 3}', "newer"),
        ('{"format_version": 1, "goals": "snail"}', "'goals'"),
        ('{"format_version": 1, "images": {"ab": {"set_aside": "yes"}}}', "'images.set_aside'"),
        ('{"format_version": 2, "decisions": [{"role": "king"}]}', "'decisions.role'"),
        ('{"format_version": 2, "outlines": [{"corners": [1, 2], "size": "3x3"}]}', "'outlines'"),
    ],
)
def test_damaged_corrections_stop_the_audit_and_are_never_overwritten(tmp_path, text, words):
    (tmp_path / "corrections.json").write_text(text)
    with pytest.raises(AuditError, match=words):
        load_corrections(tmp_path)
    with pytest.raises(AuditError), editing_corrections(tmp_path):
        pass
    assert (tmp_path / "corrections.json").read_text() == text
