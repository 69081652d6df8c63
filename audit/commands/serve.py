"""`slide-audit serve`: record trials and settle misreads in the browser."""

import argparse
import sys
from contextlib import suppress
from pathlib import Path

from audit.commands.console import say
from audit.commands.options import add_audit_options, add_goal_on_load, request_from
from audit.messages import Message, words

SUMMARY = Message(
    "serve-summary", "Open a page on this computer to paste screenshots, type boards and settle misreads."
)
EXAMPLE = """
slide-audit serve my-trials --protocol twenty-trials
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    folder = Message("serve-flag-folder", "where the trials are kept; made if need be")
    parser.add_argument("folder", type=Path, metavar="FOLDER", help=words(folder))
    port = Message("serve-flag-port", "default: the folder's last port, or any free one")
    parser.add_argument("--port", type=_port, default=0, metavar="N", help=words(port))
    no_browser = Message("serve-flag-no-browser", "only print the address")
    parser.add_argument("--no-browser", action="store_true", help=words(no_browser))
    add_audit_options(parser)
    add_goal_on_load(parser)


def main(args: argparse.Namespace) -> int:
    import threading
    import webbrowser

    from audit.web.folder import ServedFolder
    from audit.web.server import listen

    server, access = listen(ServedFolder(args.folder, request_from(args)), args.port, args.lang)
    say(
        Message(
            "serve-started",
            "Serving {folder} at {address} (Ctrl+C stops it; everything is saved as you go)",
            folder=args.folder,
            address=access.address,
        )
    )
    sys.stdout.flush()
    if not args.no_browser:
        threading.Thread(target=webbrowser.open, args=[access.address_for_one_visit()], daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.serve_forever()
    return 0


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(
            words(Message("serve-bad-port", "a port is a number from 0 to 65535"))
        )
    return int(text)
