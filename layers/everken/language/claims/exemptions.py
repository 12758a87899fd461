"""The firm rules for claims that cannot conflict, however alike they look."""

from itertools import pairwise

from everken.language.claims import lexicon
from everken.language.claims.contrast import Contrast, contrast, is_covered
from everken.language.claims.reading import Claim
from everken.language.claims.terms import Term


def _identifiers(claim: Claim) -> set[str]:
    """The numbers and codes that say which one is meant: locker 317, OPS-411."""
    return {t.key for t in claim.subject if t.kind == "code" or t.group in ("number", "year", "ordinal")}


def _owner(claim: Claim) -> str:
    return next((term.owner for term in claim.subject if term.owner), "")


def _is_stranger(claim: Claim, other: Claim) -> bool:
    """Whether a claim is about a person whom the other never mentions, and that one about someone else."""
    if not claim.about_somebody or is_covered(head := claim.subject[-1], claim, other):
        return False
    if any(term.kind == "person" and term.role == "value" for term in claim.terms):
        return False
    if lexicon.SOMEBODY not in lexicon.kinds_of(head.key):
        return other.main.person == "i" and not any(term.kind == "person" for term in claim.terms)
    # "My wife" alone says something of the speaker, who cannot then be single.
    if not other.value_classes.isdisjoint(lexicon.sides_of(head.key)):
        return False
    return bool(other.main.person or other.about_somebody or head.owner in other.subject_keys)


def _is_second_one(old: Claim, new: Claim) -> bool:
    """Whether the subject has gained a qualifier: "audit logs" after "logs"."""
    if not old.subject or not old.subject_keys < new.subject_keys or "change" in new.moods:
        return False
    head = new.subject[-1]
    grammar = lexicon.word_sets("grammar")
    added = new.subject_keys - old.keys - grammar["sole"] - grammar["slight"]
    named = not old.subject[0].article or bool(_owner(new))
    return bool(added) and named and head.key == old.subject[-1].key and not head.link


def _are_listed(old: Claim, new: Claim) -> bool:
    """Whether each names a thing, or describes a person, that the other does not, as a list's items do."""
    if "change" in new.moods or "sole" in old.moods or "sole" in new.moods:
        return False
    if old.items - new.keys and new.items - old.keys:
        return True
    described = all(c.about_somebody and c.main.verb == "be" and not c.attributes for c in (old, new))
    return (
        described and not is_covered(old.subject[-1], old, new) and not is_covered(new.subject[-1], new, old)
    )


def _speak_of_others(old: Claim, new: Claim) -> bool:
    """Whether the claims are plainly about two people or things."""
    if _are_listed(old, new):
        return True
    people = {old.main.person, new.main.person} - {"", "it", "they"}
    if len(people) == 2 and people != {"i", "we"}:
        return True
    owners = {_owner(old), _owner(new)}
    if len(owners) == 2 and "" not in owners and not owners <= {"i", "we", *(old.keys & new.keys)}:
        return True
    if _is_second_one(old, new) or _is_stranger(old, new) or _is_stranger(new, old):
        return True
    return bool(_identifiers(old) - new.keys and _identifiers(new) - old.keys)


def _is_label(term: Term, claim: Claim) -> bool:
    """Whether a number in the predicate names one of a series: "is note 14", "fixed bug 311"."""
    if term.opens or not (term.group in ("number", "year") or term.kind == "code"):
        return False
    before = claim.neighbour(term, -1)
    # "Is in year 4" places its subject, and a subject is in one place.
    if before is None or (claim.main.verb in ("be", "sit", "meet") and before.link):
        return False
    return before.kind == "word" and not before.attribute and not lexicon.kinds_of(before.key)


def _is_history(claim: Claim, rest: list[Term]) -> bool:
    """Whether a claim tells what was so at some time, and not what has come to be."""
    dated = any(t.group in ("year", "weekday") or t.word.text in lexicon.spelled("occasion") for t in rest)
    return dated and claim.main.past and "change" not in claim.moods


def _is_aim(claim: Claim) -> bool:
    """Whether a figure is a goal or a bound, which the actual figure does not contradict."""
    bounded = bool(claim.modals & {"must", "should"}) and not claim.keys.isdisjoint(("min", "max", "under"))
    return bounded or lexicon.key_of("goal") in claim.keys


def _set_scope(old: Claim, new: Claim, first: Term, second: Term) -> bool:
    """Whether two terms only say which case is meant: access or session tokens, for staff or guests."""
    if first.role == second.role == "subject":
        heads = old.neighbour(first, 1), new.neighbour(second, 1)
        return heads[0] is not None and heads[1] is not None and heads[0].key == heads[1].key
    stated = any(
        t.role == "value" and not t.link and t.key in new.keys and not t.attribute for t in old.content
    )
    return stated and old.main.verb == "be" and first.link == second.link in ("for", "in") and not first.group


