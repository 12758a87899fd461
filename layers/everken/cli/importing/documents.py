"""JSON and JSON Lines: our own export, mem0's, ChatGPT's, and any list of texts or objects."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, TextIO

from everken.cli.importing.chatgpt import read_conversation
from everken.cli.importing.names import fields_in, plain
from everken.cli.importing.rows import Exported, Fault, Record, Row, quoted
from everken.cli.importing.scanner import ASIDE, DECODER, Scanner
from everken.cli.importing.values import is_blank

Opener = Callable[[], TextIO]

_LISTS = {"results", "memories", "items", "data", "records", "facts", "notes", "conversations", "users"}
_INHERITED = ("user", "agent_id", "session_id")
_LONGEST_FIRST_LINE = 1_000_000
_DEEPEST = 6


@dataclass(frozen=True, slots=True)
class _Place:
    """Where a value stands, and what the objects around it say of it."""

    line: int
    column: str | None
    inherited: dict[str, Any] = field(default_factory=dict)
    group: str | None = None


def read_json(open_file: Opener, column: str | None) -> Iterator[Row]:
    with open_file() as file:
        is_lines = _is_lines(file)
    yield from (_lines if is_lines else _document)(open_file, column)


def _is_lines(file: TextIO) -> bool:
    """Whether a later line opens an object of its own, where a document would indent it or be in a list."""
    lines = (it for it in iter(lambda: file.readline(_LONGEST_FIRST_LINE), "") if not ASIDE.fullmatch(it))
    first = next(lines, "")
    if not first.endswith("\n") or first.lstrip().startswith("[") or first.strip() == "{":
        return False
    if first.count("[") > first.count("]") and not first.rstrip().endswith("}") and _opens_a_list(first):
        return False
    return any(line.startswith("{") for line in islice(lines, 5)) or first.rstrip().endswith("}")


def _opens_a_list(line: str) -> bool:
    return any(f'"{name}"' in line for name in _LISTS)


def _lines(open_file: Opener, column: str | None) -> Iterator[Row]:
    with open_file() as file:
        for number, line in enumerate(file, 1):
            if ASIDE.fullmatch(line):
                continue
            try:
                value = DECODER.decode(line.strip().removesuffix(","))
            except json.JSONDecodeError as error:
                yield Fault(
                    number, f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
                )
            except (RecursionError, ValueError):
                yield Fault(number, "a value is too deep, or a number too long")
            else:
                yield from _rows(value, _Place(number, column))


def _document(open_file: Opener, column: str | None) -> Iterator[Row]:
    """An object's user may follow its list, so a scout reads ahead for all but the list."""
    with open_file() as file, open_file() as ahead:
        scanner, scout = Scanner(file), Scanner(ahead)

        def listed(inherited: dict[str, Any]) -> Iterator[Row]:
            for line in scanner.elements():
                yield from _rows(scanner.value(), _Place(line, column, inherited))

        while opening := scanner.peek():
            if opening == "[":
                yield from listed({})
                if scanner.peek():
                    _skim(scout)
                continue
            rest, has_list = _skim(scout)
            if not has_list or _is_surely_a_memory(rest, None):
                place = _Place(scanner.line, column)
                yield from _rows(scanner.value(), place)
                continue
            for _ in scanner.elements():
                if _is_at_list(scanner, scanner.name()):
                    yield from listed(_inherited(rest))
                else:
                    scanner.value()


def _skim(scanner: Scanner) -> tuple[dict[str, Any], bool]:
    """Passes one value. Gives an object's other members, and whether it has a list of memories."""
    rest, has_list = {}, False
    if scanner.peek() == "{":
        for _ in scanner.elements():
            if _is_at_list(scanner, name := scanner.name()):
                has_list = True
                _skim(scanner)
            else:
                rest[name] = scanner.value()
    elif scanner.peek() == "[":
        for _ in scanner.elements():
            scanner.value()
    else:
        scanner.value()
    return rest, has_list


def _is_at_list(scanner: Scanner, name: str) -> bool:
    return plain(name) in _LISTS and scanner.peek() == "["


def _inherited(values: dict[str, Any]) -> dict[str, Any]:
    names = fields_in(values)
    return {name: values[names[name]] for name in _INHERITED if name in names}


def _rows(value: Any, place: _Place, depth: int = _DEEPEST) -> Iterator[Row]:
    if isinstance(value, str):
        value = {"content": value}
    if isinstance(value, list) and depth:
        for element in value:
            yield from _rows(element, place, depth - 1)
    elif not isinstance(value, dict):
        yield Fault(place.line, f"{quoted(value)} is not an object or a text")
    elif "record" in value and "format" in value:
        yield Exported(place.line, value)
    elif isinstance(value.get("mapping"), dict):
        yield from read_conversation(place.line, value)
    elif depth and (members := _members_with_memories(value, place.column)):
        inherited = place.inherited | _inherited(value)
        for name, member in members.items():
            group = name if plain(name) not in _LISTS and not _has_text(member) else place.group
            yield from _rows(member, replace(place, inherited=inherited, group=group), depth - 1)
    else:
        names = fields_in(value)
        spelled = {names.get(name, name): it for name, it in place.inherited.items()}
        lacking = {name: it for name, it in spelled.items() if is_blank(value.get(name))}
        yield Record(place.line, value | lacking, place.group)


def _members_with_memories(value: dict[str, Any], column: str | None) -> dict[str, Any]:
    """Those under a usual name, or all of an object that only sorts them, by user for example."""
    if _is_surely_a_memory(value, column):
        return {}
    nested = {name: it for name, it in value.items() if isinstance(it, list | dict)}
    named = {name: it for name, it in nested.items() if plain(name) in _LISTS}
    if _has_text(value):
        return {name: it for name, it in named.items() if isinstance(it, list) and any(map(_has_text, it))}
    return named or (nested if len(nested) == len(value) and "content" not in fields_in(value) else {})


def _is_surely_a_memory(value: dict[str, Any], column: str | None) -> bool:
    """An envelope round a list often has a `message` or a `note` of its own."""
    name = fields_in(value, column).get("content")
    return name is not None and plain(name) not in ("message", "note", "notes")


def _has_text(value: object) -> bool:
    return isinstance(value, dict) and isinstance(value.get(fields_in(value).get("content", "")), str)
