"""Finds the dates of a text and places them in a time zone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import islice, takewhile
from zoneinfo import ZoneInfo

from everken.domain.memory import Precision
from everken.domain.times import milliseconds, moment
from everken.language.dates.lexicon import lexicon
from everken.language.dates.parser import Parser, Reading
from everken.language.dates.periods import Period, full_year
from everken.language.dates.tense import anchor_at
from everken.language.dates.tokens import Token, tokenize

_MOST_DATES = 200
# Room for every number in the longest memory. It bounds the work on a longer message.
_MOST_TRIES = 25_000
# Where a date can begin: at a telling token, or at a lesser one that is close before one.
_OPENING = re.compile(
    r"[MWSDGUQHEJYXxZKqINor]|(?<=p)n|n(?=\^)|[BFCRLtnwaveglkizd](?=[^_.]{0,6}?[MWVSADGUPQHEYXxZKNRdon])"
)


@dataclass(frozen=True, slots=True)
class DateSpan:
    """A stretch of time in epoch milliseconds, `end` excluded, and the words that name it."""

    start: int
    end: int
    precision: Precision
    text: str


def find_dates(text: str, reference: int, timezone: str = "UTC") -> list[DateSpan]:
    """The text's dates in order, up to 200, as understood at `reference` in an IANA time zone."""
    return [span for span, _ in islice(_scan(text, reference, timezone), _MOST_DATES)]


def event_time(text: str, reference: int, timezone: str = "UTC") -> DateSpan | None:
    """When the thing that the text tells of happened or will happen, if it says.

    That is its first date, passing over those that only bound or compare ("until May", "than last year").
    """
    passed_over = ("until", "till", "than", "unlike", "before", "after")
    dates = islice(_scan(text, reference, timezone), _MOST_DATES)
    return next((span for span, lead in dates if lead not in passed_over), None)


def _scan(text: str, reference: int, timezone: str) -> Iterator[tuple[DateSpan, str]]:
    """Each date with the word that leads into it."""
    tokens = tokenize(text)
    if not tokens:
        return
    zone = _zone(timezone)
    try:
        now = moment(reference).astimezone(zone).replace(tzinfo=None)
    except OverflowError:
        return
    tokens = [
        token._replace(kind="Y", value=full_year(token.value, now)) if token.kind == "j" else token
        for token in tokens
    ]
    parser = Parser(tokens)
    index = 0
    for _try in range(_MOST_TRIES):
        if not (opening := _OPENING.search(parser.shape, index)):
            return
        start = opening.start()
        index = start + 1
        try:
            found = _read(parser, start, now)
            if found is None:
                continue
            index = found.end
            first, last, precision, _ = found.period
            words = text[tokens[start].start : tokens[index - 1].end]
            span = DateSpan(_epoch(first, zone), _epoch(last, zone), precision, words)
        except (ValueError, OverflowError):  # A day that does not exist, or one off the calendar's ends.
            continue
        if span.start < span.end and not _is_habit_or_label(tokens, start, found):
            yield span, tokens[start - 1].word if start else ""


def _read(parser: Parser, start: int, now: datetime) -> Reading | None:
    token = parser.tokens[start]
    if token.kind == "I":
        time = datetime.fromisoformat(token.value)
        return Reading(Period(time, time + timedelta(seconds=1), "instant"), start + 1)
    return parser.read(start, anchor_at(parser.tokens, parser.shape, start, now))


def _is_habit_or_label(tokens: list[Token], start: int, found: Reading) -> bool:
    book = lexicon()
    lead = start - 1
    # "Every other Friday", "every Monday and Thursday", "every year in March".
    while lead >= max(0, start - 8) and tokens[lead].kind in "WMOo&,Uipd":
        lead -= 1
    if found.period.floats and lead >= 0 and tokens[lead].word in book.habit:
        return True
    if found.period.floats and _is_routine(tokens, start, found.end):
        return True
    following = tokens[found.end : found.end + 2]
    if found.period.floats and len(following) == 2 and following[0].word in book.habit:
        return following[1].kind == "U"
    opening = [token.word for token in tokens[max(0, start - 2) : start] if token.word not in ("is", ":")]
    is_iso = tokens[start].kind == "X" and tokens[start].word[:4].isdigit() and "." not in tokens[start].word
    return (
        tokens[start].kind in "XxYZK"
        and not is_iso
        and bool(opening)
        and opening[-1].removesuffix("s") in book.label
    )


def _is_routine(tokens: list[Token], start: int, end: int) -> bool:
    """Whether "usually" or its like stands near the date, in the same clause."""
    for side in (reversed(tokens[max(0, start - 6) : start]), tokens[end : end + 3]):
        clause = takewhile(lambda token: token.kind not in ".," and token.word != "but", side)
        if any(token.word in lexicon().routine for token in clause):
            return True
    return False


def _zone(name: str) -> tzinfo:
    """The named zone. Names are checked where they enter the service, so an unknown one means UTC here."""
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return UTC


def _epoch(time: datetime, zone: tzinfo) -> int:
    return milliseconds(time if time.tzinfo else time.replace(tzinfo=zone))
