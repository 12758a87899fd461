"""Whether a claim that conflicts with an older one also leaves nothing of it true, and so may replace it."""

from everken.language.claims import lexicon
from everken.language.claims.contrast import PLACING, Contrast, is_covered
from everken.language.claims.reading import Claim
from everken.language.claims.room import has_room_for_both
from everken.language.claims.terms import Term, is_incidental
from everken.language.labels.english import is_ordinary

_SCOPING = ("on", "in", "at", "for", "from", "to", "with", "after", "before", "during")


def _says_something(term: Term, claim: Claim) -> bool:
    """False for the verb, for slight words, and for when a change happened."""
    grammar = lexicon.word_sets("grammar")
    if term.role == "verb" or any(term.key in grammar[name] for name in ("slight", "sole", "particle")):
        return False
    dated = is_incidental(term) and (claim.main.past or term.link in ("from", "since", "of"))
    return not dated and term.key not in lexicon.parts() and term.key not in grammar["light"]


def _alone(claim: Claim, parting: Contrast) -> list[Term]:
    """What the main clause has to itself, apart from the value in dispute."""
    rest = (*parting.rest_old, *parting.rest_new)
    return [t for t in claim.main.terms if t in rest and _says_something(t, claim)]


def _is_another_subject(claim: Claim, other: Claim, parting: Contrast) -> bool:
    """The garage rent is not the rent, nor my dad's brother my dad."""
    if any(term.key in ("other", "old") and term.key not in other.keys for term in claim.subject):
        return True
    alone = [term for term in _alone(claim, parting) if term.role == "subject"]
    if any(term.key in other.subject_keys for term in claim.subject):
        return any(not term.attribute or term.key not in _valued(claim, other) for term in alone)
    return bool(alone) and other.main.person == "i" and not any(term.attribute for term in alone)


def _is_another_number(parting: Contrast) -> bool:
    """Whether the figure in dispute is the one that says which is meant: bug 77, not bug 78."""
    first = parting.old
    return first is not None and first.role == "subject" and first.group == "number" and not first.opens


def _valued(claim: Claim, other: Claim) -> set[str]:
    """The subject's last word, when it only names the attribute that the other claim gives a value."""
    head = claim.subject[-1]
    return (
        {head.key} if head.attribute in other.attributes or head.attribute in ("deadline", "size") else set()
    )


def _is_narrower_denial(old: Claim, new: Claim, parting: Contrast) -> bool:
    """Giving up red meat, or meat on Fridays, is not giving up meat."""
    if parting.old is None or parting.new is None or not parting.new.denied:
        return False
    if parting.new.owner not in ("", "i", "we", parting.old.owner):
        return True
    if parting.new.article in ("a", "an") and old.neighbour(parting.old, -1):
        return True
    # Running out of milk, or paying off the car, ends nothing that was said of it.
    if new.main.verb in ("be", "repay") and new.main.change and old.main.verb not in ("be", "owe"):
        return parting.old.attribute != "price" and "debt" not in old.kinds
    habitual = any(t.group == "weekday" and t.word.text.endswith("s") for t in parting.rest_new)
    # After "stop", a "for" gives a purpose. After "ditch" it gives the replacement.
    beyond = new.main.verb == "stop"
    narrowing = (t for t in _alone(new, parting) if t.role == "value" and (t.denied or beyond))
    return habitual or any(term.link or new.neighbour(term, 1) for term in narrowing)


def _are_alternatives(old: Claim, new: Claim, first: Term, second: Term, ground: str) -> bool:
    """Whether two values are of one sort: two times, two names or two places, but not one of each."""
    if ground in ("opposite", "sibling", "code"):
        return True
    if first.role == "subject" or second.role == "subject":
        return first.kind == second.kind
    if first.group or second.group:
        labels = [claim.neighbour(term, -1) for claim, term in ((old, first), (new, second))]
        labelled = labels[1] is not None and labels[1].kind == "word" and not is_covered(labels[1], new, old)
        if labelled and second.group == "number":
            return False
        groups = {first.group, second.group}
        return len(groups) == 1 or ("number" in groups and not groups & {"metres", "day", "ordinal"})
    links = {first.link, second.link}
    if len(links) > 1 and not (new.main.change or links <= PLACING):
        return False
    sorts = [(t.kind == "name" or lexicon.PLACE in lexicon.kinds_of(t.key)) for t in (first, second)]
    if sorts[0] != sorts[1]:
        # A name typed in lower case stands bare, and is no everyday word.
        plain = second if sorts[0] else first
        return not plain.article and not is_ordinary(plain.word.text) and not plain.word.past
    return sorts[0] or ground == "word"


def _has_new_scope(new: Claim, parting: Contrast) -> bool:
    """Whether the new value holds for a case that the old did not speak of: on Sundays, a year."""
    alone = [term for term in _alone(new, parting) if term.role == "value" and not term.denied]
    rivalled = {b for _, _, b in parting.rivals}
    if new.main.change:
        return any(term.group == "frequency" for term in alone if term in rivalled)
    return any(t.link in _SCOPING or t in rivalled or parting.ground == "quantity" for t in alone)


def displaces(old: Claim, new: Claim, parting: Contrast) -> bool:
    first, second = parting.old, parting.new
    if _is_another_subject(new, old, parting) or _is_another_subject(old, new, parting):
        return False
    if old.main.past and old.main.verb == new.main.verb and old.keys == new.keys:
        return old.main.negations != new.main.negations
    if _is_another_number(parting):
        return False
    if parting.ground == "denial":
        # A donor who has donated is still one.
        named = old.main.verb == "be" and new.main.verb in old.keys and old.keys == new.keys
        agreed = named and old.main.negations == new.main.negations
        return not agreed and not _is_narrower_denial(old, new, parting)
    if first is None or second is None:
        return new.main.change == "ending" or bool(new.main.negations)
    if parting.ground != "opposite" and has_room_for_both(old, new, first, second):
        return False
    if first.role == second.role == "subject":
        return not any(term.article in ("a", "an") or term.link == "with" for term in new.terms)
    alternatives = _are_alternatives(old, new, first, second, parting.ground)
    return alternatives and not _has_new_scope(new, parting)
