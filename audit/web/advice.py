"""Advice in terms of the page's own controls, in place of the advice for a command line."""

from collections.abc import Iterator

from audit.analysis.result import Audit
from audit.messages import Message

_MARK_IT = Message(
    "page-advice-no-board", "no board was found: if there is one, use Mark the corners, or type it"
)
_TWO_BOARDS = Message(
    "page-advice-two-boards", "the image shows more than one board: choose one with Mark the corners"
)

_IS_IT_WHOLE = Message(
    "page-advice-assembled",
    "Is picture {name} the finished picture? Every verdict rests on that guess.",
    name="",
)
# What the page says in place of each message that names a flag, by its code. It keeps that message's values.
IN_PLACE_OF = {
    "image-no-board": _MARK_IT,
    "image-no-tile-set": Message(
        "page-advice-no-tile-set",
        "some numbers were read, but they are far from a set of tiles: if a whole board is there, "
        "use Mark the corners, or type it",
    ),
    "image-two-boards": _TWO_BOARDS,
    "picture-two-boards": _TWO_BOARDS,
    "image-crop-outside": Message(
        "page-advice-crop", "the region that was given at the start lies outside this image: type its board"
    ),
    "image-too-slow": _MARK_IT,
    "image-finished": Message(
        "page-advice-finished",
        "there is no blank, as on a finished board: type it with its blank, or pick it under Goal",
    ),
    "image-maybe-cut-off": Message(
        "page-advice-cut-off",
        "the board may be cut off: if it is {size}, confirm it, or use Mark the corners",
        size="",
    ),
    "image-maybe-keypad": Message(
        "page-advice-keypad",
        "1 to 9 stand in order, as on a keypad: if this is a {size} board, confirm it",
        size="",
    ),
    "picture-not-the-goal": Message(
        "page-advice-other-picture",
        "this looks like a picture puzzle, but no shuffled pieces of the goal image were found in it: "
        "check that the goal shows the same picture, or use Mark the corners",
    ),
    "picture-no-blank": Message(
        "page-advice-no-blank",
        "no cell can be told to be the blank: use Mark the corners, and click the blank",
    ),
    "picture-blank-unknown": Message(
        "page-advice-blank-unknown",
        "no cell can be told to be the blank: add more deals, or use Mark the corners and click the blank",
    ),
    "question-assembled": _IS_IT_WHOLE,
    "question-assembled-blank": _IS_IT_WHOLE,
    "advice-assembled": Message("page-advice-picture", "If it is not, paste the solved picture under Goal."),
    "typed-no-shape": Message(
        "page-advice-no-shape", "{n} cells on one line do not show the shape: put / between rows", n=0
    ),
    "other-tiles-than-assumed": Message(
        "page-advice-other-tiles",
        "every {size} board shows {tiles}, and the assumed goal does not; if that is right, "
        "type the solved board under Goal",
        size="",
        tiles="",
    ),
    "goal-unused": Message(
        "page-advice-goal-unused",
        "{place}: this goal judged no trial; to use it for all, choose it under Goal",
        place="",
    ),
    "goals-contradict": Message(
        "page-advice-contradiction",
        "{place}: the {size} goal there, {goal}, contradicts {first}. "
        "Remove the wrong one from the list of goals.",
        place="",
        size="",
        goal="",
        first="",
    ),
    "advice-goal": Message(
        "page-advice-goal",
        "Solve one game to see its goal. If it is none of these, type or paste it under Goal.",
    ),
    "advice-picture": Message("page-advice-picture", "If it is not, paste the solved picture under Goal."),
    "advice-typed-once": Message(
        "page-advice-typed-once", "Take the second look at each failing board below, which settles it."
    ),
    "head-biased-strict": Message(
        "page-advice-biased",
        "The generator is biased at {sizes}, which this audit counts as a fault",
        sizes="",
    ),
    "head-illegal-strict": Message(
        "page-advice-illegal", "The game accepted an illegal move, which this audit counts as a fault"
    ),
}


def for_the_page(message: Message) -> Message:
    """The message, with each part that names a flag replaced."""
    values = {name: _inner(value) for name, value in message.values.items()}
    return IN_PLACE_OF.get(message.code, message).with_values(**values)


def _inner(value: object) -> object:
    if isinstance(value, tuple):
        return tuple(map(_inner, value))
    return for_the_page(value) if isinstance(value, Message) else value


def goal_advice(audit: Audit) -> Iterator[Message]:
    """What a person must know of the goals before trusting any verdict."""
    if any(goal.detail.image and len(audit) for goal in audit.unread_goals):
        yield Message(
            "page-advice-unread-goal",
            "The goal could not be read. On its card below, type what it shows or mark its corners, "
            "or choose another under Goal.",
        )
    elif any(not goal.detail.image for goal in audit.unread_goals):
        yield Message(
            "page-advice-mistyped-goal",
            "The goal could not be read. On its card below, correct it or remove it, "
            "or choose another under Goal.",
        )
    for result in audit.sizes:
        if result.none_could_fail:
            yield Message(
                "page-advice-both-classes",
                "The {size} goals cover both parity classes, so no board could fail. "
                "If the game has only one, choose it again under Goal.",
                size=result.size,
            )
        if result.judged.assume_standard.any() and not (audit.unread_goals or audit.questions):
            yield Message(
                "page-advice-assumed",
                "The {size} goal is only assumed. Choose it under Goal.",
                size=result.size,
            )
