"""`everken import` and `export`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from everken.cli.failures import INCOMPLETE
from everken.cli.opening import connected
from everken.cli.options import AsJson
from everken.cli.terminal import counted, print_json, progress, say
from everken.domain.errors import InvalidRequest


def import_(
    files: Annotated[list[Path], typer.Argument(help="One or more, or - for standard input.")],
    user: Annotated[
        str | None, typer.Option("--user", "-u", metavar="ID", help="Whose. [default: as the file says]")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Check and count, and store nothing.")] = False,
    format: Annotated[
        Literal["json", "jsonl", "csv", "markdown", "text"] | None,
        typer.Option(help="[default: by its name]"),
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column that holds the text.")
    ] = None,
    user_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="The column that says whose a row is.")
    ] = None,
    dates: Annotated[Literal["dmy", "mdy"] | None, typer.Option(help="How to read 03/04/2027.")] = None,
    timezone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="Of times that name none. [default: UTC]")
    ] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="[default: UTF-8]")] = None,
    as_json: AsJson = False,
) -> None:
    """Import memories from files.

    It reads Everken's own export, CSV, JSON, Markdown or text notes, a mem0 export and ChatGPT's
    conversations.json. A bad row is reported and the rest are imported. It is safe to run again.
    """
    from everken.cli.importing.running import import_files
    from everken.cli.importing.sources import Options

    options = Options(
        user=user,
        format="json" if format == "jsonl" else format,
        encoding=encoding,
        column=column,
        user_column=user_column,
        dates=dates,
        timezone=timezone,
    )
    tally = import_files(files, options, dry_run=dry_run)
    if as_json:
        print_json({"dryRun": dry_run} | asdict(tally))
    else:
        remarks = (
            (True, f"{'Would import' if dry_run else 'Imported'} {counted(tally.imported, 'row')}."),
            (tally.skipped, f"Skipped {tally.skipped:,} already known."),
            (tally.failed, f"Refused {counted(tally.failed, 'row')}."),
            (tally.redactions, f"Redacted {counted(tally.redactions, 'secret')}."),
            (
                tally.tensions,
                f"Opened {counted(tally.tensions, 'tension')}: see `everken tensions --user ID`.",
            ),
        )
        say(" ".join(remark for applies, remark in remarks if applies))
    if tally.failed:
        raise typer.Exit(INCOMPLETE)


def export(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="[default: standard output]")
    ] = None,
    user: Annotated[
        str | None, typer.Option("--user", "-u", metavar="ID", help="Whose. [default: every user's]")
    ] = None,
    format: Annotated[
        Literal["jsonl", "csv"] | None, typer.Option(help="[default: csv for a .csv file, else jsonl]")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Export memories to a file.

    JSON Lines holds everything, history included. CSV holds the active memories.
    """
    from everken.cli.exporting import exported, write_lines, write_table, writing

    path = None if str(output) == "-" else output
    if as_json and path is None:
        raise InvalidRequest("--json reports on a file, so it needs --output.")
    is_table = format == "csv" or (format is None and path is not None and path.suffix.lower() == ".csv")
    with connected() as client, writing(path) as file, progress("Exporting") as advance:
        count = (write_table if is_table else write_lines)(exported(client, user), file, advance)
    if as_json:
        print_json({"file": str(path), "memories": count})
    elif path is not None and path.is_file():
        say(f"Exported {counted(count, 'memory', 'memories')} to {path}.")
