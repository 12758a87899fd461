"""Where two claims part: the terms that each has alone, and the grounds that they give for a conflict."""

import re
from dataclasses import dataclass

from everken.language.claims import lexicon
from everken.language.claims.alignment import Alignment, align
from everken.language.claims.reading import Claim, root
from everken.language.claims.terms import Term

# Strongest first. The first ground found is the one that a conflict would rest on.
GROUNDS = (
    "denial",
    "opposite",
    "quantity",
    "code",
    "sibling",
    "figure",
    "name",
    "word",
    "subject",
    "attribute",
    "change",
    "frame",
)
PLACING = frozenset({"in", "at", "on"})
_FIGURE = re.compile(r"([\d.]+(?::[1-5]\d|:0[1-9])?)(?::00)?(.*)")
_UNDOING = frozenset({"un", "in", "im", "ir", "il", "dis", "non", "de"})
_ALTERNATIVES = ({"weekday", "frequency"}, {"weekday", "day"}, {"number", "code"})
_LOOSE_NUMBERS = frozenset({"number", "year", "ordinal"})


@dataclass(frozen=True, slots=True)
class Contrast:
    ground: str
    old: Term | None
    new: Term | None
    """The two terms that the ground rests on."""
    uncovered: frozenset[Term]
    """The terms of either claim that the other does not speak of."""
    aligned: tuple[Alignment, Alignment]
    shared: list[Term]
    rest_old: list[Term]
    rest_new: list[Term]
    """What each says alone, apart from the ground."""
    rivals: list[tuple[str, Term, Term]]
    """Other places where one term stands for another. They suggest two different matters."""


def is_covered(term: Term, own: Claim, other: Claim) -> bool:
    """Whether the other claim speaks of the same thing, of a kind of it or of what it is a kind of."""
    key = term.key
    if key in other.keys or key in other.kinds or root(term) in other.roots:
        return True
    # In "my language is French" and "my language is Dutch", "language" covers neither.
    if any(kind in other.keys and kind not in own.keys for kind in lexicon.kinds_of(key)):
        return True
    return term.attribute in other.attributes and (
        term.role == "verb" or term.attribute == lexicon.attribute_of(other.main.verb)
    )


def _opposed(old: Term, new: Term, keys: frozenset[str]) -> bool:
    short, long = sorted((old.key, new.key), key=len)
    undone = long.removesuffix(short) in _UNDOING or long == short + "less"
    if len(short) > 3 and undone and old.denied == new.denied:
        return True
    sides = lexicon.sides_of(new.key)
    for name, side in lexicon.sides_of(old.key).items():
        if name in sides and (sides[name] != side) and old.denied == new.denied:
            cues = lexicon.cues_of(name)
            if not cues or cues & keys:
                return True
    return False


def _may_be_equal(old: Term, new: Term) -> bool:
    """Whether one figure is the other without its unit: 1450 and $1450, at 3 and at 3pm."""
    if old.group == new.group == "weekday":
        return old.key.removeprefix("1 ") == new.key.removeprefix("1 ")
    first, second = (_FIGURE.match(term.word.typed.replace(",", "")) for term in (old, new))
    if first is None or second is None or first[1] != second[1]:
        return False
    return not (first[2] and second[2])


def _rivalry(old: Term, new: Term, keys: frozenset[str]) -> str:
    """How two terms could be alternatives to each other, if at all."""
    if old.group or new.group:
        groups = {old.group, new.group}
        if _may_be_equal(old, new):
            return ""
        if len(groups) == 1:
            return "quantity"
        loose = groups & _LOOSE_NUMBERS and not groups & {"", "month", "weekday", "day", "frequency"}
        return "figure" if loose or {old.group or old.kind, new.group or new.kind} in _ALTERNATIVES else ""
    if _opposed(old, new, keys):
        return "opposite"
    if old.kind == new.kind == "code":
        return "code"
    if lexicon.kinds_of(old.key) & lexicon.kinds_of(new.key):
        return "sibling"
    if old.role == new.role == "subject":
        return "subject"
    if "verb" in (old.role, new.role):
        return ""
    # Things known to be of different kinds, a language and a city, are no alternatives.
    if lexicon.kinds_of(old.key) and lexicon.kinds_of(new.key):
        return ""
    if old.kind != "word" and new.kind != "word":
        return "name"
    placed = {old.link, new.link} <= PLACING and all(term.article or term.owner for term in (old, new))
    return "word" if old.role == new.role and (old.link == new.link or placed) else ""


