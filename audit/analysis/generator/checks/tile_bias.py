"""Whether tiles favour or avoid cells, and which faulty shuffle that fits."""

from audit.analysis.generator.case import Case
from audit.analysis.generator.causes import Cause
from audit.analysis.generator.finding import REPLACE_SHUFFLE, Finding, FindingKind
from audit.messages import Message, sentences

_VARIED = 0.5  # the share of deals that differ; no shuffle of every tile gives fewer, whatever it resembles

_FITS = {
    Cause.COMPARATOR: Message(
        "cause-comparator",
        "That fits a sort with a random comparator, such as sort(() => Math.random() - 0.5).",
    ),
    Cause.SATTOLO: Message(
        "cause-sattolo",
        "That fits Sattolo's shuffle: Fisher-Yates with an index that stops one short, so no tile stays put.",
    ),
    Cause.SATTOLO_THEN_CHECK: Message(
        "cause-sattolo-then-check",
        "That fits Sattolo's shuffle, which is Fisher-Yates with an index that stops one short, followed by "
        "a parity check.",
    ),
    Cause.NONE_STAYS: Message(
        "cause-none-stays", "That fits a shuffle that keeps tiles from staying where they were."
    ),
    Cause.NAIVE_SWAP: Message(
        "cause-naive-swap",
        "That fits exchanging each cell with any cell, where Fisher-Yates picks only among those left.",
    ),
    Cause.ROUNDED_INDEX: Message(
        "cause-rounded-index",
        "That fits an index made with Math.round, which picks each end half as often as Math.floor.",
    ),
    Cause.FEW_SWAPS: Message(
        "cause-few-swaps", "That fits too few random exchanges, which leave some tiles untouched."
    ),
    Cause.TILES_LEFT_OUT: Message("cause-cells-left-out", "That fits a shuffle that leaves some cells out."),
}


def tile_bias(case: Case) -> Finding | None:
    if not (measured := case.measured) or not measured.tile_evidence:
        return None
    repeats = case.excess_repeats
    varied = not repeats or repeats.different >= _VARIED * repeats.boards
    cause = _FITS.get(measured.cause) if varied and measured.cause else None
    return Finding(
        "tile-bias",
        FindingKind.BIAS,
        sentences(Message("tile-bias", "Tiles favour some cells and avoid others."), cause),
        measured.tile_evidence,
        REPLACE_SHUFFLE,
        explains=("near-goal", "blank-one-colour", "blank-uneven") if cause else (),
    )
