"""Calendar arithmetic on local wall-clock times. A date that does not exist raises `ValueError`."""

from calendar import monthrange
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple

from everken.domain.memory import Precision

DAY = timedelta(days=1)

_MONTHS = {"month": 1, "quarter": 3, "half": 6, "year": 12, "decade": 120, "century": 1200}
_DAYS = {"day": 1, "week": 7, "workweek": 7, "weekend": 7, "fortnight": 14}
_MINUTES = {"minute": 1, "hour": 60}
_PRECISIONS: dict[str, Precision] = {"day": "day", "workday": "day", "week": "week", "month": "month"}
# Enough steps to reach the next 29 February, or the next Friday the 13th.
_SEARCH_STEPS = 15


class Period(NamedTuple):
    start: datetime
    end: datetime
    precision: Precision = "range"
    floats: bool = False
    """The words leave out its year, month or week, so the tense or a neighbouring date chose it."""


class Anchor(NamedTuple):
    now: datetime
    pivot: datetime
    """The day around which floating dates are looked for."""
    lean: int
    """-1 for the past, 1 for the future, 0 for the nearest."""
    is_past: bool = False
    """A verb says so; a question leans to the past without one."""

    @property
    def today(self) -> datetime:
        return midnight(self.now)


def midnight(moment: datetime) -> datetime:
    return datetime(moment.year, moment.month, moment.day)


def day(moment: datetime) -> Period:
    start = midnight(moment)
    return Period(start, start + DAY, "day")


def months(year: int, month: int, count: int = 1) -> Period:
    start = datetime(year, month, 1)
    return Period(start, shift(start, "month", count), "month" if count == 1 else "range")


def is_short(unit: str) -> bool:
    return unit in _MINUTES


def shift(moment: datetime, unit: str, count: int) -> datetime:
    if unit in _MINUTES:
        return moment + timedelta(minutes=_MINUTES[unit] * count)
    if unit in _DAYS:
        return moment + DAY * (_DAYS[unit] * count)
    if unit == "workday":
        weeks, days = divmod(min(moment.weekday(), 4 if count > 0 else 5) + count, 5)
        return moment + DAY * (weeks * 7 + days - moment.weekday())
    year, month = divmod(moment.year * 12 + moment.month - 1 + _MONTHS[unit] * count, 12)
    return moment.replace(year, month + 1, min(moment.day, monthrange(year, month + 1)[1]))


def containing(moment: datetime, unit: str) -> Period:
    """The calendar unit around a moment. Weeks start on Monday and own the weekend that ends them."""
    start = midnight(moment)
    if unit in _MONTHS:
        year, month = divmod((start.year * 12 + start.month - 1) // _MONTHS[unit] * _MONTHS[unit], 12)
        return months(year, month + 1, _MONTHS[unit])
    if unit in ("day", "workday") or unit in _MINUTES:
        return day(start)
    monday = start - DAY * start.weekday()
    first, last = {"weekend": (5, 7), "workweek": (0, 5)}.get(unit, (0, _DAYS[unit]))
    return Period(monday + DAY * first, monday + DAY * last, _PRECISIONS.get(unit, "range"))


def nth(whole: Period, unit: str, number: int) -> Period:
    """A unit of a period by its number, or from its end if negative. A week belongs where its Thursday is."""
    if unit == "half":
        return _half(whole, number)
    if unit in ("week", "workweek", "weekend"):
        return containing(nth_weekday(whole, 5 if unit == "weekend" else 3, number).start, unit)
    start = shift(whole.end, unit, number) if number < 0 else shift(whole.start, unit, number - 1)
    return _inside(whole, containing(start, unit))


def _half(whole: Period, number: int) -> Period:
    days = (whole.end - whole.start).days
    if number not in (1, 2, -1) or days < 7:
        raise ValueError("the period has no such half")
    if days <= 31:
        return third(whole, 0 if number == 1 else 2)
    middle = shift(whole.start, "month", round(days / 30.44) // 2)
    return Period(whole.start, middle) if number == 1 else Period(middle, whole.end)


def nth_weekday(whole: Period, weekday: int, number: int) -> Period:
    edge, weeks = (whole.end, number) if number < 0 else (whole.start, number - 1)
    return _inside(whole, day(edge + DAY * ((weekday - edge.weekday()) % 7 + 7 * weeks)))


def _inside(whole: Period, part: Period) -> Period:
    if not whole.start <= part.start < whole.end:
        raise ValueError("the period has no such part")
    return part


def third(whole: Period, which: int) -> Period:
    """The early, middle or late part. Early and late weeks and months are halves, as people use them."""
    days = (whole.end - whole.start).days
    if days < 7:
        return whole
    if days > 31:
        count = round(days / 30.44) // 3
        start = shift(whole.start, "month", count * which)
        return Period(start, whole.end if which == 2 else shift(start, "month", max(count, 1)))
    first, last = (((0, 3), (1, 5), (3, days)) if days < 28 else ((0, 15), (9, 20), (15, days)))[which]
    return Period(whole.start + DAY * first, whole.start + DAY * last)


def recurring(anchor: Anchor, unit: str, occurrence: Callable[[datetime], Period]) -> Period:
    """The occurrence that the anchor leans to, of something that comes once in each `unit`."""
    if anchor.lean == 0:
        both = (recurring(anchor._replace(lean=lean), unit, occurrence) for lean in (-1, 1))
        return min(both, key=lambda found: max(found.start - anchor.pivot, anchor.pivot - found.end + DAY))
    # Winter runs into the next year, so the one that began last year may still be going on.
    for step in range(-1 if anchor.lean > 0 else 0, _SEARCH_STEPS):
        try:
            found = occurrence(shift(anchor.pivot, unit, step * anchor.lean))
        except ValueError:
            continue
        if found.start <= anchor.pivot if anchor.lean < 0 else found.end > anchor.pivot:
            return Period(found.start, found.end, found.precision, floats=True)
    raise ValueError("no such date")


def full_year(year: int, now: datetime) -> int:
    """A year of two digits is the one that lies at most 15 years ahead."""
    latest = now.year + 15
    return year if year >= 100 else latest - (latest - year) % 100


def instant(moment: datetime) -> Period:
    return Period(moment, moment + timedelta(minutes=1), "instant")
