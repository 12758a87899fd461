"""Whether two terms of one stem mean the same: in name, number, definiteness and preposition."""

from itertools import takewhile

from everken.language.claims import lexicon
from everken.language.claims.reading import Claim
from everken.language.claims.senses import same_sense
from everken.language.claims.spelling import is_code
from everken.language.claims.terms import Term
from everken.language.labels.english import is_ordinary

_TIMES = frozenset({"clock", "weekday", "day", "month", "year", "frequency", "ordinal"})
_PLAIN = frozenset({"", "in", "on", "at", "of", "as", "per"})
_ALIKE = ({"on", "about"}, {"by", "through"}, {"to", "into", "onto"}, {"in", "as"})
_MODIFYING = _PLAIN - {""} | {"for", "to", "from", "with"}
_QUANTIFIERS = ("all", "always", "every", "only", "must", "usually", "often", "both")


def _same_spelling(old: Term, new: Term) -> bool:
    """A stem hides the difference between Robert and Roberts, late and lately, userId and userid."""
    first, second = old.word.typed, new.word.typed
    if old.word.text != first.lower() or new.word.text != second.lower() or first == second:
        return True
    if first.lower() == second.lower():
        return not (first[0].islower() and second[0].islower() and (is_code(first) or is_code(second)))
    # A name that opens a sentence is not marked as one, and Tony and Toni have one stem.
    if (
        first.istitle()
        and second.istitle()
        and not all(is_ordinary(each.lower()) for each in (first, second))
    ):
        return False
    # Fishing is not fish, though liking to fish is liking fishing.
    activity = first.endswith("ing") != second.endswith("ing") and "to" not in (old.link, new.link)
    if activity and old.role == new.role == "value" and old.link == new.link:
        return False
    # Animals are not animation, though to decide is to make a decision.
    alike = old.role == new.role != "verb" and not old.group
    if alike and not lexicon.are_inflections(old.word.text, new.word.text):
        return False
    adverb = old.role == new.role != "verb" and first.endswith("ly") != second.endswith("ly")
    return not adverb and not old.kind == new.kind == "name"


def _same_reference(old: Term, new: Term, copular: bool) -> bool:
    """A dog is not dogs, and a manager is not the manager."""
    if old.kind != "word" or "verb" in (old.role, new.role):
        return True
    first, second = old.word.text, new.word.text
    determined = bool(old.article or old.owner or new.article or new.owner)
    if (
        determined
        and old.role == new.role
        and old.link == new.link
        and "s" in (first.removeprefix(second), second.removeprefix(first))
    ):
        return False
    sorts = {
        "a" if t.article in ("a", "an") else "the" if t.article == "the" or t.owner else ""
        for t in (old, new)
    }
    claimed = old.article in ("a", "an") and bool(new.owner) and old.role == new.role
    return not (claimed or (copular and sorts == {"a", "the"}))


def _same_link(old: Term, new: Term, same_frame: bool) -> bool:
    links = {old.link, new.link}
    if len(links) == 1 or any(links <= alike for alike in _ALIKE):
        return True
    if old.group in _TIMES or old.key in lexicon.word_sets("grammar")["when"]:
        return links <= _PLAIN or (links <= {"at", "on", "for"} and old.group != "frequency")
    if old.role != new.role or not (old.opens and new.opens):
        # A phrase may turn into a modifier, an owner or a subject, and lose its preposition.
        return "" in links or links <= _PLAIN
    if not same_frame:
        return links <= _PLAIN | {"for"} or links <= {"", "to", "with"} or links == {"with", "at"}
    infinitive = links in ({"", "to"}, {"for", "to"}) and old.word.text.endswith(
        "ing"
    ) != new.word.text.endswith("ing")
    return (
        infinitive
        or (links == {"in", "at"} and old.kind == "name")
        or (links <= {"", "for", "at"} and bool(old.group))
    )


def _restricted(only: Term, claim: Claim) -> str:
    """What "only" narrows: the next term that is no verb, or else the last."""
    after = (t for t in claim.terms[claim.terms.index(only) + 1 :] if t.role != "verb")
    return next((term.key for term in after), claim.content[-1].key if claim.content else "")


def _is_compounded(modifier: Term, compound: Claim, linked: Term, loose: Claim) -> bool:
    """Whether "the gate code" or "the gate's code" stands for "the code for the gate"."""
    phrase = compound.phrase(modifier)
    heads = {t.key for t in phrase[phrase.index(modifier) + 1 :]}
    heads |= {t.key for t in compound.content if t.owner == phrase[-1].key}
    at = loose.content.index(loose.phrase(linked)[0])
    if not at or linked.link not in _MODIFYING or (loose.main.verb, linked.link) in lexicon.frames("giving"):
        return False
    # "The deadline for the essay" names an attribute of the other claim's subject.
    head = loose.content[at - 1]
    return head.key in heads or (bool(head.attribute) and modifier.role == linked.role == "subject")