def _denial(old: Claim, new: Claim) -> tuple[Term, Term] | None:
    """A term that one claim denies and the other affirms."""
    for denier, other in ((new, old), (old, new)):
        # The object is what a denial is about, more than the verb is.
        for term in sorted(denier.content, key=lambda term: term.role == "verb"):
            if not term.denied:
                continue
            matches = [t for t in other.content if t.key == term.key or term.key in lexicon.kinds_of(t.key)]
            negated = other.main.negations and all(m.role == "subject" for m in matches)
            own = (t for t in denier.content if t.key == term.key and t.role != "subject")
            if matches and not negated and not any(m.denied for m in matches) and all(t.denied for t in own):
                return (matches[0], term) if denier is new else (term, matches[0])
    return None


def _rivals(
    old: Claim, new: Claim, only_old: list[Term], only_new: list[Term]
) -> list[tuple[str, Term, Term]]:
    """The terms that stand for each other, each used once, with the strongest ground first."""
    keys = old.keys | new.keys
    found = [(rivalry, a, b) for a in only_old for b in only_new if (rivalry := _rivalry(a, b, keys))]
    if denial := _denial(old, new):
        found.append(("denial", *denial))
    # Values before subjects: in "Ana is 7" and "Ben is 9" the ground is the age, and the names are rivals.
    found.sort(
        key=lambda row: (
            row[1].role == row[2].role == "subject",
            GROUNDS.index(row[0]),
            row[1].link != row[2].link,
        )
    )
    rivals: list[tuple[str, Term, Term]] = []
    used: list[Term] = []
    for row in found:
        if row[1] not in used and row[2] not in used:
            rivals.append(row)
            used += row[1:]
    return rivals


def _loose_ground(old: Claim, new: Claim, only_old: list[Term], only_new: list[Term]) -> str:
    """The ground, if any, where no term stands for another."""
    if _are_exchanged(old, new):
        return "denial"
    agreed = any(t.denied for t in old.content) and any(t.denied for t in new.content)
    if agreed or not ("ending" in new.moods or (only_old and (only_new or "mark" in new.moods))):
        return ""
    return "attribute" if old.attributes & new.attributes else "change" if "change" in new.moods else "frame"


def contrast(old: Claim, new: Claim) -> Contrast | None:
    """None when the claims give no ground for a conflict."""
    only_old = [term for term in old.content if not is_covered(term, old, new)]
    only_new = [term for term in new.content if not is_covered(term, new, old)]
    rivals = _rivals(old, new, only_old, only_new)
    ground, a, b = rivals[0] if rivals else (_loose_ground(old, new, only_old, only_new), None, None)
    if not ground:
        return None
    rest_old, rest_new = _beside(only_old, a, old), _beside(only_new, b, new)
    return Contrast(
        ground=ground,
        old=a,
        new=b,
        uncovered=frozenset(only_old + only_new),
        aligned=(align(old, only_old), align(new, only_new)),
        shared=[term for term in old.content if term not in only_old],
        rest_old=rest_old,
        rest_new=rest_new,
        rivals=[row for row in rivals[1:] if row[1] in rest_old and row[2] in rest_new],
    )


def answer_one_question(old: Claim, new: Claim, parting: Contrast) -> bool:
    """Whether what the claims say is connected, and not merely said of the same subject."""
    if old.attributes & new.attributes or any(t.attribute and t in parting.shared for t in old.subject):
        return True
    first, second = parting.old, parting.new
    if first is None or second is None:
        return any(term.role != "subject" for term in parting.shared) and bool(old.subject)
    if parting.ground == "denial":
        return first.role != "subject" or any(term.role != "subject" for term in parting.shared)
    if parting.ground == "word":
        return old.main.verb == new.main.verb or (bool(first.link) and first.link == second.link)
    return parting.ground != "subject" or old.main.verb == new.main.verb


def _are_exchanged(old: Claim, new: Claim) -> bool:
    """Whether one comparison has its two sides swapped in the other."""
    first, second = (
        {t.key for t in claim.terms if t.link == "than" and t.role != "owner"} for claim in (old, new)
    )
    return bool(first and second) and first.isdisjoint(second) and old.keys == new.keys


def _beside(alone: list[Term], ground: Term | None, claim: Claim) -> list[Term]:
    """The terms outside the ground's own value, which may be several: "4 July", "Telford Steel"."""
    if ground is None:
        return alone
    value = {ground}
    for step in (-1, 1) if ground.role != "subject" and ground in alone else ():
        term = claim.neighbour(ground, step)
        while (
            term in alone
            and term
            and term.group != "frequency"
            and (term.kind != "word" or ground.kind == "word")
        ):
            value.add(term)
            term = claim.neighbour(term, step)
    return [term for term in alone if term not in value]
