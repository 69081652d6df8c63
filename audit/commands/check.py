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
    from audit.puzzle.board import Board

SUMMARY = Message("check-summary", "Judge one typed board or image, and show the working.")
EXAMPLE = """
slide-audit check "3 1 2/4 5 6/7 8 0"
slide-audit check "1 2 3/4 5 6/8 7 0" --goal standard --solve --explain  # exits 1
slide-audit check "2 8 3/1 6 4/7 0 5 -> 1 2 3/8 0 4/7 6 5"
slide-audit check data/shots/01.png  # exits 3
"""
_NO_PICTURE = Message(
    "check-no-picture",
    "Whether this picture puzzle can be solved depends on its finished picture. Give that with "
    "--goal goal.png, or put it together on the page of `slide-audit serve`.",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "board",
        nargs="+",
        metavar="BOARD|IMAGE",
        help=words(
            Message(
                "check-help-board",
                "a typed board or START -> GOAL, a file that holds one, or - for standard input",
            )
        ),
    )
    add_reading_options(parser)
    parser.add_argument(
        "--solve",
        action="store_true",
        help=words(
            Message(
                "check-help-solve", "give the tiles to slide, to the goal, after a repair if it needs one"
            )
        ),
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
    audit = _audit_one(" ".join(args.board), args)
    for notice in audit.notices:
        note(notice)
    trial = audit.trial(0)
    if trial.goals and trial.goals.picture and not args.json:
        say(words(_NO_PICTURE))
        return audit.conclusion.exit_code
    proofs = _proofs(trial) if args.solve else []
    if args.json:
        print(json.dumps(_as_json(trial, proofs)))
    else:
        say("\n\n".join("\n".join(map(words, block)) for block in _as_text(trial, proofs, args) if block))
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


def _proofs(trial: Trial) -> list[tuple[Board, Proof]]:
    """The moves from the board, and for an unsolvable one, those from the repaired board too."""
    from audit.analysis.proof import prove
    from audit.puzzle.board import Board
    from audit.report.one_board import repaired

    boards = [board for board in (trial.result, repaired(trial)) if isinstance(board, Board)]
    return [(board, prove(board, trial.goal)) for board in boards] if trial.goal and trial.working else []


def _as_json(trial: Trial, proofs: Sequence[tuple[Board, Proof]]) -> dict[str, object]:
    from audit.report.one_board import repair_of
    from audit.report.row import trial_row

    answer: dict[str, object] = dict(trial_row(trial))
    if tiles := repair_of(trial):
        answer["repair"] = tiles
    for _, proof in proofs[:1]:
        answer |= {"moves": proof.moves, "shortest": proof.shortest, "moves_reach": str(proof.end)}
    for board, proof in proofs[1:]:
        answer |= {"repaired": str(board), "repaired_moves": proof.moves}
    return answer


def _as_text(
    trial: Trial, proofs: Sequence[tuple[Board, Proof]], args: argparse.Namespace
) -> list[Sequence[Message | str]]:
    from audit.report.one_board import (
        board_lines,
        explanation_lines,
        proof_lines,
        repaired_lines,
        working_lines,
    )
    from audit.report.row import as_shown
    from audit.report.vocabulary import shell_words

    blocks: list[Sequence[Message | str]] = [board_lines(trial), list(working_lines(trial))]
    if trial.working and args.explain:
        blocks.append(list(explanation_lines(trial)))
    blocks += [list(repaired_lines(board, proof, trial)) for board, proof in proofs[1:]]
    without_it = [Message("solve-unrepaired", "Without the repair:")] * (len(proofs) > 1)
    blocks += [[*without_it, *proof_lines(proof, trial)] for _, proof in proofs[:1]]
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
