"""Whether a new value could stand beside the old one. Unless something rules that out, it could."""

from everken.language.claims import lexicon
from everken.language.claims.reading import Claim
from everken.language.claims.terms import Term


def _adds_up(old: Claim, new: Claim, first: Term) -> bool:
    """Two things owned, two allergies, or two relations to one person: Max is my brother and my partner."""
    if first.group or old.main.verb != new.main.verb:
        return False
    if old.main.verb == "own":
        return first.role == "value"
    related = first.role == "subject" and first.owner and not old.keys.isdisjoint(new.keys - new.subject_keys)
    return bool(related and old.main.verb == "be") or lexicon.key_of("allergy") in old.keys


def _says_it_replaces(new: Claim) -> bool:
    """Words such as "actually" and "switched to" do. "Now" and "started" may as well bring a second value."""
    worded = any(
        term.word.text in lexicon.spelled("correction")
        or term.word.typed.lower() in lexicon.spelled("ruling")
        for term in new.terms
    )
    shifted = bool(new.main.change) and new.main.verb not in lexicon.word_sets("verbs")["adding"]
    return worded or shifted or "sole" in new.moods


def _is_offered(old: Claim, new: Claim) -> bool:
    return not (old.keys | new.keys).isdisjoint(lexicon.word_sets("verbs")["offering"])


def _is_single_for_people(old: Claim, new: Claim, first: Term) -> bool:
    """One has many roles, memberships and pastimes, but one place for one's notes, and one way to reply."""
    if old.main.verb in lexicon.word_sets("verbs")["engaging"] or first.link == "against":
        return False
    is_order = not (old.subject or old.main.person)
    purposes = (t for t in old.content if t.role == "value" and not t.group and t not in old.phrase(first))
    return is_order or bool(old.topics & new.topics) or any(term.key in new.keys for term in purposes)


def _is_single(old: Claim, new: Claim, first: Term, second: Term) -> bool:
    """Whether the matter is known to have one value at a time."""
    if first.group:
        # Who swims on Mondays may swim on Fridays too.
        weekly = first.key.startswith("1 weekday")
        personal = old.main.person == "i" or old.about_somebody
        pastime = personal and len(old.content) - len(old.subject) <= 3
        return not (weekly and (pastime or _is_offered(old, new)))
    if first.role == "subject":
        return old.main.verb != "be" or (bool(first.attribute) and first.attribute == second.attribute)
    if {(old.main.verb, first.link), (new.main.verb, second.link)} <= lexicon.frames("single"):
        # A program is written in one language, but its author writes in several.
        return not (old.main.verb == "write" and old.main.person)
    if old.main.verb == "be" and old.subject and old.subject[-1].attribute and not first.link:
        return not (old.about_somebody and first.article in ("a", "an"))
    if old.subject and not old.about_somebody:
        return not _is_offered(old, new)
    return _is_single_for_people(old, new, first)


def has_room_for_both(old: Claim, new: Claim, first: Term, second: Term) -> bool:
    if any(term.word.text in ("instead", "only") for term in new.terms):
        return False
    # A second job leaves the first.
    if " a second " in new.spelling and not first.group:
        return True
    # "My boss is actually Scottish" names no other boss.
    languages = [lexicon.key_of("language") in lexicon.kinds_of(term.key) for term in (first, second)]
    if _adds_up(old, new, first) or languages[0] != languages[1]:
        return True
    return not (_says_it_replaces(new) or _is_single(old, new, first, second))
