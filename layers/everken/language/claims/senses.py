"""Whether two different words that were rewritten to one term were meant in one sense."""

from everken.language.claims import lexicon
from everken.language.claims.reading import Claim
from everken.language.claims.terms import Term

_DOER = ("er", "or", "mer", "ner", "ter")


def is_cued(cues: frozenset[str], claims: tuple[Claim, Claim], besides: str = "") -> bool:
    """Whether a term of either claim, other than those with the key `besides`, is one of the cues."""
    for term in (term for claim in claims for term in claim.terms):
        signs = {term.link}
        if term.key == besides:
            signs |= {"VERB"} if term.role == "verb" else set()
        else:
            signs |= {term.key, term.kind.upper(), lexicon.key_of(term.group), *lexicon.kinds_of(term.key)}
        if not cues.isdisjoint(signs):
            return True
    return False


def _is_doer(term: Term) -> bool:
    """Whether it was typed as the noun for who does it."""
    typed, text = term.word.typed.lower().removesuffix("s"), term.word.text.removesuffix("s")
    return typed != text and typed.removeprefix(text.removesuffix("e")) in _DOER


def _does(doer: Term, deed: Term, verbal: Claim) -> bool:
    """A gardener gardens, but is no garden, and a teacher is not taught."""
    if deed.role != "verb":
        employed = doer.article in ("a", "an") and not deed.article and "work" in verbal.keys
        return doer.role == "verb" or employed
    return not verbal.main.passive or any(term.link in ("by", "to") for term in verbal.terms)


def _less_be(typed: str) -> str:
    """A form of "be" that was rewritten with a word does not show which sense the word has."""
    first, _, rest = typed.partition(" ")
    return rest if rest and (first == "'s" or lexicon.key_of(first) == "be") else typed


def same_sense(old: Term, new: Term, first: Claim, second: Claim) -> bool:
    short, long = sorted((term.word.typed.lower() for term in (old, new)), key=len)
    if short == long or old.group:
        return True
    # To book is to make a booking, but a book is no booking, and pay is no payment.
    derived = long.removeprefix(short.removesuffix("s")).removesuffix("s") in ("ing", "ging", "ment")
    if derived and old.role == new.role != "verb" and "to" not in (old.link, new.link):
        return False
    if lexicon.are_inflections(short, long):
        return True
    for cues in (lexicon.senses().get(_less_be(text)) for text in (short, long)):
        if cues is not None and not is_cued(cues, (first, second), besides=old.key):
            return False
    if _is_doer(old) == _is_doer(new):
        return True
    return _does(old, new, second) if _is_doer(old) else _does(new, old, first)
