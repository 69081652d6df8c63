"""`typed-once`: boards typed by hand fail, none is confirmed, and a typo is likelier than a fault."""

import math
from collections.abc import Iterator

import numpy as np

from audit.analysis import chance
from audit.analysis.questions.evidence import Evidence, answer
from audit.analysis.questions.question import Question
from audit.messages import Message, Plural
from audit.puzzle.arrays import Counts, Mask
from audit.readings.values import Guess

_CONVINCING_ODDS = 20  # for a fault in one input alone, where the others pass


def ask(evidence: Evidence) -> Iterator[Question]:
    if not (evidence.fails & evidence.weighed).any():
        return
    by_hand, retyped = evidence.resting_on(Guess.BY_HAND), evidence.resting_on(Guess.RETYPED)
    doubted = np.zeros_like(by_hand)
    for judged in evidence.sizes:  # each stands alone, since a wrong check often fails on one width
        own = judged.positions[evidence.weighed[judged.positions]]
        # A board that had to be retyped was hard to read, so it is in doubt however few the others are.
        doubted[own] = evidence.fails[own] & retyped[own]
        own = own[~doubted[own]]
        failing, counted = own[evidence.fails[own]], own[evidence.counted[own]]
        if len(failing) and by_hand[failing].all():
            doubted[failing] = _slips_fit(evidence.fails[counted], by_hand[counted], evidence.parts[counted])
    if not len(covers := np.flatnonzero(doubted)):
        return
    text = Plural(
        "question-typed-once",
        "Was the board that fails typed rightly? It was typed only once, and a slip that exchanges two tiles "
        "would explain it better than a fault in the game.",
        "Were the {n:,} boards that fail typed rightly? They were typed only once, and slips that "
        "exchange two tiles would explain them better than a fault in the game.",
        n=len(covers),
    )
    advice = Message(
        "advice-typed-once",
        "Compare each with the game, and correct any slip. Confirm a board that is right with the "
        "second look of `log` or `serve`, or with yes in a column named `confirmed`.",
    )
    exact = Message("answer-exact", "Yes, a program printed the boards, or they were all checked")
    answers = (answer(exact, "exact", [""], evidence.files_of(covers, by_folder=False), False),)
    yield Question("typed-once", text, evidence.failing_sources(covers), answers, covers, advice)


def _slips_fit(fails: Mask, by_hand: Mask, parts: Counts) -> bool:
    """Whether typos explain these failures better than a missing check, overall and in each input."""
    deals, failures = np.bincount(parts), np.bincount(parts, weights=fails)
    log_odds = failures * math.log(0.5 / chance.SLIPS) + (deals - failures) * math.log(
        0.5 / (1 - chance.SLIPS)
    )
    typed = int(by_hand.sum())
    by_slips = chance.binomial_at_most(typed - int(fails.sum()), typed, 1 - chance.SLIPS)
    return bool(
        log_odds.sum() < 0 and log_odds.max() < math.log(_CONVINCING_ODDS) and by_slips > chance.WORTH_A_NOTE
    )
