"""CSV, as spreadsheets save it: any common separator, and whatever stands around the table."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from everken.cli.importing.names import fields_in, plain
from everken.cli.importing.rows import Fault, Record, Row, Unreadable
from everken.cli.spreadsheet import unguarded
from everken.domain import limits

LINES_SEARCHED = 50
_SEPARATORS = ",;\t|"
_MOST_OPEN_QUOTES = 100
_TOTAL = re.compile(r"(?:grand |sub)?totals?:?", re.IGNORECASE)
_FIGURE = re.compile(r"[\d\W]+")


@dataclass(frozen=True, slots=True)
class Header:
    line: int
    separator: str
    names: list[str]


def find_header(lines: Iterable[str], column: str | None) -> Header | None:
    """The first line that names a column of text, unless it turns out to be a title, such as "Notes"."""
    csv.field_size_limit(limits.BODY_BYTES)
    header, after_gap = None, False
    for number, line in enumerate(islice(lines, LINES_SEARCHED), 1):
        splits = (Header(number, it, _names(line[: limits.CONTENT], it)) for it in _SEPARATORS)
        found = max((it for it in splits if _is_header(it, column)), key=_width, default=None)
        if found and (header is None or _is_under_a_title(found, header, after_gap)):
            header = found
        after_gap = not line.strip(f"{_SEPARATORS} \n")
    return header


def _width(header: Header) -> int:
    return len(header.names)


def _is_under_a_title(later: Header, earlier: Header, after_gap: bool) -> bool:
    """A row of data is no wider than its header, and seldom holds two of our names."""
    known, known_before = len(fields_in(later.names)), len(fields_in(earlier.names))
    if _width(later) > _width(earlier):
        return after_gap or known > 1 or "content" in map(plain, later.names)
    return after_gap and known_before == 1 and (known > 1 or list(map(plain, later.names)) == ["content"])


def _is_header(header: Header, column: str | None) -> bool:
    name = fields_in(header.names, column).get("content")
    is_split = not any(it in name for it in _SEPARATORS) if name else False
    return is_split and (column is None or plain(name or "") == plain(column))


def read_table(file: Iterator[str], column: str | None) -> Iterator[Row]:
    opening = list(islice(file, LINES_SEARCHED))
    if not opening:
        return
    header = find_header(opening, column)
    if header is None:
        raise Unreadable(
            f"no column is named `{column or 'content'}`. Name the one that holds the text with --column. "
            "If each line is one memory, give --format text."
        )
    for row in _rows(enumerate(chain(opening[header.line :], file), header.line + 1), header):
        if isinstance(row, Fault):
            yield row
        elif not _is_filler(row[1], header):
            yield _record(*row, header)


def _names(line: str, separator: str) -> list[str]:
    names: dict[str, None] = {}
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    for at, cell in enumerate(_trimmed(cells), 1):
        name = cell.strip()
        names[name if name and name not in names else f"{name or 'column'} {at}"] = None
    return list(names)


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


def _rows(lines: Iterator[tuple[int, str]], header: Header) -> Iterator[tuple[int, list[str]] | Fault]:
    """A quote that never closes spoils its own line, where `csv` would let it swallow those that follow."""
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def take() -> str:
        if len(taken) > limits.CONTENT:
            raise csv.Error("more lines than a memory can have")
        taken.append(again.popleft() if again else next(lines))
        return taken[-1][1]

    def reader(source: Iterable[str], strict: bool) -> Iterator[list[str]]:
        spaced = len(header.names) > 1
        return csv.reader(source, delimiter=header.separator, skipinitialspace=spaced, strict=strict)

    open_quotes = 0
    while open_quotes < _MOST_OPEN_QUOTES:
        taken.clear()
        try:
            if (cells := next(reader(iter(take, None), True), None)) is None:
                return
            yield taken[0][0], cells
        except csv.Error:
            number, line = taken[0]
            again.extendleft(reversed(taken[1:]))
            if len(taken) == 1 and line.count('"') % 2 == 0 and len(line) < limits.BODY_BYTES:
                yield number, next(reader([line], False))
            else:
                open_quotes += 1
                yield Fault(number, 'a quote is not closed. Inside a quoted cell, write " twice.')
    raise Unreadable(f"{open_quotes} rows leave a quote open. Save it again as CSV.")


def _is_filler(cells: list[str], header: Header) -> bool:
    """An empty row, a code fence, the header again, a row of totals or a rule."""
    first, *others = [cell.strip() for cell in cells if cell.strip()] or [""]
    if not others and (not first or re.fullmatch(r"```\w*|-+", first)):
        return True
    if [first, *others] == header.names:
        return True
    return bool(_TOTAL.fullmatch(first)) and all(map(_FIGURE.fullmatch, others))


def _record(line: int, cells: list[str], header: Header) -> Row:
    cells, names = _trimmed(cells), header.names
    if len(names) == 1:
        cells = [header.separator.join(cells)]
    if len(cells) > len(names):
        return Fault(
            line,
            f"has {len(cells)} cells under {len(names)} columns. "
            f"Put quotes round a text that holds {header.separator!r}.",
        )
    values = (unguarded(cell).strip(" \t\x00\xa0") for cell in cells)
    return Record(line, dict.fromkeys(names, "") | dict(zip(names, values, strict=False)))
