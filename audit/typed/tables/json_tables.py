"""JSON and JSON Lines as tables: records with the same keys are the rows of one."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from audit.messages import Message
from audit.typed.bulk.copying import Blocks, read_in_bulk
from audit.typed.bulk.forms import Rows
from audit.typed.decoding import LINE_TOO_LONG, MAX_LINE_CHARACTERS
from audit.typed.hints import Hints
from audit.typed.ledger import Ledger
from audit.typed.scanner.lines import Line
from audit.typed.scanner.scan import scan
from audit.typed.tables.columns import BOARD, header_of, role_of
from audit.typed.tables.json_walk import Record, records_in
from audit.typed.tables.records import Table
from audit.typed.tables.slots import SAMPLE

_RECORDS_IN_A_BLOCK = 20_000


def read_json(head: str, blocks: Callable[[], Blocks], hints: Hints) -> Ledger:
    """Read JSON or JSON Lines. `head` is the start of the text."""

    def read_lines(rows: Rows) -> Ledger:
        found = (
            records_in(text, at) if len(text) <= MAX_LINE_CHARACTERS else [(at, LINE_TOO_LONG)]
            for at, text in rows
        )
        return _read((one for some in found for one in some), Ledger(hints))

    starts = (row.strip() for row in head[:100_000].split("\n", 12)[:12])
    first, *more = [row for row in starts if row and row[:2] not in ("//", "``")]
    if more and (first.endswith(("}", "]")) or all(row.startswith("{") for row in (first, *more))):
        return read_in_bulk(blocks, read_lines)

    # A document's records are written one a line, so that a long list of them can be read in bulk.
    found = records_in("".join(text for _, text in blocks()), 1)
    texts = [
        json.dumps([] if isinstance(one, Message) else one, ensure_ascii=False) + "\n" for _, one in found
    ]
    lines, step = [line for line, _ in found], _RECORDS_IN_A_BLOCK
    return read_in_bulk(
        lambda: ((at, "".join(texts[at : at + step])) for at in range(0, len(texts), step)),
        lambda rows: _read(
            ((at, json.loads(text) or found[at][1]) for at, text in rows), Ledger(hints, lines)
        ),
    )


def _read(found: Iterable[tuple[int, Record | Message]], ledger: Ledger) -> Ledger:
    records, ledger.is_printed = [], True
    for line, record in found:
        if isinstance(record, Message):
            ledger.flag(line, record)
        elif record:
            records.append((line, tuple(name for name, _ in record), [text for _, text in record]))
    scan(_lines(records), ledger)
    return ledger


def _lines(records: Sequence[tuple[int, tuple[str, ...], list[str]]]) -> Iterator[Line]:
    samples: defaultdict[tuple[str, ...], list[list[str]]] = defaultdict(list)
    for _, names, row in records:
        samples[names] += [row] * (len(samples[names]) < SAMPLE)
    tables = {names: _table(names, sample) for names, sample in samples.items()}
    beside_boards = {name for names, table in tables.items() if table.slots.boards for name in names}
    for names, table in tables.items():
        # A numbered record that is like the others, but has no board, has lost it.
        others = {name for name in names if role_of(name) != "trial"}
        if len(others) < len(names) and others <= beside_boards and not table.slots.used:
            tables[names] = _table((*names, BOARD), samples[names])
    return (tables[names].line(line, row) for line, names, row in records)


def _table(names: tuple[str, ...], sample: list[list[str]]) -> Table:
    singular = (BOARD if role_of(name.removesuffix("s")) == BOARD else name for name in names)
    return Table(header_of(tuple(singular)), sample)
