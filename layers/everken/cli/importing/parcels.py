"""A file's rows, checked and ready to send: each a memory to store or a line to restore, and for whom."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from everken.cli.importing.items import Conventions, item_of, user_of
from everken.cli.importing.rows import Exported, Fault, Record, quoted
from everken.cli.importing.sources import Source
from everken.domain import limits
from everken.domain.errors import InvalidRequest
from everken.engine.reach import check_user


@dataclass(frozen=True, slots=True)
class Parcel:
    line: int
    user: str | None
    body: dict[str, Any] | bytes
    size: int


def parcels(source: Source, conventions: Conventions, several: bool) -> Iterator[Parcel | Fault]:
    """`--user` takes a file about one user. Of one about `several`, only the rows that name nobody."""
    user, named = source.options.user, None
    for row in source.rows():
        if isinstance(row, Fault):
            yield row
            continue
        try:
            # In the API's export a tension names no user, and follows its space's memories.
            named = user_of(row) if isinstance(row, Record) else row.values.get("userId", named)
            owner = user if named is None or (user is not None and not several) else named
            if owner is None and isinstance(row, Record) and row.group is not None:
                raise InvalidRequest(
                    f"is under {quoted(row.group)}, which may be a user. Give it a user_id, or give --user."
                )
            if owner is not None:
                check_user("user", owner := str(owner))
            if isinstance(row, Exported):
                yield Parcel(row.line, owner, line := _exported_line(row), len(line))
            else:
                yield Parcel(row.line, owner, item := item_of(row, conventions), limits.json_size(item))
        except InvalidRequest as error:
            yield Fault(row.line, str(error))


def _exported_line(row: Exported) -> bytes:
    from everken.api.v1.export_lines import read_lines

    try:
        line = json.dumps(row.values, separators=(",", ":")).encode()
        if len(line) > limits.BODY_BYTES // 2:
            raise InvalidRequest("is longer than any line of an Everken export")
        read_lines(line)
    except InvalidRequest as error:
        raise InvalidRequest(str(error).removeprefix("line 1: ")) from None
    return line
