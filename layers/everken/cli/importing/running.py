"""One run of `everken import`: every file is surveyed, and only then is any of them sent."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from everken.cli.importing.parcels import Parcel, parcels
from everken.cli.importing.rows import Fault, Unreadable
from everken.cli.importing.sending import Sent, send
from everken.cli.importing.sources import Options, Source, Survey
from everken.cli.opening import connected
from everken.cli.terminal import progress, warn
from everken.client.errors import ClientError
from everken.domain.errors import InvalidRequest
from everken.domain.times import check_timezone
from everken.engine.reach import check_user

_ERRORS_LISTED = 1_000


@dataclass(slots=True)
class Tally:
    imported: int = 0
    skipped: int = 0
    failed: int = 0
    tensions: int = 0
    redactions: int = 0
    errors: list[dict[str, object]] = field(default_factory=list)

    def add(self, name: Path, result: Sent | Fault) -> None:
        if isinstance(result, Fault):
            self.failed += 1
            warn(f"{name}, line {result.line}: {result.reason}")
            if len(self.errors) < _ERRORS_LISTED:
                self.errors.append({"file": str(name), "line": result.line, "message": result.reason})
        else:
            self.imported += result.imported
            self.skipped += result.rows - result.imported
            self.tensions += result.tensions
            self.redactions += result.redactions


def import_files(names: list[Path], options: Options, *, dry_run: bool) -> Tally:
    _check(options)
    tally = Tally()
    with ExitStack() as stack:
        files = [(name, *prepare(name, _rereadable(name, stack), options)) for name in names]
        client = stack.enter_context(nullcontext() if dry_run else connected())
        advance = stack.enter_context(progress("Importing", sum(count for _, count, _ in files)))
        try:
            for name, _, found in files:
                for result in send(client, found):
                    tally.add(name, result)
                    advance(1 if isinstance(result, Fault) else result.rows)
        except (ClientError, KeyboardInterrupt):
            if tally.imported:
                warn(f"Stopped after importing {tally.imported:,}. Run the same command again to finish.")
            raise
    return tally


def prepare(name: Path, path: Path, options: Options) -> tuple[int, Iterator[Parcel | Fault]]:
    """How many rows the file has, and those rows."""
    source = Source(path, options)
    try:
        survey = Survey.of(source)
        conventions = survey.conventions(options)
    except Unreadable as error:
        raise InvalidRequest(f"Cannot import {name}: {error}") from None
    for column in sorted(conventions.foreign):
        warn(f"{name}: most values of `{column}` do not fit Everken's field of that name, so it is metadata.")
    if (several := len(survey.users) > 1) and options.user is not None:
        warn(f"{name} is about several users, so --user takes only the rows that name none.")
    if survey.users == {None} and options.user is None and survey.has_other_columns:
        warn(f"{name} names no user, so its rows share one space. If a column does, give --user-column.")
    return survey.rows, parcels(source, conventions, several)


def _check(options: Options) -> None:
    if options.user is not None and options.user_column is not None:
        raise InvalidRequest("Give --user or --user-column, not both.")
    if options.user is not None:
        check_user("--user", options.user)
    if options.timezone is not None:
        check_timezone("--timezone", options.timezone)


def _rereadable(name: Path, stack: ExitStack) -> Path:
    """A file is read twice, so a pipe is copied to one."""
    if name.is_file():
        return name
    if name.is_dir():
        raise InvalidRequest(f"{name} is a folder. Name its files, as in {name / '*.md'}.")
    copy = Path(stack.enter_context(tempfile.TemporaryDirectory()), f"input{name.suffix}")
    with (
        nullcontext(sys.stdin.buffer) if str(name) == "-" else name.open("rb") as pipe,
        copy.open("wb") as file,
    ):
        shutil.copyfileobj(pipe, file)
    return copy
