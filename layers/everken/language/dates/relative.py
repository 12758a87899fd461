"""Dates that are counted from today: "last Tuesday", "next month", "three weeks ago"."""

from datetime import datetime, timedelta

from everken.language.dates import periods
from everken.language.dates.lexicon import lexicon
from everken.language.dates.periods import DAY, Anchor, Period, containing, day, instant, recurring, shift
from everken.language.dates.phrase import Phrase, rule

DURATION = "(?:a?v|[nwa])h?-?[UP]h?(?:,?&?[nw][UP]){0,3}"
_HALVES = {"year": ("month", 6), "month": ("day", 15), "week": ("day", 3), "hour": ("minute", 30)}
_BEFORE_A_VERB = ("will", "to", "can", "may", "should", "they")


@rule("DG", "[DG]")
def _named_day(phrase: Phrase, anchor: Anchor) -> Period | None:
    return day(anchor.today + DAY * phrase.value("DG"))


@rule("N", "N")
def _now(phrase: Phrase, anchor: Anchor) -> Period | None:
    return day(anchor.today) if phrase.is_part else None


@rule("R", "Rd")
def _part_of_near_day(phrase: Phrase, anchor: Anchor) -> Period | None:
    return None if phrase.before.kind == "t" else day(anchor.today + DAY * phrase.value("R"))


@rule("t", "tO[Ud]")
def _other_day(phrase: Phrase, anchor: Anchor) -> Period | None:
    return Period(anchor.today - DAY * 7, anchor.today) if phrase.value("U", "day") == "day" else None


@rule("DR", "(?:D|RU)RU")
def _this_day_in_another_unit(phrase: Phrase, anchor: Anchor) -> Period | None:
    """As in "this day last year" and "tomorrow next week"."""
    *first, unit = (token.value for token in phrase.all("U"))
    if (first and (first != ["day"] or phrase.value("R"))) or unit not in ("week", "month", "year"):
        return None
    return day(shift(anchor.today + DAY * phrase.value("D", 0), unit, phrase.all("R")[-1].value))


@rule("tWd", "t?[Wd]bt?R(?![UWMSHdnwv])")
@rule("W", "WR(?=[.,]|$)")
def _weekday_beyond(phrase: Phrase, anchor: Anchor) -> Period | None:
    """As in "Friday last", "the Friday after next" and "the night before last"."""
    direction = phrase.value("R")
    if not direction or phrase.value("b", direction) != direction:
        return None
    if phrase.has("d"):
        return day(anchor.today + DAY * 2 * direction)
    if direction > 0 and phrase.has("b"):
        return day(anchor.today + DAY * (14 + phrase.value("W") - anchor.today.weekday()))
    return _weekday_by_count(anchor, phrase.value("W"), direction, 1 + phrase.has("b"))


@rule("RW", "R?W")
def _weekday(phrase: Phrase, anchor: Anchor) -> Period | None:
    weekday, direction = phrase.value("W"), phrase.value("R")
    if (
        direction is None
        and phrase.is_doubtful
        and phrase.before.kind != "p"
        and not (phrase.is_part or phrase.stands_out)
    ):
        return None

    def occurrence(moment: datetime) -> Period:
        return day(moment + DAY * (weekday - moment.weekday()))

    if direction is None:
        return recurring(anchor, "week", occurrence)
    if direction == 0 and anchor.lean == 0:
        return occurrence(anchor.today)
    if phrase.first.word in ("next", "following", "previous"):
        return occurrence(anchor.today + DAY * 7 * direction)
    nearest = Anchor(anchor.now, anchor.today + DAY * direction, direction or anchor.lean)
    return recurring(nearest, "week", occurrence)._replace(floats=False)


@rule("to", "t?oW")
def _weekday_of_this_month(phrase: Phrase, anchor: Anchor) -> Period | None:
    if phrase.before.word in lexicon().possessive or phrase.after.kind in "fib":
        return None
    return periods.nth_weekday(containing(anchor.today, "month"), phrase.value("W"), phrase.value("o"))


