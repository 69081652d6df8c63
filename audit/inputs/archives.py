"""Unpack a ZIP into a private temporary folder, so that it can be read like any other."""

import atexit
import re
import shutil
import tempfile
import zipfile
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath

from audit.inputs.names import is_litter
from audit.messages import AuditError, Message, joined
from audit.store.files import cause_of
from audit.store.stamps import Stamp, stamp

MAX_UNPACKED_BYTES = 2 * 10**9
MAX_MEMBERS = 10_000
_DOCUMENT_PARTS = ("[Content_Types].xml", "mimetype")  # of Office and OpenDocument files, which are ZIPs too
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1  # a member's flags
_UNSAFE = re.compile(r'[\x00-\x1f<>:"|?*]|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))|[. ]$', re.IGNORECASE)


@dataclass(frozen=True)
class Unpacked:
    folder: Path
    refused: list[tuple[str, Message]]  # a member's name, or "" for the whole archive, and the cause


def is_archive(path: Path, head: bytes) -> bool:
    if not head.startswith((b"PK\3\4", b"PK\5\6")):
        return False
    if path.suffix.lower() == ".zip":
        return True
    try:
        with zipfile.ZipFile(path) as archive:
            return not set(_DOCUMENT_PARTS) & set(archive.namelist())
    except (OSError, zipfile.BadZipFile):
        return False


def unpack(path: Path) -> Unpacked:
    """Unpack a ZIP, once for each version of it. The folder stays until exit: reports show its images."""
    return _unpack(stamp(path))


@cache
def _unpack(version: Stamp) -> Unpacked:
    path = version[0]
    try:
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            _check_limits(path, members)
            return _extract(archive, members)
    except (OSError, zipfile.BadZipFile, UnicodeDecodeError, NotImplementedError):
        damaged = Message("archive-damaged", "the ZIP file is cut off or damaged: copy it again")
        return Unpacked(_temporary_folder(), [("", damaged)])


def _check_limits(path: Path, members: list[zipfile.ZipInfo]) -> None:
    # `zipfile` never gives more of a member than its stated size, so the directory can be trusted.
    if len(members) > MAX_MEMBERS or sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        over = Message(
            "archive-too-large",
            "it holds more than the limit of {files:,} files or {gigabytes} GB: "
            "unpack it, and give the folder",
            files=MAX_MEMBERS,
            gigabytes=MAX_UNPACKED_BYTES // 10**9,
        )
        raise AuditError(joined(": ", path.name, over))


def _extract(archive: zipfile.ZipFile, members: list[zipfile.ZipInfo]) -> Unpacked:
    unpacked, times = Unpacked(_temporary_folder(), []), Counter[str]()
    for member in members:
        parts = [part for part in re.split(r"[/\\]", _name(member)) if part.strip(".")] or ["_"]
        if any(is_litter(part) or part == "__MACOSX" for part in parts):
            continue
        name = PurePosixPath(*(_UNSAFE.sub("_", part) for part in parts))
        times[str(name).casefold()] += 1
        if (copy := times[str(name).casefold()]) > 1:
            name = name.with_stem(f"{name.stem} ({copy})")
        if cause := _write(archive, member, unpacked.folder / name):
            unpacked.refused.append((str(name), cause))
    return unpacked


def _write(archive: zipfile.ZipFile, member: zipfile.ZipInfo, target: Path) -> Message | None:
    """Write one member to `target`. Return why that failed, or None."""
    if member.flag_bits & _ENCRYPTED:
        return Message("archive-encrypted", "it needs a password: unpack the ZIP file, and give the folder")
    if target.suffix.lower() == ".zip":
        return Message("archive-nested", "it is a ZIP file inside another: unpack the outer one first")
    partial = target.with_name(".partial")  # hidden, so that a damaged member is never read
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with archive.open(member) as packed, partial.open("wb") as file:
            shutil.copyfileobj(packed, file)
        partial.rename(target)
    except OSError as error:
        return Message("archive-not-unpacked", "it could not be unpacked: {cause}", cause=cause_of(error))
    except Exception:  # each method of compression fails in its own way
        return Message(
            "archive-member-damaged",
            "it is damaged, or packed in an unusual way: unpack the ZIP file yourself",
        )
    return None


def _name(member: zipfile.ZipInfo) -> str:
    """Decode a member's name. Without the UTF-8 flag, macOS writes UTF-8, and Japanese Windows CP932."""
    if not member.flag_bits & _UTF8_NAME:
        for encoding in ("utf-8", "cp932"):
            try:
                return member.orig_filename.encode("cp437").decode(encoding)
            except UnicodeError:
                continue
    return member.filename


def _temporary_folder() -> Path:
    folder = tempfile.mkdtemp(prefix="slide-audit-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)
