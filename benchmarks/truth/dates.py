"""Scores date reading on the English specs of Microsoft's Recognizers-Text (MIT licence).

docs/dates.md says which cases count and when a reading is right.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from benchmarks.truth.folders import data_folder
from everken.language.dates import find_dates
from everken.language.dates.periods import shift

FILES = ("DateParser", "DatePeriodParser", "DateTimeModel")
_OPEN_ENDED = re.compile("before|after|since|until")
_TWO_ENDS = re.compile(r"\b(?:to|till?|until|through|thru|and)\b|[-~]")

Bounds = tuple[datetime, datetime]


@dataclass(frozen=True)
class Case:
    number: int
    text: str
    words: str
    reference: datetime
    is_range: bool
    answers: list[Bounds]
    names_its_end: bool
    """The specs end such a range where its last day or month starts; Everken includes that day or month."""


def load(data: Path) -> Iterator[Case]:
    for name in FILES:
        specs = json.loads((data / "dates" / f"{name}.json").read_text(encoding="utf-8-sig"))
        for number, spec in enumerate(specs):
            reference = spec.get("Context", {}).get("ReferenceDateTime", "2016-11-07T00:00:00")
            for result in spec["Results"]:
                values = list(_values(result))
                if answers := [bounds for value in values if (bounds := _bounds(value))]:
                    yield Case(
                        number=number,
                        text=spec["Input"],
                        words=result["Text"],
                        reference=datetime.fromisoformat(reference[:19]),
                        is_range=values[0]["type"] == "daterange",
                        answers=answers,
                        names_its_end=values[0]["timex"].startswith("("),
                    )


def _values(result: dict[str, Any]) -> Iterator[dict[str, str]]:
    """The resolutions of a result, in the spelling of the DateTimeModel file."""
    yield from (result.get("Resolution") or {}).get("values", [])
    value = result.get("Value") or {}
    names = {"date": "value", "startDate": "start", "endDate": "end"}
    for side in ("PastResolution", "FutureResolution"):
        if side in value:
            dates = {names.get(key, key): date for key, date in value[side].items()}
            yield {"type": result["Type"], "timex": value.get("Timex", ""), **dates}


def _bounds(value: dict[str, str]) -> Bounds | None:
    if value["type"] not in ("date", "daterange") or _OPEN_ENDED.search(value.get("Mod", "")):
        return None
    try:
        start = datetime.fromisoformat(value.get("start") or value["value"])
        end = shift(start, "day", 1) if value["type"] == "date" else datetime.fromisoformat(value["end"])
    except (KeyError, ValueError):
        return None
    return (start, end) if start.year > 1 else None


def readings(case: Case) -> list[Bounds]:
    def local(milliseconds: int) -> datetime:
        return datetime.fromtimestamp(milliseconds / 1000, UTC).replace(tzinfo=None)

    spans = find_dates(case.text, int(case.reference.replace(tzinfo=UTC).timestamp() * 1000))
    return [(local(span.start), local(span.end)) for span in spans]


def is_right(case: Case, is_strict: bool = False) -> bool:
    units = ["day", "week", "month", "quarter", "year"] if _TWO_ENDS.search(case.words) else ["day"]
    for start, end in readings(case):
        for first, last in case.answers:
            if not case.is_range and first <= start < end <= last:
                return True
            later = [shift(last, unit, 1) for unit in units if case.names_its_end and not is_strict]
            if start == first and end in (last, *later):
                return True
    return False


def _share(cases: list[Case], is_strict: bool = False) -> str:
    right = sum(is_right(case, is_strict) for case in cases)
    return f"{right / len(cases):.1%} ({right}/{len(cases)})"


def main(data: Path) -> None:
    cases = list(load(data))
    print(
        "| Cases | Single dates | Ranges | Both | Both, with the specs' range ends |\n|---|---|---|---|---|"
    )
    for label, is_held_out in (("Three quarters (developed on)", False), ("Last quarter (held out)", True)):
        part = [case for case in cases if (case.number % 4 == 3) == is_held_out]
        dates, ranges = ([case for case in part if case.is_range == wanted] for wanted in (False, True))
        print(f"| {label} | {_share(dates)} | {_share(ranges)} | {_share(part)} | {_share(part, True)} |")


if __name__ == "__main__":
    main(data_folder(__doc__, "the folder that holds dates/"))
