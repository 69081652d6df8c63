"""Turn the games that `capture` played and recorded in its note into goals and observations."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from audit.messages import Message, listed, quoted, sentences
from audit.puzzle.board import Board
from audit.puzzle.goals import goal_words
from audit.readings.claims import Authority, GoalClaim
from audit.readings.found import Observation, ObservationKind, Provenance
from audit.store.capture_note import PLAYED_FOLDER, Played

MOVES = {
    "wrap": Message("play-wrap", "a tile that wraps round the end of a row"),
    "diagonal": Message("play-diagonal", "a diagonal move"),
    "distant": Message("play-distant", "a tile that is far from the blank"),
    "exchange": Message("play-exchange", "one tile that is moved onto another"),
}
STOPS = {
    "unread": Message("play-stop-unread", "the board could not be read"),
    "no-move": Message("play-stop-no-move", "no tile moved for a click, an arrow key or a drag"),
    "lost": Message("play-stop-lost", "the board kept changing in ways that the moves do not explain"),
    "time": Message("play-stop-time", "the time ran out, which --play-time raises"),
    "no-such-deal": Message(
        "play-stop-no-such-deal", "no deal of the kind that was needed came up again in time"
    ),
    "page": Message("play-stop-page", "the page failed, or stopped answering"),
}
LONGEST_QUOTE = 80  # characters


def read_play(played: Sequence[Played], note: Path) -> Iterator[GoalClaim | Observation | Provenance]:
    for record in played:
        named = (note.parent / PLAYED_FOLDER / name for name in record.images)
        images = tuple(image for image in named if image.is_file() and not image.is_symlink())
        size, board = record.size, record.board
        won = any(other.kind == "win" and other.size == size for other in played)
        if record.kind == "win" and board and images:
            yield GoalClaim(f"{note.parent.name}/{note.name}", board, size, Authority.CAPTURE, won=images[0])
            yield Provenance(_win(record, board))
        elif record.kind == "win":
            yield Provenance(
                Message(
                    "play-win-lost",
                    "A win at {size} is left out, since its screenshot is missing from the folder {folder}.",
                    size=size,
                    folder=PLAYED_FOLDER,
                )
            )
        elif record.kind == "dead-end":
            yield Observation(ObservationKind.DEAD_END, size, _dead_end(record, won), images, record.start)
        elif record.shows_another_rule:
            yield Observation(ObservationKind.OTHER_RULE, None, _other_rule(record), images, record.start)
        elif record.kind == "illegal-move":
            yield Observation(ObservationKind.ILLEGAL_MOVE, size, _illegal_move(record), images, record.start)
        elif record.kind == "refused-moves":
            moves = [MOVES[move] for move in record.moves]
            yield Provenance(
                Message("play-refused", "At {size}, the game refused {moves}.", size=size, moves=moves)
            )
        elif won:
            yield Provenance(_nothing_learnt(record))
        else:
            kept = Message("play-goal-kept", "The goal stays as it was, unconfirmed.")
            yield Observation(ObservationKind.NO_WIN, size, sentences(_nothing_learnt(record), kept), images)


def _win(record: Played, board: Board) -> Message:
    values = {"size": record.size, "goal": goal_words(board)}
    if record.said:
        return Message(
            "play-won-saying",
            "A {size} game was played to the goal {goal}, and the game declared a win: {said}.",
            said=quoted(record.said, LONGEST_QUOTE),
            **values,
        )
    return Message(
        "play-won",
        "A {size} game was played to the goal {goal}, and the game redrew the board as a win.",
        **values,
    )


def _nothing_learnt(record: Played) -> Message:
    if record.kind == "stopped":
        return Message(
            "play-stopped",
            "Play at {size} was cut short: {cause}.",
            size=record.size,
            cause=STOPS[record.cause],
        )
    if record.kind == "unclear" and record.board:
        return Message(
            "play-unclear",
            "At the layout {board}, the game showed something that may or may not be a win: see {image}. "
            "If it is one, add that layout with --goal.",
            board=record.board,
            image=[f"{PLAYED_FOLDER}/{name}" for name in record.images],
        )
    return sentences(_tried(record), _untried(record))


def _tried(record: Played) -> Message | None:
    goals = listed(map(goal_words, record.tried), "or", most=8)
    return (
        Message(
            "play-no-win",
            "A {size} game was played, and no win was announced at {goals}.",
            size=record.size,
            goals=goals,
        )
        if record.tried
        else None
    )


def _untried(record: Played) -> Message | None:
    goals = listed(map(goal_words, record.untried), most=8)
    return (
        Message("play-untried", "Play ended before it could try {goals}.", goals=goals)
        if record.untried
        else None
    )


def _dead_end(record: Played, won: bool) -> Message:
    reached = Message(
        "play-dead-end",
        "In the game itself, the deal {start} was played to {end}: the goal with two tiles exchanged, "
        "which no legal moves can mend.",
        start=record.start,
        end=record.board,
    )
    return sentences(reached, _tried(record) if won else None, _untried(record) if won else None)


def _other_rule(record: Played) -> Message:
    return Message(
        "play-other-rule",
        "On the board {before}, the game accepted {move}. So it has another rule than that of sliding "
        "puzzles, and parity does not tell which of its deals can be won.",
        before=record.start,
        move=[MOVES[move] for move in record.moves],
    )


def _illegal_move(record: Played) -> Message:
    before, after, moves = record.start, record.board, [MOVES[move] for move in record.moves]
    if not (before and after):
        return Message(
            "play-illegal-unread",
            "The game accepted {move} on the board {before}. The board could not be read after it, so "
            "whether this lets an unsolvable deal be won is not known.",
            move=moves,
            before=before,
        )
    accepted = Message(
        "play-illegal",
        "The game accepted {move}: {before} became {after}.",
        move=moves,
        before=before,
        after=after,
    )
    if not record.changes_parity:
        return sentences(
            accepted,
            Message(
                "play-illegal-harmless",
                "That move keeps the parity, so it does not let an unsolvable deal be won.",
            ),
        )
    return sentences(
        accepted,
        Message(
            "play-illegal-rescues", "That move changes the parity, so it lets an unsolvable deal be won."
        ),
    )
