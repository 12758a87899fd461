"""The day of a holiday in a given year."""

from datetime import datetime, time
from typing import Any

from dateutil.easter import easter

from everken.language.dates.periods import DAY, Period, day, months, nth_weekday

# Days as `datetime.toordinal` counts them.
_HEBREW_EPOCH = -1373427
_ISLAMIC_EPOCH = 227014


def holiday(year: int, rule: list[Any]) -> Period:
    """The day that a rule of lexicon.toml gives."""
    if isinstance(rule[0], str):
        return day(_FEASTS[rule[0]](year) + DAY * rule[1])
    if len(rule) == 2:
        return day(datetime(year, rule[0], rule[1]))
    month, weekday, number, days_after = rule
    return day(nth_weekday(months(year, month), weekday, number).start + DAY * days_after)


def _easter(year: int) -> datetime:
    return datetime.combine(easter(year), time())


def _rosh_hashanah(year: int) -> datetime:
    """The mean new moon of Tishri, put off from barred weekdays and from years of a barred length."""

    def elapsed(hebrew_year: int) -> int:
        moons = (235 * hebrew_year - 234) // 19
        days = 29 * moons + (12084 + 13753 * moons) // 25920
        return days + (days % 7 in (2, 4, 6))

    before, this, after = (elapsed(year + 3761 + step) for step in (-1, 0, 1))
    delay = 2 if after - this == 356 else int(this - before == 382)
    return datetime.fromordinal(_HEBREW_EPOCH + this + delay)


def _eid_al_fitr(year: int) -> datetime:
    """The year's first 1 Shawwal in the tabular calendar. Sightings of the moon may differ by a day."""
    january = datetime(year, 1, 1).toordinal()
    guess = (january - _ISLAMIC_EPOCH) * 30 // 10631
    days = (
        _ISLAMIC_EPOCH + 354 * past + (14 + 11 * past) // 30 + 266 for past in range(guess - 1, guess + 3)
    )
    return datetime.fromordinal(next(found for found in days if found >= january))


_FEASTS = {"easter": _easter, "rosh_hashanah": _rosh_hashanah, "eid_al_fitr": _eid_al_fitr}
