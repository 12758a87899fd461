"""A statement as a claim: who or what it is about, what it says of them, what it denies, and when."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from everken.language.claims import lexicon
from everken.language.claims.clauses import Clause, read_clauses
from everken.language.claims.rephrasing import turned_plain
from everken.language.claims.series import items_named
from everken.language.claims.spelling import canonical
from everken.language.claims.terms import Term
from everken.language.claims.words import is_english, rewrite_words, split_words

# Past these a text is a passage with many claims, which is only ever folded when equal.
MAX_CHARACTERS = 320
MAX_CLAUSES = 4
_ROOT = re.compile(r"([a-z]{4,}?)(?:er|or|ership|ship|ment|at|al|ant|anc|enc|ent|ur|ion|i|e)?")
_SPELLED_MOODS = ("mark", "addition", "hedge", "habit", "former", "occasion", "sole")


@dataclass(frozen=True, slots=True)
class Claim:
    spelling: str
    clauses: tuple[Clause, ...]
    terms: tuple[Term, ...]
    """Every word that carries meaning, in order."""
    content: tuple[Term, ...]
    """The terms without pronouns, modals, intensifiers and marks of change."""
    keys: frozenset[str]
    roots: frozenset[str]
    kinds: frozenset[str]
    attributes: frozenset[str]
    topics: frozenset[str]
    """The attributes that it is about, as against those that it only mentions."""
    value_classes: frozenset[str]
    subject: tuple[Term, ...]
    subject_keys: frozenset[str]
    about_somebody: bool
    """Whether the subject is a relative, a pet, or a lone word that may be a name."""
    items: frozenset[str]
    """The keys that say which of many like things is meant."""
    modals: frozenset[str]
    main: Clause
    moods: frozenset[str]
    """Among change, mark, shift, ending, intent, many and the spelled moods."""

    def neighbour(self, term: Term, step: int) -> Term | None:
        """The term before (-1) or after (1) another in its own phrase."""
        at = self.content.index(term) + step
        if not 0 <= at < len(self.content):
            return None
        other = self.content[at]
        return other if other.role == term.role and not (other if step > 0 else term).opens else None

    def phrase(self, term: Term) -> list[Term]:
        """The whole of a term's phrase."""
        found = [term]
        while before := self.neighbour(found[0], -1):
            found.insert(0, before)
        while after := self.neighbour(found[-1], 1):
            found.append(after)
        return found


def root(term: Term) -> str:
    """What "roof" and "roofer", or "owner" and "ownership", share. Empty for a word that has none."""
    return _root_of(term.key) if term.kind == "word" else ""


@lru_cache(maxsize=8192)
def _root_of(key: str) -> str:
    found = None if key.endswith("less") else _ROOT.fullmatch(key)
    return found[1][:7] if found else ""


def _moods(clauses: list[Clause], terms: tuple[Term, ...]) -> frozenset[str]:
    texts = {term.word.text for term in terms}
    moods = {mood for mood in _SPELLED_MOODS if texts & lexicon.spelled(mood)}
    moods |= {clause.change for clause in clauses if clause.change}
    intents = lexicon.word_sets("grammar")["intent"]
    if any(a.key in intents and b.link == "to" and b.key in lexicon.verbs() for a, b in pairwise(terms)):
        moods.add("intent")
    if any(term.key == "new" and (term.owner or term is terms[0]) for term in terms):
        moods.add("mark")
    if any(term.key == "back" and term.role == "value" and not term.link for term in terms):
        moods.add("mark")
    if "formerly" in texts:
        moods.add("ending")
    if moods & {"mark", "shift", "ending"}:
        moods.add("change")
    if any(clause.verb in lexicon.word_sets("verbs")["many"] for clause in clauses):
        moods.add("many")
    return frozenset(moods)


def _is_somebody(subject: tuple[Term, ...]) -> bool:
    if not subject:
        return False
    head = subject[-1]
    plain = head.article or head.owner or head.attribute or head.word.text.endswith(("s", "ing"))
    return lexicon.SOMEBODY in lexicon.kinds_of(head.key) or (len(subject) == 1 and not plain)


def _implied_attributes(main: Clause, content: tuple[Term, ...]) -> Iterator[str]:
    """Attributes that only the value names: "is 34" gives an age, "moved to Lima" a residence."""
    for term in content:
        if term.role != "value":
            continue
        for sort in (term.group, *sorted(lexicon.kinds_of(term.key))):
            yield lexicon.implied().get((main.verb or "be", sort), "")


@lru_cache(maxsize=2048)
def _read(text: str) -> Claim | None:
    words = split_words(text)
    if not is_english(words):
        return None
    clauses = read_clauses(rewrite_words(turned_plain(words)))
    if not 0 < len(clauses) <= MAX_CLAUSES:
        return None
    terms = tuple(term for clause in clauses for term in clause.terms)
    content = tuple(term for term in terms if term.kind not in ("person", "aside"))
    main = next((clause for clause in clauses if clause.verb), clauses[0])
    subject = tuple(term for term in main.terms if term.role == "subject" and term in content)
    implied = frozenset(filter(None, _implied_attributes(main, content)))
    return Claim(
        spelling=canonical(text),
        clauses=tuple(clauses),
        terms=terms,
        content=content,
        keys=frozenset(term.key for term in content),
        roots=frozenset(root(term) for term in content) - {""},
        kinds=frozenset(kind for term in content for kind in lexicon.kinds_of(term.key)),
        attributes=implied | {term.attribute for term in content if term.attribute},
        topics=implied | {t.attribute for t in content if t.attribute and t.role != "value"},
        value_classes=frozenset(name for term in content for name in lexicon.sides_of(term.key)),
        subject=subject,
        subject_keys=frozenset(term.key for term in subject),
        about_somebody=_is_somebody(subject) and bool(main.verb),
        items=frozenset(term.key for clause in clauses for term in items_named(clause) if term in content),
        modals=frozenset(term.key for term in terms if lexicon.parts().get(term.key) == "modal"),
        main=main,
        moods=_moods(clauses, terms),
    )


def read_claim(text: str) -> Claim | None:
    """The claim in a short English statement, or None for anything else."""
    return _read(text) if len(text) <= MAX_CHARACTERS else None
