"""Numbers, amounts, clock times, dates and frequencies, each read to one spelling."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from everken.language.claims.lexicon import parts, units
from everken.language.claims.words import Word


class Quantity(NamedTuple):
    key: str
    group: str
    """Quantities of one group are alternatives to each other."""
    length: int


_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d{0,17})(?:\.\d{1,9})?")
_CLOCK = re.compile(r"(\d\d?)(?:[:.](\d\d))?")
_GROUPS = {"seconds": "duration", "months": "duration"} | dict.fromkeys(
    ("dollars", "euros", "pounds", "yen", "rupees"), "money"
)
_PAST_THE_HOUR = {("half", "past"): 30, ("quarter", "past"): 15, ("quarter", "to"): -15}
_HALVES_OF_THE_DAY = {("am",): 0, ("pm",): 12} | {
    ("in", "the", part): hours for part, hours in (("morning", 0), ("afternoon", 12), ("evening", 12))
}
_NOT_UNITS = ("scale", "cardinal", "ordinal", "month", "weekday")


@lru_cache(maxsize=8192)
def _unit(text: str) -> tuple[str, float]:
    known = units()
    singular = {"feet": "foot", "inches": "inch"}.get(text, text.removesuffix("s") if len(text) > 3 else text)
    return known.get(text) or known.get(singular, ("", 0))


def _text(words: list[Word], at: int) -> str:
    return words[at].text if 0 <= at < len(words) else ""


def _number(words: list[Word], at: int) -> tuple[str, int] | None:
    """A number in digits or words. Plain digits stay as typed, since version 3.10 is not 3.1."""
    text, end = _text(words, at), at + 1
    if _NUMBER.fullmatch(text):
        number = text.replace(",", "")
    elif text in units() and units()[text][0] == "cardinal":
        value = units()[text][1]
        dimension, ones = _unit(_text(words, end))
        if value >= 20 and dimension == "cardinal" and ones < 10:
            value, end = value + ones, end + 1
        number = str(int(value))
    else:
        return None
    while (scale := _unit(_text(words, end)))[0] == "scale":
        number, end = _times(number, scale[1]), end + 1
    return number, end


def _times(number: str, size: float) -> str:
    return f"{(Decimal(number) * Decimal(str(size))).normalize():f}"


def _clock(words: list[Word], start: int) -> Quantity | None:
    """A time of day: 19:30, 7:30pm, at 7, half past seven in the evening."""
    offset = _PAST_THE_HOUR.get((words[start].text, _text(words, start + 1)), 0)
    at = start + 2 * bool(offset)
    text, after = _text(words, at), _text(words, at + 1)
    if (spelled := _unit(text))[0] == "cardinal":
        text = str(int(spelled[1]))
    clock = _CLOCK.fullmatch(text)
    if not clock or int(clock[1]) > 59:
        return None
    hour, end = int(clock[1]), at + 1
    timed = hour <= 24 and (_text(words, at - 1) == "at" or _text(words, at - 2) in ("time", "bedtime"))
    ended = after in ("", ",", "now", "instead", "sharp", "these") or after in parts()
    if not (after in ("am", "pm") or offset or ":" in text or (timed and ended and not clock[2])):
        return None
    half = (after,) if after in ("am", "pm") else tuple(word.text for word in words[end : end + 3])
    hour_before = hour - 1 or 12
    if half in _HALVES_OF_THE_DAY and (hour < 12 or len(half) == 1):
        hour, end = hour % 12 + _HALVES_OF_THE_DAY[half], end + len(half)
        hour_before = (hour - 1) % 24
    minutes = f"{offset % 60}" if offset else clock[2] or "00"
    return Quantity(f"{hour_before if offset < 0 else hour}:{minutes}", "clock", end - start)


def _is_month(words: list[Word], at: int) -> bool:
    text = _text(words, at)
    if _unit(text)[0] != "month":
        return False
    if text not in ("may", "jan", "mar"):
        return True
    before, after = _text(words, at - 1), _text(words, at + 1)
    dated = before[:1].isdigit() or after[:1].isdigit() or before in ("st", "nd", "rd", "th")
    return (
        dated
        or before in ("in", "of", "until", "since", "last", "next")
        or (at > 0 and text == "may" and words[at].typed == "May")
    )


def _amount(words: list[Word], at: int, number: str, end: int) -> Quantity:
    ordinal = _text(words, end) in ("st", "nd", "rd", "th")
    end += ordinal
    beside = (end + (_text(words, end) == "of"), at - 1 - (_text(words, at - 1) == "the"))
    if number.isdigit() and int(number) <= 31 and any(_is_month(words, place) for place in beside):
        return Quantity(f"day {number}", "day", end - at)
    if ordinal:
        return Quantity(f"#{number}", "ordinal", end - at)
    if _text(words, end) == "times" and _text(words, end + 1) in ("every", "per", "a", "an"):
        period = _frequency(words, end + 1, after_amount=True)
        if period:
            return Quantity(f"{number} times {period.key}", "frequency", end + 1 + period.length - at)
    dimension, size = _unit(_text(words, end))
    if _text(words, end + 1) == "old" and dimension == "months" and size == 12:
        return Quantity(number, "number", end + 1 - at)
    if dimension and dimension not in _NOT_UNITS:
        # Mb is not MB.
        bits = "bit" if dimension == "bytes" and re.fullmatch("[KMGT]b", words[end].typed) else ""
        key = f"{_times(number, size)} {dimension}{bits}"
        return Quantity(key, _GROUPS.get(dimension, dimension), end + 1 - at)
    year = len(number) == 4 == len(words[at].text) and "1900" <= number <= "2100"
    return Quantity(number, "year" if year else "number", end - at)


def _frequency(words: list[Word], at: int, after_amount: bool) -> Quantity | None:
    text = words[at].text
    other = text == "every" and _text(words, at + 1) == "other"
    count, end = (text == "every" and _number(words, at + 1)) or ("2" if other else "1", at + 1 + other)
    dimension, size = _unit(_text(words, end))
    if dimension == "weekday" and text == "every":
        return Quantity(f"{count} weekday {size:g}", "weekday", end + 1 - at)
    if text == "every" and _text(words, end) in (
        "night",
        "morning",
        "evening",
        "afternoon",
        "weekday",
        "weekend",
    ):
        return Quantity(f"every {count} {words[end].text}", "frequency", end + 1 - at)
    if _GROUPS.get(dimension) != "duration":
        return None
    span = f"{_times(count, size)} {dimension}"
    if text in ("every", "per") or after_amount:
        return Quantity(f"every {span}", "frequency", end + 1 - at)
    return Quantity(span, "duration", end + 1 - at)


def quantity_at(words: list[Word], at: int, after_amount: bool) -> Quantity | None:
    """The quantity that starts at a word. After an amount, "a day" means "per day"."""
    text = words[at].text
    if text in ("every", "per", "a", "an"):
        return _frequency(words, at, after_amount)
    dimension, size = ("ordinal", 2.0) if text == "second" else _unit(text)
    if text in ("half", "quarter") and (clock := _clock(words, at)):
        return clock
    if text[-1].isdigit() or dimension == "cardinal":
        if clock := _clock(words, at):
            return clock
        number = _number(words, at)
        return _amount(words, at, *number) if number else None
    if dimension == "ordinal":
        return Quantity(f"#{size:g}", "ordinal", 1)
    if dimension == "weekday":
        return Quantity(f"{'1 ' * text.endswith('days')}weekday {size:g}", "weekday", 1)
    return Quantity(f"month {size:g}", "month", 1) if dimension == "month" and _is_month(words, at) else None
