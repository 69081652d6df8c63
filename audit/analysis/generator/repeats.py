"""What to say of boards that come again. `audit.analysis.copies` decides whose doing that is."""

from audit.analysis.copies import count_repeats
from audit.analysis.generator.deals import Deals
from audit.analysis.generator.finding import Finding, expected
from audit.analysis.sample import Sample
from audit.phrases import count

_MOST_COPIED = 0.75  # the share of boards that are copies when a whole file is pasted four times

_MORE_BOARDS = (
    "Start a new game for each trial. If each was new, seed the random numbers once, from the system, "
    "and shuffle every tile with Fisher-Yates."
)


def repeats(everything: Deals, dealt: Deals, sample: Sample) -> Finding | None:
    starts = everything.only(~(sample.same_file | sample.played))
    deals = starts if len(dealt) < (1 - _MOST_COPIED) * len(starts) else dealt
    # Solved boards that come again have a finding of their own.
    if not (unsolved := deals.without_goals()):
        return None
    counts = count_repeats(unsolved.boards, deals.size)
    if not counts.too_many_for_copies:
        return None
    evidence = (
        f"{count(len(unsolved), 'board')} hold {count(len(unsolved) - counts.seen, 'different one')}: "
        f"{count(counts.seen, 'repeat')}, where chance gives {expected(counts.expected)}."
    )
    return Finding("repeats", "The same boards come again and again.", evidence, _MORE_BOARDS)


def copies(sample: Sample) -> Finding | None:
    if not sample.copy.any():
        return None
    message = (
        "Some boards come again, which fits a copied file, a retry or a restored game. Each counts once."
    )
    evidence = f"{int(sample.copy.sum()):,} of {count(len(sample.copy), 'board')} are left out as copies."
    return Finding("copies", message, evidence, _MORE_BOARDS)


def played_positions(sample: Sample) -> Finding | None:
    if not sample.played.any():
        return None
    return Finding(
        "played-positions",
        "Some boards are only a few moves from the board before, which fits positions of one game. "
        "Each game counts once.",
        f"{int(sample.played.sum()):,} of {count(len(sample.played), 'board')} are left out as later positions.",
        "Record only the first board of each game; `slide-audit trace` checks the moves of one. If each was "
        "a new game, its shuffle makes only a few moves from the last board: use Fisher-Yates.",
    )
