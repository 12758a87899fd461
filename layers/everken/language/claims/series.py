"""The words that say which of many like things a clause speaks of. Facts about two of them cannot clash."""

from collections.abc import Iterator
from itertools import pairwise

from everken.language.claims import lexicon
from everken.language.claims.clauses import Clause
from everken.language.claims.terms import Term

_OCCASIONS = frozenset({"before", "after", "when", "while", "whenever", "if"})


def _occasion(terms: tuple[Term, ...]) -> Iterator[Term]:
    """What a rule is for: "before deploying Atlas", "when Atlas fails"."""
    for at, (term, after) in enumerate(pairwise(terms)):
        if term.key in _OCCASIONS and at:
            if after.word.typed.endswith("ing") and not after.article:
                yield from (each for each in terms[at + 2 :] if not each.group and each.kind != "aside")
            elif term.kind == "aside" and after.kind == "name":
                yield after


def _is_dealt_with(name: Term, before: tuple[Term, ...], clause: Clause) -> bool:
    """Whether it is one of the people or things that somebody meets, owns or once did something with."""
    # The verb need not be the main one: "we decided that Ana owns Atlas".
    verbs = (term.key for term in before if term.role != "subject" and not term.link)
    if not clause.passive and any((verb, name.link) in lexicon.frames("dealing") for verb in verbs):
        return True
    if name.link != "with" or clause.person != "i" or len(before) < 3:
        return False
    # "Went sailing with Jo", but not "insured the car with Aviva".
    pastime = not (before[-1].article == "the" or before[-1].owner or before[-1].word.past)
    return pastime and any(term.word.past for term in before)


def _picks_out_subject(name: Term, clause: Clause) -> bool:
    """Whether it is the name in "the Atlas service" or "my friend Jo"."""
    described = any(t.role == "subject" and t.kind == "word" and (t.article or t.owner) for t in clause.terms)
    described = described or name.link != ""
    return described and clause.verb not in lexicon.word_sets("verbs")["holding"]


def items_named(clause: Clause) -> Iterator[Term]:
    yield from _occasion(clause.terms)
    if any(term.link == "than" and not term.group for term in clause.terms):
        yield from (term for term in clause.terms if term.link == "than" or term.role == "subject")
    for at, term in enumerate(clause.terms):
        if term.kind in ("name", "code") and (
            _picks_out_subject(term, clause)
            if term.role == "subject"
            else _is_dealt_with(term, clause.terms[:at], clause)
        ):
            yield term