@rule("nw", "[nw][VW](?:[gl]|FN)")
def _counted_weekday(phrase: Phrase, anchor: Anchor) -> Period | None:
    return _weekday_by_count(anchor, phrase.value("VW"), phrase.value("gl", 1), phrase.value("nw"))


def _weekday_by_count(anchor: Anchor, weekday: int, direction: int, count: int) -> Period:
    nearest = (direction * (weekday - anchor.today.weekday()) - 1) % 7 + 1
    return day(anchor.today + DAY * direction * (nearest + 7 * (count - 1)))


@rule("U", "U-?e(?!f)")
def _end_of_unit(phrase: Phrase, anchor: Anchor) -> Period | None:
    unit = phrase.value("U")
    is_named = unit in ("month", "quarter", "year") and phrase.all("e")[0].word == "end"
    if not is_named or phrase.counts_something or not (phrase.is_introduced or phrase.before.kind == "@"):
        return None
    return periods.third(containing(anchor.today, unit), 2)


@rule("RUJz", "R?U-?z|zRU|J")
def _unit_so_far(phrase: Phrase, anchor: Anchor) -> Period | None:
    if phrase.value("R") or (phrase.has("z") and phrase.all("z")[0].word == "so_far" and not phrase.has("R")):
        return None
    return Period(containing(anchor.today, phrase.value("UJ")).start, anchor.today + DAY)


@rule("RW", "Wd?[fi,]?t?RU(?!f)|RU[-,]?p?W")
def _weekday_of_week(phrase: Phrase, anchor: Anchor) -> Period | None:
    if phrase.value("U") != "week":
        return None
    return day(anchor.today + DAY * (7 * phrase.value("R") + phrase.value("W") - anchor.today.weekday()))


@rule("tR", "t?RU")
def _relative_unit(phrase: Phrase, anchor: Anchor) -> Period | None:
    unit, direction = phrase.value("U"), phrase.value("R")
    if (
        unit in ("minute", "half")
        or phrase.all("R")[0].word == "recent"
        or (phrase.after.kind == "f" and direction < 0)
    ):
        return None
    if phrase.before.word in lexicon().possessive:
        return None
    is_rolling = phrase.all("R")[0].word == "past" or (phrase.has("t") and phrase.before.kind in "iuk")
    if unit == "hour" or (is_rolling and direction < 0 and unit != "weekend"):
        return _stretch(anchor, [(unit, 1)], direction) if direction else None
    if unit == "weekend" and (phrase.all("R")[0].word.endswith("coming") or direction == 0):
        return _weekend(anchor._replace(lean=direction or anchor.lean))
    return containing(shift(anchor.today, unit, direction), unit)


def _weekend(anchor: Anchor) -> Period:
    is_over = anchor.lean < 0 and anchor.today.weekday() < 5
    return containing(anchor.today - DAY * 7 * is_over, "weekend")


@rule("U", "U(?=[.,]|$)")
def _bare_weekend(phrase: Phrase, anchor: Anchor) -> Period | None:
    is_led = phrase.before.kind in "pu" or phrase.stands_out
    return _weekend(anchor)._replace(floats=True) if is_led and phrase.value("U") == "weekend" else None


@rule("t", "tU")
def _current_unit(phrase: Phrase, anchor: Anchor) -> Period | None:
    unit = phrase.value("U")
    if unit == "weekend" and phrase.after.kind not in "fb":
        return _weekend(anchor)._replace(floats=True)
    is_led = phrase.before.word in ("for", "within") or (phrase.stands_out and phrase.after.word != "was")
    is_current = phrase.is_part or (is_led and phrase.ends_clause and not anchor.is_past)
    return containing(anchor.today, unit) if is_current and not periods.is_short(unit) else None


@rule("t", "tUb(?=[.,]|$)")
def _adjacent_unit(phrase: Phrase, anchor: Anchor) -> Period | None:
    unit = phrase.value("U")
    return containing(shift(anchor.today, unit, phrase.value("b")), unit)


@rule("tU", "t?Ubt?R(?![UWMSHd])")
def _unit_beyond_next(phrase: Phrase, anchor: Anchor) -> Period | None:
    unit = phrase.value("U")
    return containing(shift(anchor.today, unit, 2 * phrase.value("b")), unit)


