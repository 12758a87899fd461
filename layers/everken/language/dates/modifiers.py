"""Words that make one date out of another: "the first week of", "late", "two days before"."""

import re
from collections.abc import Callable
from functools import cache

from everken.language.dates import periods
from everken.language.dates.periods import DAY, Anchor, Period, containing, day
from everken.language.dates.phrase import Phrase
from everken.language.dates.relative import DURATION, lengths, moved

Modifier = Callable[[Phrase, Period, Anchor], Period | None]


def _third(phrase: Phrase, whole: Period, anchor: Anchor) -> Period | None:
    is_verb = phrase.all("e")[0].word in ("start", "end", "beginning") and not phrase.has("f")
    return None if is_verb else periods.third(whole, phrase.value("e"))


def _remainder(phrase: Phrase, whole: Period, anchor: Anchor) -> Period | None:
    if phrase.first.word == "back" or not whole.start <= anchor.today < whole.end:
        return None
    if whole.precision == "day":
        return whole
    if phrase.has("g"):
        return Period(whole.start, max(anchor.today, whole.start + DAY))
    return Period(anchor.today, whole.end)


def _nth(phrase: Phrase, whole: Period, anchor: Anchor) -> Period | None:
    number = phrase.value("oRLnw")
    if phrase.has("i") and not phrase.has("UPW") and not phrase.is_introduced:
        return None  # "I came 3rd in the last month".
    if phrase.has("R") and number >= 0:
        return None
    if phrase.has("W"):
        return periods.nth_weekday(whole, phrase.value("W"), number)
    if not phrase.has("UP"):
        return periods.nth(whole, "day", number) if whole.precision == "month" else None
    unit = phrase.value("UP")
    edge = periods.nth(whole, unit, number)
    if not phrase.has("P"):
        return edge
    count = phrase.value("nwv")
    if number < 0:
        return Period(periods.shift(edge.end, unit, -count), edge.end)
    return Period(edge.start, periods.shift(edge.start, unit, count))


def _unit_around(phrase: Phrase, inner: Period, anchor: Anchor) -> Period | None:
    unit = phrase.value("U")
    found = containing(inner.start, unit)
    return found if found.end - found.start >= inner.end - inner.start else None


def _neighbour(phrase: Phrase, base: Period, anchor: Anchor) -> Period | None:
    """As in "the day after tomorrow" and "the Friday before 7 May"."""
    direction = phrase.value("b")
    if base.precision != "day":
        return _whole_units_away(base, [(phrase.value("U", "day"), 1)], direction)
    first = base.start - DAY * 7 if direction < 0 else base.end
    week = Period(first, first + DAY * 7, "week")
    if phrase.has("W"):
        return periods.nth_weekday(week, phrase.value("W"), 1)
    unit = phrase.value("U")
    if unit in ("week", "weekend"):
        return week if unit == "week" else periods.nth(week, "weekend", 1)
    return containing(periods.shift(base.start, unit, direction), unit)


def _whole_units_away(base: Period, duration: list[tuple[str, int]], direction: int) -> Period | None:
    """As in "two years after 2011" and "the month before May": the base must be one such unit."""
    unit = duration[-1][0]
    if containing(base.start, unit)[:2] != base[:2]:
        return None
    return containing(moved(base.start, duration, direction), unit)


def _either_side(phrase: Phrase, base: Period, anchor: Anchor) -> Period | None:
    """As in "within three days of 7 May"."""
    return Period(moved(base.start, lengths(phrase), -1), moved(base.end, lengths(phrase), 1))


def _unit_ending(phrase: Phrase, last: Period, anchor: Anchor) -> Period | None:
    """As in "the week ending 7 May" and "the three months ended June 2023"."""
    duration = lengths(phrase) or [(phrase.value("U"), 1)]
    is_told = phrase.all("]")[0].word == "ended" and phrase.before.kind not in "iuf"  # "The day ended today".
    return None if is_told else Period(moved(last.end, duration, -1), last.end)


def _eve(phrase: Phrase, base: Period, anchor: Anchor) -> Period | None:
    """As in "the night before Christmas"."""
    return day(base.start + DAY * phrase.value("b")) if base.precision == "day" else None


def _offset(phrase: Phrase, base: Period, anchor: Anchor) -> Period | None:
    if phrase.before.word == "for":
        return _lasting(phrase, base, anchor) if phrase.has("F") and base.precision == "day" else None
    if base.precision != "day":
        return None if phrase.has("kF") else _whole_units_away(base, lengths(phrase), phrase.value("b"))
    found = moved(base.start, lengths(phrase), phrase.value("bF"))
    return Period(min(found, base.start), max(found, base.start) + DAY) if phrase.has("k") else day(found)


def _weeks_on(phrase: Phrase, base: Period, anchor: Anchor) -> Period | None:
    """As in "a week on Friday"; "for a week on Friday" tells a length."""
    if (
        phrase.value("UP") != "week"
        or anchor.is_past
        or phrase.before.kind in "uP"
        or phrase.before.word in ("once", "twice", "times")
    ):
        return None
    return day(moved(base.start, lengths(phrase), 1))


def _weekday_near(phrase: Phrase, base: Period, anchor: Anchor) -> Period | None:
    return day(base.start + DAY * (phrase.value("W") - base.start.weekday()))


def _lasting(phrase: Phrase, base: Period, anchor: Anchor) -> Period | None:
    return Period(base.start, max(base.start + DAY, moved(base.start, lengths(phrase), 1)))


# Words that change the date which follows them: the classes that they open with, and their pattern.
_MODIFIERS: list[tuple[str, str, Modifier]] = [
    ("te", "t?e[-fi]?", _third),
    ("trgl", "t?rf?|[gl]i?", _remainder),
    ("toRL", "t?[oRL](?:[UW]|[nwv]P)[fi,]?", _nth),
    ("tonw", "t?o[fi]?(?=[Rt]U|tRU)|t?[nw][fi]?(?=RU)", _nth),
    ("tU", "t?U(?:f|[se]p?)", _unit_around),
    ("tUnw", "t?(?:U|[nw]P)]p?", _unit_ending),
    ("td", "t?db", _eve),
    ("k", f"k{DURATION}f", _either_side),
    ("tUW", "t?[UW]b", _neighbour),
    ("W", f"W,?(?=i?{DURATION}|Un)", _weekday_near),
    ("anw", "[anw][UP](?:p(?=W)|(?=D))", _weeks_on),
    ("kanwv", f"k?{DURATION}[bF]", _offset),
    ("anwv", f"{DURATION},?(?:[se][Fp]?|F)", _lasting),
]


@cache
def modifiers_opening_with(kind: str) -> list[tuple[re.Pattern[str], Modifier]]:
    return [(re.compile(pattern), modify) for openers, pattern, modify in _MODIFIERS if kind in openers]
