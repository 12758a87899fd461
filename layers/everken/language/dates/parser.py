"""Builds longer dates from simple ones: parts of periods, offsets, ranges and times of day."""

import re
from datetime import datetime
from typing import NamedTuple

from everken.language.dates import absolute, days, periods, relative  # noqa: F401  (they register the rules)
from everken.language.dates.clock import TIME_AFTER, TIME_BEFORE, at_time
from everken.language.dates.lexicon import lexicon
from everken.language.dates.modifiers import Modifier, modifiers_opening_with
from everken.language.dates.periods import DAY, Anchor, Period, containing, day, recurring
from everken.language.dates.phrase import Phrase, rules_opening_with
from everken.language.dates.tokens import Token

_MAX_NESTING = 3
_REMEMBERED = 256
_CURRENT_UNITS = ("day", "week", "month", "quarter", "year")


class Reading(NamedTuple):
    period: Period
    end: int
    """The index of the first token after it."""


_WEEKDAYS = re.compile("[BF]W[-&T]W")
_PART = re.compile(",?[ip](?=t?[MSQoe])|,?(?=t?oU|Q)|(?=o)")
_DAYS_OF_MONTH = re.compile(r",?[BF]t?[no][-&T]t?[no](?![UPmM]|fM)")
_LASTING = re.compile(f"u{relative.DURATION}")
_BARE_DAY = re.compile(r"t?[nwo](?![UPm])")
_YEAR = re.compile(",?Y")