def lengths(phrase: Phrase) -> list[tuple[str, int]]:
    """The units of a duration, each with its count."""
    counts = phrase.all("nwv") or phrase.all("a")
    if phrase.first.kind == "a" and len(counts) < len(phrase.all("UP")):
        counts.insert(0, phrase.first)
    whole = [(unit.value, count.value) for unit, count in zip(phrase.all("UP"), counts, strict=False)]
    half = [_HALVES[unit] for unit, _ in whole[:1] if unit in _HALVES]
    if phrase.before.word == "half" and half:
        return half
    return whole + half if phrase.has("h") else whole


def moved(moment: datetime, duration: list[tuple[str, int]], direction: int) -> datetime:
    for unit, count in duration:
        moment = shift(moment, unit, count * direction)
    return moment


def _stretch(anchor: Anchor, duration: list[tuple[str, int]], direction: int) -> Period:
    """From a while ago up to the end of today, or from tomorrow for a while."""
    unit, count = duration[0]
    if periods.is_short(unit):
        start, end = sorted((anchor.now, moved(anchor.now, duration, direction)))
        return Period(start, end)
    if unit == "quarter":
        current = containing(anchor.today, unit)
        edge = current.start if direction < 0 else current.end
        start, end = sorted((edge, shift(edge, unit, count * direction)))
        return Period(start, end)
    if direction < 0:
        return Period(moved(anchor.today, duration, -1), anchor.today + DAY)
    return Period(anchor.today + DAY, moved(anchor.today, duration, 1) + DAY)


@rule("tRnw", f"t?R{DURATION}(?![gl])|t?[nw]RP")
def _recent_or_coming(phrase: Phrase, anchor: Anchor) -> Period | None:
    # "The trip will last three days" tells a length.
    is_verb = phrase.first.word == "last" and phrase.before.word in _BEFORE_A_VERB
    if phrase.value("R") == 0 or phrase.after.kind == "f" or is_verb or phrase.has("a"):
        return None
    return _stretch(anchor, lengths(phrase), phrase.value("R"))


@rule("tR", "t?RP")
def _vaguely_recent_or_coming(phrase: Phrase, anchor: Anchor) -> Period | None:
    if not phrase.is_introduced or phrase.after.kind == "f" or not phrase.value("R"):
        return None
    return _stretch(anchor, [(phrase.value("P"), 3)], phrase.value("R"))


@rule("k", f"k(?:t?R)?{DURATION}(?!g)l?")
def _within(phrase: Phrase, anchor: Anchor) -> Period | None:
    duration = lengths(phrase)
    if phrase.value("R", 1) < 0 or periods.is_short(duration[0][0]) or phrase.after.kind == "f":
        return None
    return Period(anchor.today, moved(anchor.today, duration, 1) + DAY)


@rule("anwv", f"{DURATION}(?:[gl]|FN)D?")
@rule("i", f"i{DURATION}(?![gl])")
def _offset(phrase: Phrase, anchor: Anchor) -> Period | None:
    direction = phrase.value("gl", 1)
    # "I read it in two days" and "three times in a week" tell a length.
    if phrase.first.kind == "i" and (anchor.is_past or phrase.before.word in ("times", "once", "twice")):
        return None
    duration = lengths(phrase)
    unit, count = duration[-1]
    if periods.is_short(unit):
        moment = moved(anchor.now, duration, direction)
        return Period(moment, moment + timedelta(hours=1), "hour") if unit == "hour" else instant(moment)
    if phrase.has("v") and count > 2:
        ends = sorted(containing(shift(anchor.today, unit, reach * direction), unit) for reach in (2, 5))
        return Period(ends[0].start, ends[1].end)
    moment = moved(anchor.today + DAY * phrase.value("D", 0), duration, direction)
    if phrase.has("D"):  # "A year ago today".
        return day(moment)
    if unit in ("weekend", "quarter", "decade", "century") or (direction < 0 and unit in ("month", "year")):
        return containing(moment, unit)
    return day(moment)