def _has_own_party(claim: Claim, other: Claim) -> bool:
    """Whether its figure is for somebody whom the other does not name: "we charge Acme 90 an hour"."""
    return claim.main.verb != "be" and any(
        verb.role == "verb"
        and name.kind == "name"
        and not (name.link or name.article or name.key in other.keys or lexicon.kinds_of(name.key))
        for verb, name in pairwise(claim.content)
    )


def _is_sideline(term: Term, claim: Claim) -> bool:
    """Whether it is a role that people have beside their job: a volunteer firefighter."""
    before = claim.neighbour(term, -1)
    return before is not None and before.word.typed.lower() in lexicon.spelled("sideline")


def _add_up(old: Claim, new: Claim, parting: Contrast) -> bool:
    """Whether the two values can both hold: two things liked, two given up, two numbered items."""
    if new.moods & {"addition", "former"}:
        return True
    if all(claim.main.negations or claim.main.change == "ending" for claim in (old, new)):
        return True
    first, second = parting.old, parting.new
    if first is None or second is None:
        return False
    if _is_sideline(first, old) != _is_sideline(second, new) and parting.ground == "sibling":
        return True
    if "change" not in new.moods and _set_scope(old, new, first, second):
        return True
    if "change" not in new.moods and first.group and _has_own_party(old, new) and _has_own_party(new, old):
        return True
    if first.group and old.main.past != new.main.past:
        return _is_history(old, parting.rest_old) or _is_history(new, parting.rest_new)
    if first.group and _is_aim(old) != _is_aim(new):
        return not (new if _is_aim(old) else old).keys & {"min", "max"} and "change" not in new.moods
    if "sole" in old.moods | new.moods or any(
        t.word.text in lexicon.spelled("correction") for t in new.terms
    ):
        return False
    if _is_label(first, old) and _is_label(second, new):
        return "change" not in new.moods or old.main.change == new.main.change != ""
    collecting = old.main.verb in lexicon.word_sets("verbs")["collecting"] and old.main.verb in new.keys
    counted = parting.ground == "quantity" and first.opens
    qualifies = any(not t.opens and t.role == "value" and t.key in new.keys for t in old.content)
    return collecting and not (counted or qualifies)


def _is_attitude(claim: Claim) -> bool:
    return not claim.keys.isdisjoint(lexicon.word_sets("verbs")["attitude"])


def _denies_something_else(old: Claim, new: Claim, parting: Contrast) -> bool:
    """Whether a denial is narrower than the other claim, or about another thing, time or respect."""
    if parting.old is None or parting.new is None:
        return False
    denier, other = (old, new) if parting.old.denied else (new, old)
    rest, affirmed = (parting.rest_old, parting.rest_new)[:: 1 if denier is old else -1]
    # Having no dog is not disliking dogs, and what is passed over in a preference is not given up.
    factual = new if _is_attitude(old) else old
    having = factual.main.verb in ("have", "own", "be", "")
    if (
        _is_attitude(old) != _is_attitude(new)
        and having
        and not (denier.main.change or "change" in new.moods)
    ):
        return True
    if denier.main.verb == "prefer" and not _is_attitude(other):
        return True
    if other is old and old.main.past and not new.main.past and "change" not in old.moods:
        return True
    for _, a, b in parting.rivals:
        if a.denied != b.denied and a.link == b.link and a.role == "value" and len(denier.clauses) == 1:
            # A road bike and a mountain bike.
            sorts = (a, parting.old) in pairwise(old.content) and (b, parting.new) in pairwise(new.content)
            return sorts or (not denier.main.change and old.main.verb == new.main.verb and bool(a.link))
    idle = lexicon.word_sets("grammar")["idle"]
    narrowed = any(term.denied and term.role == "value" and term.key not in idle for term in rest)
    plain = "change" not in denier.moods and not denier.main.joiners
    return narrowed and plain and not affirmed and old.main.verb == new.main.verb


def grounds_for_conflict(old: Claim, new: Claim) -> Contrast | None:
    """Where the claims part, if that could be a conflict at all."""
    related = (
        old.keys & (new.keys | new.kinds)
        or old.kinds & (new.keys | new.kinds)
        or old.attributes & new.attributes
        or old.value_classes & new.value_classes
        or old.roots & new.roots
    )
    if not related or "hedge" in old.moods ^ new.moods or "former" in old.moods or _speak_of_others(old, new):
        return None
    parting = contrast(old, new)
    if parting is None:
        return None
    harmless = _denies_something_else if parting.ground == "denial" else _add_up
    return None if harmless(old, new, parting) else parting
