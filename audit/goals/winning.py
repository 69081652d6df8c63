"""Rank the claims that apply to a trial, to find the winning patterns that it is judged by."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from itertools import groupby
from typing import NamedTuple

from audit.goals.unread import goal_fault
from audit.messages import AuditError, Message
from audit.puzzle.board import Board, Size
from audit.puzzle.goals import goal_words, named_goal
from audit.puzzle.parity import reaches, same_tiles
from audit.readings.claims import Authority, GoalClaim
from audit.readings.values import PICTURE_GUESSES, Guess

Statement = tuple[Board, GoalClaim]


class GoalSource(StrEnum):
    GIVEN = "given"
    DETECTED = "detected"
    ASSUMED = "assumed"

    @property
    def message(self) -> Message:
        return {
            GoalSource.GIVEN: Message("goal-source-word-given", "given"),
            GoalSource.DETECTED: Message("goal-source-word-detected", "detected"),
            GoalSource.ASSUMED: Message("goal-source-word-assumed", "assumed"),
        }[self]


class Place(IntEnum):
    """Where a claim stands, as seen from a board."""

    ROW = 0
    FILE = 1
    FOLDER = 2
    FILE_BESIDE = 3  # an image cannot state its goal, so a typed file beside it does


class Applicable(NamedTuple):
    claim: GoalClaim
    place: Place = Place.FOLDER
    folders_up: int = 0

    @property
    def rank(self) -> tuple[int, ...]:
        """The lowest rank wins: the command line, the board's row, stated before implied, the nearest."""
        authority = self.claim.authority
        is_a_hint = self.claim.implied or authority is Authority.ANSWER
        distance = self.folders_up, authority, self.place
        return min(authority, Authority.PAGE), self.place is not Place.ROW, is_a_hint, *distance


@dataclass(frozen=True)
class Goals:
    """The winning patterns of a trial."""

    boards: tuple[Board, ...]
    source: GoalSource
    stated: tuple[Statement, ...] = ()  # the claims that agree with `boards`
    overruled: tuple[Statement, ...] = ()  # the claims of another pattern, which lost
    guesses: frozenset[Guess] = frozenset()  # the guesses about the picture that numbered the pieces
    unread: tuple[GoalClaim, ...] = ()  # unreadable claims that would have decided
    picture: str = ""  # the picture's name, if the pieces were numbered by guessing it

    @property
    def known(self) -> bool:
        return self.source is not GoalSource.ASSUMED

    @property
    def confirmed(self) -> bool:
        """Whether the game was seen to declare a win at one of them."""
        return any(claim.won for _, claim in self.stated)

    @property
    def cover_both_classes(self) -> bool:
        """Whether every arrangement reaches one of them, so that no board can fail."""
        return not all(reaches(goal, self.boards[0]) for goal in self.boards[1:])

    def reached_by(self, board: Board) -> bool:
        """Whether a board can reach one of them. It must have their size and tiles."""
        return any(reaches(board, goal) for goal in self.boards)


def goals_for(size: Size, claims: Iterable[GoalClaim]) -> Goals:
    """The goals for a size, treating all the claims as equally near."""
    return settle(size, map(Applicable, claims))


def settle(size: Size, applicable: Iterable[Applicable]) -> Goals:
    """The goals for a size: those of the strongest claims, plus any pattern that won in play."""
    ranked = sorted(
        (each for each in applicable if each.claim.size in (None, size)), key=lambda each: each.rank
    )
    read = [
        (each, board) for each in ranked if (board := each.claim.board(size)) and not goal_fault(each.claim)
    ]
    said = [(each, board) for each, board in read if not each.claim.won]
    tiers = [
        [(board, each.claim) for each, board in tier]
        for _, tier in groupby(said, key=lambda pair: pair[0].rank)
    ]
    deciders = tiers[0] if tiers and _are_consistent(tiers[0]) else []
    wins = [(board, each.claim) for each, board in read if each.claim.won]
    boards = tuple(dict.fromkeys(board for board, _ in (*deciders, *wins)))
    stated = tuple((board, each.claim) for each, board in read if board in boards)
    overruled = tuple((board, each.claim) for each, board in read if board not in boards)
    _refuse_contradictions([*deciders, *wins], tiers)

    is_given = any(claim.authority is not Authority.INPUT or was_altered(claim) for _, claim in deciders)
    unread = tuple(
        each.claim
        for each in ranked
        if goal_fault(each.claim) and not is_given and not (deciders and said[0][0].rank <= each.rank)
    )
    guesses = _open_guesses([(board, each.claim) for each, board in read])
    source = GoalSource.GIVEN if is_given else GoalSource.DETECTED
    return Goals(
        boards or (named_goal("standard", size),),
        source if boards and not guesses else GoalSource.ASSUMED,
        stated,
        overruled,
        guesses,
        unread,
        next(filter(None, (each.claim.detail.picture for each, _ in read)), ""),
    )


def was_altered(claim: GoalClaim) -> bool:
    """Whether a person changed it from what was read."""
    return claim.detail.first_reading not in ("", str(claim.goal))


def _are_consistent(tier: Sequence[Statement]) -> bool:
    """Whether claims of one rank name a single pattern, or several that were stated side by side.

    Differing claims from different places do not count, so one game's goal cannot excuse another's boards.
    """
    places = {claim.scope and (claim.scope.folder, claim.scope.span, claim.scope.after) for _, claim in tier}
    return len({board for board, _ in tier}) == 1 or (len(places) == 1 and not tier[0][1].implied)


def _refuse_contradictions(winners: Sequence[Statement], tiers: Sequence[Sequence[Statement]]) -> None:
    """Raise an error if winning patterns have different tiles, or a given goal contradicts an input."""
    if not winners:
        return
    (first, decider), boards = winners[0], {board for board, _ in winners}
    clashes = [(board, claim) for board, claim in winners if not same_tiles(board, first)]
    for tier in tiers if decider.authority < Authority.PAGE else ():
        authority = tier[0][1].authority
        if authority is not Authority.CAPTURE and _are_consistent(tier):
            clashes += [(board, claim) for board, claim in tier if board not in boards and not claim.implied]
        if authority >= Authority.PAGE:
            break
    for board, claim in clashes:
        raise AuditError(
            Message(
                "goals-contradict",
                "{place}: the {size} goal there, {goal}, contradicts {first} from {first_place}. "
                "Remove the wrong one, or give each with --goal if the game has two.",
                place=claim.source,
                size=board.size,
                goal=goal_words(board),
                first=goal_words(first),
                first_place=decider.source,
            )
        )


def _open_guesses(statements: Sequence[Statement]) -> frozenset[Guess]:
    """The unresolved guesses about the nearest picture. A given goal does not show that it is whole."""
    pictures = [(board, claim.detail) for board, claim in statements if claim.detail.read_by == "picture"]
    if not pictures:
        return frozenset()
    board, detail = pictures[0]
    guesses = detail.guesses & PICTURE_GUESSES
    given = [
        same
        for same, claim in statements
        if claim.authority is not Authority.INPUT and not claim.detail.image
    ]
    if board not in given or detail.picture:
        return guesses
    return guesses - {Guess.BLANK} if detail.image else frozenset()
