"""Bring what an earlier release stored up to today's format.

The log's format 2 and the corrections' format 3 only added columns and keys, so they need nothing here.
"""

from typing import Any


def corrections_from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Format 1 keeps a decision under its image's hash, and names the image from outside its folder."""
    decisions = [
        {**entry, "sha256": sha256, "file": str(entry.get("file", "")).partition("/")[2]}
        for sha256, entry in stored["images"].items()
    ]
    return {**stored, "decisions": [*stored.get("decisions", []), *decisions]}
