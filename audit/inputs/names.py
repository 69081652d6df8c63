"""What a file's name and first bytes say: its place in the order, its kind, and whether it holds the goal."""

import re
import unicodedata
from enum import Enum
from functools import lru_cache
from pathlib import Path


class Naming(Enum):
    TRIAL = "trial"
    LIKE_A_GOAL = "like-a-goal"  # solved-it.png: a goal only if its board is in order
    SOLVED = "solved"  # solved.png: the same, but a picture has no order to check, and so is accepted
    GOAL = "goal"


_SIZE = r"\d{1,3} ?[x×] ?\d{1,3}"
_NOUN = r"state|board|layout|image|picture|photo|pattern|screen(?:shot)?|画像|画面|盤面|状態|配置"
_GOAL = re.compile(
    rf"(?:{_SIZE} )?(?:goal|完成[形図]?|ゴール)(?: ?(?:{_SIZE}|\d{{1,3}}|{_NOUN}|copy|の?コピー))*"
)
_SOLVED = re.compile(rf"(?:{_SIZE} )?solved(?: ?(?:{_SIZE}|{_NOUN}))*")
_LIKE_A_GOAL = re.compile(r"goal|(?<!un)(?<!not )solved|(?<!未)完成|ゴール")

_LITTER = re.compile(r"[.~].*|thumbs\.db|desktop\.ini|__macosx|__pycache__|node_modules")
_NO_TRIALS = re.compile(
    r"(readme|licen[cs]e)(\..*)?|.*\.(html?|css|js|py|toml|sh|bat|lnk|url|debug\.(png|txt))"
)
_COMPANION = re.compile(r".*(\.(aae|xmp|thm|lrv|dop|pp3)|zone\.identifier|com\.dropbox\.attrs)")
_PHOTO_JSON = re.compile(r".*\.(png|jpe?g|hei[cf]|webp|gif|mp4|mov)(\.s[\w-]*)?(\(\d+\))?\.json")
_PHOTO_KEYS = re.compile(rb'"(photoTakenTime|creationTime|imageViews|googlePhotosOrigin|albumData|geoData)"')
# As macOS names a screenshot: "at 1.05.09 PM", or in Japanese "午後1.05.09".
_CLOCK = re.compile(r"(午[前後])? ?(?<![\d.])(\d\d?)(\.\d\d\.\d\d)(?!\d) ?([ap]\.?m\b)?")
# MP4 and MOV, but not HEIC and AVIF, which share their boxes; Matroska and WebM; AVI.
_VIDEO = re.compile(
    rb"\0...(ftyp|moov|mdat|wide)(?!hei|hev|mif|msf|avif|avis)|\x1a\x45\xdf\xa3|RIFF....AVI ", re.DOTALL
)
_TILES = re.compile(rb"\d+(?:[\s,/\[\]]+\d+){3}")


def naming_of(name: str) -> Naming:
    words = re.sub(r"[\s_().-]+", " ", unicodedata.normalize("NFKC", Path(name).stem).lower()).strip()
    if _GOAL.fullmatch(words):
        return Naming.GOAL
    if _SOLVED.fullmatch(words):
        return Naming.SOLVED
    return Naming.LIKE_A_GOAL if _LIKE_A_GOAL.search(words) else Naming.TRIAL


def starts_as_video(head: bytes) -> bool:
    return _VIDEO.match(head) is not None


def is_litter(name: str) -> bool:
    """Whether a file is one that a system or an editor leaves behind, such as Thumbs.db."""
    return _LITTER.fullmatch(name.lower()) is not None


def is_document(name: str) -> bool:
    return _NO_TRIALS.fullmatch(name.lower()) is not None


def is_companion(name: str, head: bytes) -> bool:
    """Whether a file is metadata that a phone, a browser or a photo service saves beside a photo."""
    name = name.lower()
    if not name.endswith(".json"):
        return _COMPANION.fullmatch(name) is not None
    album = name == "metadata.json" and b'"title"' in head
    return bool(
        _PHOTO_KEYS.search(head) or ((album or _PHOTO_JSON.fullmatch(name)) and not _TILES.search(head))
    )


@lru_cache(maxsize=2**15)
def natural_order(name: str) -> tuple[tuple[str | int, ...], str]:
    """A key under which 2 comes before 10, and 11 AM before 1 PM."""
    stem = re.sub(r"\.[a-z]\w*$", "", unicodedata.normalize("NFKC", name).casefold())
    parts = re.split(r"([0-9]+)", _CLOCK.sub(_in_24_hours, stem))
    return tuple(int(part) if index % 2 else part for index, part in enumerate(parts)), name


def _in_24_hours(time: re.Match[str]) -> str:
    half = time[1] or time[4]
    if not half:
        return time[0]
    return f" {int(time[2]) % 12 + 12 * half.startswith(('p', '午後'))}{time[3]}"