def _gives_value(claim: Claim) -> bool:
    """Whether it fills in an attribute, as "the venue is (at) the Corn Exchange" does."""
    return claim.main.verb == "be" and bool(claim.subject) and bool(claim.subject[-1].attribute)


def _is_state(term: Term, claim: Claim, twin: Term, other: Claim) -> bool:
    """Whether "I am on a temporary contract" stands for "my contract is temporary"."""
    if not (claim.main.verb == other.main.verb == "be" and other.subject and claim.main.person):
        return False
    head = other.subject[-1]
    owned = head.owner == claim.main.person and claim.content[-1].key == head.key
    return owned and term.link in ("on", "in") and not twin.link


def _is_recipient(term: Term, claim: Claim, twin: Term) -> bool:
    """Whether "gave Mia the keys" stands for "gave the keys to Mia". Not so "sold Acme shares"."""
    gifts = claim.content[claim.content.index(term) + 1 :]
    named = term.kind == "name" and not term.link and any(it.article or it.owner for it in gifts[:1])
    return named and (claim.main.verb, twin.link) in lexicon.frames("giving")


def _same_place(old: Term, new: Term, first: Claim, second: Claim) -> bool:
    if _same_link(old, new, first.main.verb == second.main.verb):
        return True
    if old.kind == "aside" or new.kind == "aside":
        return False
    if _is_recipient(old, first, new) or _is_recipient(new, second, old):
        return True
    if _is_state(old, first, new, second) or _is_state(new, second, old, first):
        return True
    if {old.link, new.link} == {"", "by"} and "transport" in lexicon.kinds_of(old.key):
        return True
    if "member" in first.keys ^ second.keys and {old.link, new.link} <= {"of", "in", "on", "at"}:
        return True
    # "Use tabs for indentation" is "indent with tabs".
    if ("use" in first.keys) != ("use" in second.keys) and {old.link, new.link} <= {
        "",
        "with",
        "in",
        "for",
        "to",
    }:
        return "" in (old.link, new.link)
    if (
        {old.link, new.link} <= _PLAIN
        and "" in (old.link, new.link)
        and all(map(_gives_value, (first, second)))
    ):
        return True
    # "The flight from Lima" says more than "the Lima flight".
    directed = new.link == "from"
    return _is_compounded(new, second, old, first) or (
        not directed and _is_compounded(old, first, new, second)
    )


def _whose(term: Term, claim: Claim) -> set[str]:
    """Its owner, or the words of the "of" phrase that stands for one."""
    if term.owner or term not in claim.content:
        return {term.owner} - {""}
    after = claim.content[claim.content.index(term) + 1 :]
    return {t.key for t in takewhile(lambda t: t.link == "of" and t.kind == "name", after)}


def _same_owner(old: Term, new: Term, first: Claim, second: Claim) -> bool:
    """The car need not be my car, though the API that a team speaks of is its own."""
    if not (old.owner or new.owner):
        return True
    owners = _whose(old, first), _whose(new, second)
    if all(owners):
        return not owners[0].isdisjoint(owners[1])
    # After "my car", "the car" is that one and adds nothing.
    if old.article != "the" or old.owner or any(term.key == new.owner for term in first.terms):
        return True
    grammar = lexicon.word_sets("grammar")
    household = grammar["household"] & {old.key, *lexicon.kinds_of(old.key)}
    return old.key in grammar["presumed"] or not (new.owner == "i" or (new.owner == "we" and household))


def same_term(old: Term, new: Term, first: Claim, second: Claim) -> bool:
    if not _same_owner(old, new, first, second):
        return False
    if old.word.text in _QUANTIFIERS and old.denied != new.denied:
        return False
    if old.word.text == "only" and _restricted(old, first) != _restricted(new, second):
        return False
    same_frame = first.main.verb == second.main.verb
    if not _same_spelling(old, new) or not _same_place(old, new, first, second):
        return False
    if not same_sense(old, new, first, second):
        return False
    # What is liked is liked in general, and a noun that modifies another has no number of its own.
    general = not first.keys.isdisjoint(lexicon.word_sets("verbs")["attitude"])
    if old.kind == "aside" or general or first.neighbour(old, 1) or second.neighbour(new, 1):
        return True
    # "It is a private repo" and "there is a discount" only bring up what they speak of.
    stated = all(claim.main.person != "it" and claim.subject for claim in (first, second))
    stated = stated or first.main.person == second.main.person != ""
    return _same_reference(old, new, copular=stated and same_frame and first.main.verb == "be")
