"""The command line."""

import argparse
import contextlib
import gc
import importlib
import io
import os
import sys
import traceback
from collections.abc import Sequence

from audit import __version__
from audit.analysis.verdicts import ExitCode
from audit.console import warn
from audit.errors import AuditError
from audit.messages import joined, words

COMMANDS = ("run", "check", "log", "serve", "capture", "generate", "trace")

_EPILOG = """\
example:
  slide-audit run data/shots data/typed-log.csv

exit codes:
  0 consistent   1 faulty   2 could not run   3 needs a person (inconclusive or check-goal)
"""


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


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a CP932 console lacks many characters
    args = _parser().parse_args(arguments)
    try:
        code = int(args.command(args))
        sys.stdout.flush()
        return code
    except AuditError as error:
        warn(joined(": ", "slide-audit", error.message))
    except KeyboardInterrupt:
        warn("slide-audit: interrupted")
    except BrokenPipeError:
        # Whoever read our output has gone. Python would complain again as it closes the stream.
        with contextlib.suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception:
        # Left to Python, this would exit with 1, which means that the game is faulty.
        warn(f"{traceback.format_exc()}slide-audit: internal error; this is no verdict on the game")
    return ExitCode.COULD_NOT_RUN


def _parser() -> argparse.ArgumentParser:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog="slide-audit",
        description="Find out whether a sliding-puzzle app ever deals a board that cannot be solved.",
        epilog=_EPILOG,
        formatter_class=layout,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"slide-audit {__version__}")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for name in COMMANDS:
        module = importlib.import_module(f"audit.commands.{name}")
        example = "\n".join(f"  {line.strip()}" for line in module.EXAMPLE.strip().splitlines())
        command = commands.add_parser(
            name,
            help=words(module.SUMMARY),
            description=words(module.SUMMARY),
            epilog=f"example:\n{example}",
            formatter_class=layout,
            allow_abbrev=False,  # a shortened flag would stop working when a later flag shares its start
        )
        module.add_arguments(command)
        command.set_defaults(command=module.main)
    return parser
