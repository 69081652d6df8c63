"""`slide-audit check`: judge one board, and show the working."""

from __future__ import annotations

import argparse
import json
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from audit.commands.console import note, say
from audit.commands.options import add_reading_options, request_from
from audit.messages import AuditError, Message, words

if TYPE_CHECKING:
    from audit.analysis.proof import Proof
    from audit.analysis.result import Audit, Trial

SUMMARY = Message("check-summary", "Judge one typed board or image, and show the working.")
EXAMPLE = """
slide-audit check "3 1 2/4 5 6/7 8 0"
slide-audit check "1 2 3/4 5 6/8 7 0" --goal standard --solve --explain
slide-audit check data/shots/01.png
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "board",
        nargs="+",
        metavar="BOARD|IMAGE",
        help=words(
            Message("check-help-board", "a typed board, a file that holds one, or - for standard input")
        ),
    )
    add_reading_options(parser)
    parser.add_argument(
        "--solve",
        action="store_true",
        help=words(Message("check-help-solve", "give the tiles to slide, to the goal or to its dead end")),
    )
    parser.add_argument(
        "--explain",
        action="store_true",
        help=words(Message("check-help-explain", "show each tile's inversions, and both hand methods")),
    )
    parser.add_argument(
        "--json", action="store_true", help=words(Message("check-help-json", "print one JSON object"))
    )


def main(args: argparse.Namespace) -> int:
    from audit.analysis.proof import prove
    from audit.puzzle.board import Board

    audit = _audit_one(" ".join(args.board), args)
    for notice in audit.notices:
        note(notice)
    trial = audit.trial(0)
    proof = (
        prove(trial.result, trial.goal)
        if args.solve and trial.goal and isinstance(trial.result, Board)
        else None
    )
    if args.json:
        print(json.dumps(_as_json(trial, proof)))
    else:
        say("\n\n".join("\n".join(map(words, block)) for block in _as_text(trial, proof, args) if block))
    return audit.conclusion.exit_code


def _audit_one(text: str, args: argparse.Namespace) -> Audit:
    from audit.inputs.names import Naming
    from audit.inputs.sources import exists, find_sources, looks_like_a_path, typed_sources

    typed = text != "-" and not exists(text) and not looks_like_a_path(text)
    sources = typed_sources([text]) if typed else find_sources([text])
    if len(sources.found) == 1:  # an image that is named like a goal is still the board to check
        sources.found = [replace(sources.found[0], naming=Naming.TRIAL)]
    request = request_from(args)
    audit = request.judge(request.read(sources))
    if len(audit) != 1:
        raise AuditError(
            Message(
                "check-not-one-board",
                "{name}: this holds {n:,} boards, and check takes one. Use slide-audit run.",
                name=text,
                n=len(audit),
            )
        )
    return audit


def _as_json(trial: Trial, proof: Proof | None) -> dict[str, object]:
    from audit.report.one_board import repair_of
    from audit.report.row import trial_row

    answer: dict[str, object] = dict(trial_row(trial))
    if tiles := repair_of(trial):
        answer["repair"] = tiles
    if proof:
        answer |= {"moves": proof.moves, "shortest": proof.shortest, "moves_reach": str(proof.end)}
    return answer


def _as_text(trial: Trial, proof: Proof | None, args: argparse.Namespace) -> list[Sequence[Message | str]]:
    from audit.report.one_board import board_lines, explanation_lines, proof_lines, working_lines
    from audit.report.row import as_shown
    from audit.report.vocabulary import shell_words

    blocks: list[Sequence[Message | str]] = [board_lines(trial), list(working_lines(trial))]
    if trial.working and args.explain:
        blocks.append(list(explanation_lines(trial)))
    if proof:
        blocks.append(list(proof_lines(proof, trial)))
    if trial.verdict == "misread":
        flags = [word for goal in args.goal for word in ("--goal", goal)]
        flags += ["--size", args.size] * bool(args.size)
        command = shell_words(["slide-audit", "check", as_shown(trial) or trial.result, *flags])
        blocks.append(
            [
                Message(
                    "check-correct-it",
                    "Correct this best reading, leaving no question mark, and run it again:",
                ),
                f"    {command}",
            ]
        )
    return blocks
