"""The command line."""

import argparse
import codecs
import contextlib
import errno
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence

from audit._version import __version__
from audit.analysis.verdicts import ExitCode
from audit.commands.arguments import HelpLayout, add_language, translated_argparse
from audit.commands.console import warn
from audit.messages import (
    LANGUAGES,
    AuditError,
    Message,
    joined,
    language,
    system_language,
    using_language,
    words,
)
from audit.store.files import cause_of
from audit.vision.libraries import needing_image_libraries

COMMANDS = ("run", "check", "log", "serve", "capture", "generate", "trace")

_SUMMARY = Message(
    "help-summary", "Find out whether a sliding-puzzle app ever deals a board that cannot be solved."
)
_EXAMPLE = "slide-audit run data/shots data/typed-log.csv"
_EXIT_CODES = Message(
    "help-exit-codes",
    "exit codes:\n"
    "  0 consistent   1 faulty   2 could not run   3 needs a person (inconclusive or check-goal)",
)


def start() -> int:
    """`main` as a process of its own, where start-up and exit are a good part of a short audit."""
    # Our matrices are small, and each library's idle BLAS threads would spin on the cores that read images.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Loading pandas and the rest makes objects that never die, which the collector would scan many times.
    gc.set_threshold(200_000)
    try:
        return main()
    finally:
        gc.freeze()
        _drop_unwritten_output()


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    with using_language(_language_asked_for(arguments) or system_language()):
        _prepare_output()
        with translated_argparse():
            args = _parser(arguments).parse_args(arguments)
        try:
            with needing_image_libraries():
                code = int(args.command(args))
            sys.stdout.flush()
            return code
        except BrokenPipeError:
            pass  # whoever read our output has gone
        except (Exception, KeyboardInterrupt) as error:
            # Left to Python, this would exit with 1, which means that the game is faulty.
            with contextlib.suppress(OSError):
                warn(_complaint(error))
        return ExitCode.COULD_NOT_RUN


def _complaint(error: BaseException) -> Message:
    if isinstance(error, AuditError):
        cause = error.message
    elif isinstance(error, KeyboardInterrupt):
        cause = Message("interrupted", "interrupted")
    elif isinstance(error, OSError) and error.errno == errno.ENOSPC:
        cause = Message(
            "output-not-written", "the output could not be written: {cause}", cause=cause_of(error)
        )
    else:
        import traceback

        cause = Message("internal-error", "internal error; this is no verdict on the game")
        return joined("", *traceback.format_exception(error), "slide-audit: ", cause)
    return joined(": ", "slide-audit", cause)


def _language_asked_for(arguments: Sequence[str]) -> str | None:
    """Found ahead of the parser, whose help and errors are in that language."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--lang", nargs="?")
    asked: str | None = parser.parse_known_args(arguments)[0].lang
    return asked if asked in LANGUAGES else None


def _prepare_output() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A Western code page, as in a pipe on an English Windows, would make escapes of all Japanese.
            usable = language() == "en" or codecs.encode("盤", stream.encoding, "ignore")
            # A CP932 console lacks many characters that a file's name may have.
            stream.reconfigure(encoding=None if usable else "utf-8", errors="backslashreplace")


def _drop_unwritten_output() -> None:
    """After a broken pipe or a full disk, Python would fail again on closing, and exit with 120."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="slide-audit",
        description=words(_SUMMARY),
        epilog=words(joined("\n\n", _example(_EXAMPLE), _EXIT_CODES)),
        formatter_class=HelpLayout,
        allow_abbrev=False,
    )
    version = words(Message("argparse-version", "show program's version number and exit"))
    parser.add_argument("--version", action="version", version=f"slide-audit {__version__}", help=version)
    add_language(parser)
    title = words(Message("help-commands", "commands"))
    commands = parser.add_subparsers(title=title, required=True, metavar="COMMAND")
    # Only the command that is asked for is loaded.
    for name in arguments[:1] if arguments and arguments[0] in COMMANDS else COMMANDS:
        module = importlib.import_module(f"audit.commands.{name}")
        command = commands.add_parser(
            name,
            help=words(module.SUMMARY),
            description=words(module.SUMMARY),
            epilog=words(_example(module.EXAMPLE)),
            formatter_class=HelpLayout,
            allow_abbrev=False,  # a shortened flag would stop working when a later flag shares its start
        )
        module.add_arguments(command)
        add_language(command, default=argparse.SUPPRESS)  # or it would undo a --lang before the command
        command.set_defaults(command=module.main)
    return parser


def _example(lines: str) -> Message:
    indented = "\n".join(f"  {line.strip()}" for line in lines.strip().splitlines())
    return Message("help-example", "example:\n{lines}", lines=indented)
