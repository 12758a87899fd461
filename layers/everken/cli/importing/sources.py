"""A file to import: which reader it needs, and what a first pass over it tells."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Literal, TextIO

from everken.cli.importing.documents import read_json
from everken.cli.importing.items import Conventions, user_of
from everken.cli.importing.markdown import read_markdown
from everken.cli.importing.names import fields_in, plain
from everken.cli.importing.notes import read_text
from everken.cli.importing.rows import Exported, Fault, Record, Row, Unreadable, quoted
from everken.cli.importing.tables import LINES_SEARCHED, find_header, read_table
from everken.cli.importing.times import Order, order_shown
from everken.cli.importing.values import READERS, TIMES, is_blank, is_nothing
from everken.domain.errors import InvalidRequest

Format = Literal["json", "csv", "markdown", "text"]

_BY_SUFFIX: dict[str, Format] = {
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
}
_PACKED = {
    **dict.fromkeys((".zip", ".gz"), "Unpack it, and import the file inside, such as conversations.json."),
    **dict.fromkeys((".xlsx", ".xls", ".ods", ".numbers"), "Save it as CSV, in UTF-8, and import that."),
}
_GLIMPSE = 10_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """The command's, which hold for each of its files."""

    user: str | None = None
    format: Format | None = None
    encoding: str | None = None
    column: str | None = None
    user_column: str | None = None
    dates: Order | None = None
    timezone: str | None = None


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    options: Options

    def rows(self) -> Iterator[Row]:
        column = self.options.user_column
        return self._read() if column is None else _with_users(self._read(), column)

    def _read(self) -> Iterator[Row]:
        try:
            with self._open() as file:
                match self.options.format or self._evident_format():
                    case "json":
                        yield from read_json(self._open, self.options.column)
                    case "csv":
                        yield from read_table(file, self.options.column)
                    case "markdown":
                        yield from read_markdown(file.read())
                    case "text":
                        yield from read_text(file)
        except UnicodeError:
            raise Unreadable(
                f"it is not {self.options.encoding or 'UTF-8'} text. Name its encoding, as in "
                "--encoding cp1252 (Excel's plain CSV) or --encoding utf-16."
            ) from None

    def _open(self) -> TextIO:
        try:
            return self.path.open(encoding=self.options.encoding or "utf-8-sig")
        except LookupError:
            raise Unreadable(f"{self.options.encoding!r} is no --encoding. Try cp1252 or utf-16.") from None

    def _evident_format(self) -> Format:
        suffix = self.path.suffix.lower()
        if suffix in _BY_SUFFIX:
            return _BY_SUFFIX[suffix]
        if suffix in _PACKED:
            raise Unreadable(f"it is not text. {_PACKED[suffix]}")
        with self._open() as file:
            opening = list(islice(iter(partial(file.readline, _GLIMPSE), ""), LINES_SEARCHED))
        if "".join("".join(opening).split()).startswith(('{"', '[{"', '["')):
            return "json"
        header = find_header(opening, self.options.column)
        if header and (self.options.column or len(fields_in(header.names)) > 1):
            return "csv"
        if suffix in ("", ".txt", ".text"):
            return "text"
        raise Unreadable(f"{suffix} is no format that Everken knows. If it is one, name it with --format.")


def _with_users(rows: Iterator[Row], column: str) -> Iterator[Row]:
    """Gives each record's `column` the name `userId`, and puts it first, where it outranks any like it."""
    wanted, is_found = plain(column), False
    for row in rows:
        if not isinstance(row, Record):
            yield row
            continue
        values = dict(row.values)
        name = next((it for it in values if plain(it) == wanted), None)
        is_found |= name is not None
        if name is None or is_blank(user := values.pop(name)):
            yield Fault(row.line, f"{column}: is empty")
            continue
        if "userId" in values:
            values["original userId"] = values.pop("userId")
        yield replace(row, values={"userId": user} | values)
    if not is_found:
        raise Unreadable(f"--user-column: no column is named `{column}`.")


@dataclass(slots=True)
class Survey:
    """What only the whole file can tell. A file that cannot be read fails here, before any of it is sent."""

    rows: int = 0
    users: set[str | None] = field(default_factory=set)
    """The first two: enough to tell one user from several."""
    has_other_columns: bool = False
    _orders: dict[str, str] = field(default_factory=dict)
    _fit: Counter[str] = field(default_factory=Counter)
    """For each column with a name of ours, how many more of its values fit that field than do not."""

    @classmethod
    def of(cls, source: Source) -> "Survey":
        survey = cls()
        for row in source.rows():
            survey.rows += 1
            if isinstance(row, Record):
                survey._note(row, source.options.column)
            if len(survey.users) < 2:
                with suppress(InvalidRequest):
                    survey.users |= _users(row)
        if not survey.rows:
            raise Unreadable("it is empty, or holds only headings.")
        return survey

    def conventions(self, options: Options) -> Conventions:
        # A single misfit is a bad row, even in a column that is otherwise empty.
        foreign = frozenset(name for name, fit in self._fit.items() if fit < -1)
        return Conventions(options.column, options.timezone, options.dates or self._order(), foreign)

    def _note(self, record: Record, column: str | None) -> None:
        names = fields_in(record.values, column)
        self.has_other_columns |= len(names) < len(record.values)
        for name, key in names.items():
            value = record.values[key]
            if name in TIMES and (order := order_shown(value)):
                self._orders.setdefault(order, f"{quoted(value)} on line {record.line}")
            elif name in READERS and not is_nothing(value):
                try:
                    READERS[name](value)
                    self._fit[key] += 1
                except ValueError:
                    self._fit[key] -= 1

    def _order(self) -> Order:
        shown, advice = self._orders, "Give --dates dmy or --dates mdy."
        if "dmy" in shown and "mdy" in shown:
            raise Unreadable(f"{shown['dmy']} has its day first, and {shown['mdy']} its month. {advice}")
        if list(shown) == ["either"]:
            raise Unreadable(f"{shown['either']} could have its day or its month first. {advice}")
        return "mdy" if "mdy" in shown else "dmy"


def _users(row: Row) -> set[str | None]:
    if isinstance(row, Exported):
        return {user} if isinstance(user := row.values.get("userId"), str) else set()
    return {user_of(row)} if isinstance(row, Record) else set()
