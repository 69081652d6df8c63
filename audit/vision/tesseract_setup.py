"""Find Tesseract, or say how to install it. Uses the standard library only, as the bootstrap imports it."""

import os
import shutil
import sys
from pathlib import Path

# The first program of each command is the package manager that is looked for.
INSTALL_COMMANDS = {
    "win32": [
        ["winget", "install", "--exact", "--id", "UB-Mannheim.TesseractOCR"],
        ["choco", "install", "-y", "tesseract"],
    ],
    "darwin": [["brew", "install", "tesseract"], ["port", "install", "tesseract", "tesseract-eng"]],
    "linux": [
        ["apt-get", "install", "-y", "tesseract-ocr"],
        ["dnf", "install", "-y", "tesseract", "tesseract-langpack-eng"],
        ["pacman", "-S", "--noconfirm", "tesseract", "tesseract-data-eng"],
        ["zypper", "install", "-y", "tesseract-ocr", "tesseract-ocr-traineddata-english"],
        ["apk", "add", "tesseract-ocr", "tesseract-ocr-data-eng"],
    ],
}


def find_tesseract() -> str | None:
    """The program's path: on the PATH, or where this system's installers put it."""
    return shutil.which("tesseract") or next((str(path) for path in _usual_places() if path.is_file()), None)


def install_command() -> list[str] | None:
    """The command that installs Tesseract with this system's package manager, without sudo."""
    commands = INSTALL_COMMANDS.get(sys.platform, [])
    return next((list(command) for command in commands if shutil.which(command[0])), None)


def _usual_places() -> list[Path]:
    system: str = sys.platform
    if system == "win32":
        # The Windows installer does not add itself to the PATH.
        roots = filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")))
        return [
            Path(root, under, "Tesseract-OCR", "tesseract.exe")
            for root in roots
            for under in ("", "Programs")
        ]
    if system == "darwin":
        # A program started from the Finder does not get the shell's PATH.
        return [Path(root, "bin", "tesseract") for root in ("/opt/homebrew", "/usr/local", "/opt/local")]
    return []