class Parser:
    """Reads the dates in one text's tokens."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.shape = "".join([token.kind for token in tokens])
        self._known: dict[tuple[int, Anchor, bool, int], Reading | None] = {}

    def read(self, start: int, anchor: Anchor) -> Reading | None:
        """The longest date that begins at this token."""
        if self.shape[start] in "BF":
            return self._range(start + 1, anchor, joins="&T-" if self.shape[start] == "B" else "T-")
        return self._range(start, anchor, joins="T-") or self._timed(start, anchor)

    def _phrase(self, start: int, end: int, is_part: bool = False) -> Phrase:
        return Phrase(self.tokens, self.shape, start, end, is_part)

    def _date(self, start: int, anchor: Anchor, is_part: bool, depth: int = 0) -> Reading | None:
        """The longest date at a token that is not a range. Ranges and modifiers ask for each many times."""
        key = (start, anchor, is_part, depth)
        if key not in self._known:
            if len(self._known) > _REMEMBERED:
                self._known.clear()
            self._known[key] = self._longest(*key)
        return self._known[key]

    def _longest(self, start: int, anchor: Anchor, is_part: bool, depth: int) -> Reading | None:
        kind = self.shape[start : start + 1] or "."
        best = None
        for pattern, resolve in rules_opening_with(kind):
            match = pattern.match(self.shape, start)
            if match and (best is None or match.end() > best.end):
                try:
                    period = resolve(self._phrase(start, match.end(), is_part), anchor)
                except (ValueError, OverflowError):
                    continue
                best = Reading(period, match.end()) if period else best
        for pattern, modify in modifiers_opening_with(kind) if depth < _MAX_NESTING else ():
            if match := pattern.match(self.shape, start):
                found = self._modified(self._phrase(start, match.end(), is_part), modify, anchor, depth)
                best = found if found and (best is None or found.end > best.end) else best
        return best

    def _modified(self, phrase: Phrase, modify: Modifier, anchor: Anchor, depth: int) -> Reading | None:
        inner = self._date(phrase.end, anchor, is_part=True, depth=depth + 1)
        if inner is None and phrase.has("er") and phrase.has("f"):
            # "The end of month" and "the rest of my week" mean the current one.
            unit = phrase.end + (phrase.after.word in lexicon().possessive)
            if self.shape[unit : unit + 1] == "U" and self.tokens[unit].value in _CURRENT_UNITS:
                inner = Reading(containing(anchor.today, self.tokens[unit].value), unit + 1)
        try:
            period = inner and modify(phrase, inner.period, anchor)
        except (ValueError, OverflowError):
            return None
        return Reading(period._replace(floats=inner.period.floats), inner.end) if inner and period else None

    def _timed(self, start: int, anchor: Anchor) -> Reading | None:
        """A date, with whatever narrows it: a part, a weekday, a length or a time of day."""
        clock = TIME_BEFORE.match(self.shape, start)
        found = self._date(clock.end() if clock else start, anchor, is_part=False)
        if not clock:
            found = self._narrowed(start, found, anchor) or found
        if found is None or found.period.precision != "day":
            return None if clock else found
        if self.shape[found.end : found.end + 1] == ")" and self._phrase(start, found.end).has("("):
            found = found._replace(end=found.end + 1)
        if self.shape.startswith("pW", found.end) and self._phrase(start, found.end).has("P"):
            week, weekday = containing(found.period.start, "week"), self.tokens[found.end + 1].value
            found = Reading(periods.nth_weekday(week, weekday, 1), found.end + 2)
        if lasting := _LASTING.match(self.shape, found.end):
            duration = relative.lengths(self._phrase(found.end + 1, lasting.end()))
            if (until := relative.moved(found.period.start, duration, 1)) > found.period.end:
                return Reading(Period(found.period.start, until), lasting.end())
        clock = clock or TIME_AFTER.match(self.shape, found.end)
        if clock is None:
            return found
        end = max(found.end, clock.end())
        if timed := at_time(found.period, self._phrase(*clock.span()), self._phrase(start, end)):
            return Reading(timed, end)
        return Reading(found.period, end) if self.shape[end - 1] == "d" else found

    def _narrowed(self, start: int, whole: Reading | None, anchor: Anchor) -> Reading | None:
        """A period, then a part of it: "last year in May", "next week from Tuesday to Thursday"."""
        if whole is None and self.shape.startswith(("Yo", "YtoU", "Y,toU"), start):
            whole = self._date(start, anchor, is_part=True)
        if (
            whole
            and whole.period.precision == "month"
            and (both := _DAYS_OF_MONTH.match(self.shape, whole.end))
        ):
            return _days_of_month(whole.period, self._phrase(*both.span()))
        if whole is None or whole.period.floats or whole.period.end - whole.period.start < DAY * 7:
            return None
        inside = Anchor(anchor.now, whole.period.start, 1)
        part = None
        if _WEEKDAYS.match(self.shape, whole.end) and whole.period.precision == "week":
            part = self._range(whole.end + 1, inside, joins="&T-")
        elif (link := _PART.match(self.shape, whole.end)) and whole.period.precision != "week":
            part = self._date(link.end(), inside, is_part=True)
            part = part if part and part.period.floats else None
        if part is None or part.period.end > whole.period.end:
            return None
        return Reading(part.period._replace(floats=False), part.end)

    def _range(self, start: int, anchor: Anchor, joins: str) -> Reading | None:
        """Two dates and all between them. Each end lends the other its year or month."""
        if not any(kind in joins for kind in self.shape[start + 1 : start + 10]):
            return None
        left = self._date(start, anchor, is_part=True)
        bare = _BARE_DAY.match(self.shape, start)
        if bare and (left is None or left.end == bare.end()):
            left = None
        middle = left.end if left else bare.end() if bare else len(self.shape)
        if (self.shape[middle : middle + 1] or ".") not in joins:
            return None
        if left is None:
            return self._range_from_bare_day(self._phrase(start, middle), anchor)
        right = self._date(middle + 1, anchor, is_part=True)
        bare = _BARE_DAY.match(self.shape, middle + 1)
        if bare and (right is None or right.end == bare.end()):
            return self._range_to_bare_day(start, left, self._phrase(*bare.span()), anchor)
        if right is None or not self._is_range(self._phrase(start, right.end), left.period):
            return None
        if left.period.floats and right.period.floats and anchor.lean >= 0:
            # A range that is under way is meant whatever the tense.
            coming = self._date(middle + 1, anchor._replace(lean=1), is_part=True) or right
            begun = self._date(start, Anchor(anchor.now, coming.period.start, -1), is_part=True) or left
            left = (
                begun
                if begun.period.start <= anchor.pivot and not self._phrase(start, middle).has("W")
                else left
            )
        if right.period.floats:
            right = self._date(middle + 1, Anchor(anchor.now, left.period.start, 1), is_part=True)
        elif left.period.floats:
            left = self._date(start, Anchor(anchor.now, right.period.start, -1), is_part=True)
        if left is None or right is None or right.period.end <= left.period.end:
            return None
        return Reading(Period(left.period.start, right.period.end), right.end)

    def _is_range(self, phrase: Phrase, left: Period) -> bool:
        """Not "moved from Monday to Friday", "from 1024 to 2048" or "1/2 to 3/4"."""
        opening = self.tokens[max(0, phrase.start - 6) : phrase.start]
        if any(token.word.startswith(("resched", "postpon", "pushed", "changed")) for token in opening):
            return False
        if phrase.shape[phrase.start : phrase.end].strip("toT&-n") == "" and not phrase.is_introduced:
            return False
        if phrase.has("MWDNXKZQHSUPEo"):
            return True
        if phrase.has("x"):
            return not phrase.counts_something and (phrase.is_introduced or phrase.has("-"))
        years = [token.value for token in phrase.all("Y")]
        is_plausible = left.start.year >= 1700 and all(year - left.start.year < 100 for year in years)
        return is_plausible and not phrase.counts_something

    def _range_from_bare_day(self, bare: Phrase, anchor: Anchor) -> Reading | None:
        """As in "from 3 to 9 June"."""
        found = None
        # A range that is under way is meant whatever the tense.
        for lean in (1, anchor.lean):
            right = self._date(bare.end + 1, anchor._replace(lean=lean), is_part=True)
            if right is None or right.period.precision != "day":
                return None
            words = self._phrase(bare.end + 1, right.end)
            if not words.has("nwo") or words.has("PXxgl") or not words.has("MRo"):
                return None
            first = _numbered(bare, Anchor(anchor.now, right.period.start, -1))
            found = Reading(Period(first.start, right.period.end), right.end)
            if first.start <= anchor.today:
                break
        return found

    def _range_to_bare_day(self, start: int, left: Reading, bare: Phrase, anchor: Anchor) -> Reading | None:
        """As in "June 3 to 9, 2023"."""
        if (
            left.period.precision != "day"
            or not self._phrase(start, left.end).has("Mo" if bare.has("o") else "M")
            or bare.counts_something
        ):
            return None
        first, end = left.period.start, bare.end
        if year := _YEAR.match(self.shape, end):
            first, end = first.replace(year=self.tokens[year.end() - 1].value), year.end()
        elif self.shape.startswith("RU", end) and self.tokens[end + 1].value == "year":
            first, end = first.replace(year=anchor.now.year + self.tokens[end].value), end + 2
        return Reading(Period(first, _numbered(bare, Anchor(anchor.now, first, 1)).end), end)


def _days_of_month(month: Period, phrase: Phrase) -> Reading | None:
    """As in "in January between the 4th and the 22nd"."""
    first, last = (token.value for token in phrase.all("no"))
    if phrase.counts_something or not 0 < first < last <= (month.end - month.start).days:
        return None
    return Reading(Period(month.start + DAY * (first - 1), month.start + DAY * last), phrase.end)


def _numbered(bare: Phrase, anchor: Anchor) -> Period:
    def occurrence(moment: datetime) -> Period:
        return day(moment.replace(day=bare.value("nwo")))

    return recurring(anchor, "month", occurrence)
