"""Words grouped into clauses of terms: the words that carry meaning, each with its preposition and owner."""

from dataclasses import dataclass

from everken.language.claims import lexicon
from everken.language.claims.quantities import Quantity, quantity_at
from everken.language.claims.words import Word

_PERSONS = {"me": "i", "my": "i", "us": "we", "our": "we", "your": "you", "him": "he", "his": "he"} | {
    "her": "she",
    "them": "they",
    "their": "they",
    "its": "it",
}
_SWITCHES = {"on": "enabled", "off": "disabled"}
_DATES = ("year", "month", "day", "weekday")
_AMOUNTS = ("number", "money", "duration", "grams", "metres", "litres", "bytes", "percent", "year")


@dataclass(slots=True, eq=False)
class Term:
    """Filled in while its clause is read, and never changed after."""

    key: str
    word: Word
    kind: str
    """word, name, code, quantity, person or aside; while reading also auxiliary, negator and joiner."""
    group: str = ""
    """What sort of quantity it is."""
    link: str = ""
    """The preposition that governs its phrase."""
    article: str = ""
    owner: str = ""
    """The key of whoever it belongs to: "i" in "my old car"."""
    opens: bool = False
    """Whether it is the first term of its phrase."""
    attribute: str = ""
    role: str = "value"
    """subject, verb or value."""
    denied: bool = False


def is_incidental(term: Term) -> bool:
    """Whether a term may only say when a change happened."""
    return term.group in _DATES or term.key in lexicon.word_sets("grammar")["when"]


def _kind(word: Word, first: bool) -> str:
    part = lexicon.parts().get(word.key, "")
    if part in ("auxiliary", "negator", "joiner"):
        return part
    if word.typed in ("IT", "ME") and not first:
        return "name"
    if part in ("person", "owner", "object"):
        return "person"
    if part in ("modal", "condition") or word.text in lexicon.asides():
        return "aside"
    if not word.text.replace("·", "").isalpha() or (len(word.text) == 1 and not first):
        return "code"
    return "name" if not first and not word.typed.islower() and word.typed != "I" else "word"


def _ends_clause(words: list[Word], at: int) -> bool:
    key = words[at].key
    if key == "and" and at + 1 < len(words):
        after = words[at + 1]
        joint_subject = at <= 2 and after.key == "i"
        return not joint_subject and lexicon.parts().get(after.key) in ("person", "auxiliary")
    return key == "," or lexicon.parts().get(key) == "break"


def _is_switch(words: list[Word], at: int) -> bool:
    """Whether "on" or "off" is a setting, as in "logging is on in staging" but not "I am off on Friday"."""
    after = words[at + 1].key if at + 1 < len(words) else ","
    return at > 1 and words[at - 1].key in ("be", "'s") and after in (",", "in", "for", "by", "now")


def _is_predicate(words: list[Word]) -> bool:
    """Whether a leading "User" is the person, as in "User likes tea" but not "User data is encrypted"."""
    return any(
        w.key in lexicon.parts() or (w.key in lexicon.verbs() | {"veri"} and w.text != w.key) for w in words
    )


def _stands_apart(word: Word, quantity: Quantity | None) -> bool:
    """When and how often are no part of the phrase before them: "to church every Sunday"."""
    if quantity:
        return quantity.group == "frequency" or word.text == "every"
    return word.text in lexicon.spelled("occasion")


def _is_meant(words: list[Word], at: int) -> bool:
    """Whether a word that is usually filler means something here: "still water", "is ok", "plays WoW"."""
    word, parts = words[at], lexicon.parts()
    if not at or word.text != word.typed.lower() or word.text in lexicon.spelled("initialism"):
        return False
    before, after = words[at - 1], words[at + 1].key if at + 1 < len(words) else ","
    if not word.typed.islower() and word.text not in ("really", "please", "still", "just"):
        return after == "," or before.key not in (",", ":")
    if word.text in ("ok", "okay"):
        return before.key in ("be", "not", "'s")
    if word.text == "myself":
        return not any(each.key in ("be", "have", "like") for each in words[:at])
    if word.text not in ("still", "just") or after in parts or after == ",":
        return False
    follows_verb = before.key in lexicon.verbs() and at > 1 and parts.get(words[at - 2].key) == "person"
    return follows_verb or parts.get(before.key) in ("article", "link", "owner")


def split_terms(words: list[Word]) -> list[list[Term]]:
    """The terms of each clause."""
    clauses: list[list[Term]] = [[]]
    link = article = owner = ""
    opens, at = True, 0
    while at < len(words):
        word, terms, length = words[at], clauses[-1], 1
        # The A of "plan A" is no article.
        if (
            at
            and word.typed == "A"
            and words[at - 1].key not in (",", ":")
            and not words[at - 1].typed.isupper()
        ):
            word = word._replace(key="A")
        part = lexicon.parts().get(word.key, "")
        after_amount = part == "article" and any(term.group in _AMOUNTS for term in terms[-4:])
        quantity = quantity_at(words, at, after_amount)
        if not opens and _stands_apart(word, quantity):
            link, article, owner = "", "", ""
        if quantity:
            length = quantity.length
            typed = word._replace(typed=" ".join(w.typed for w in words[at : at + length]))
            terms.append(Term(quantity.key, typed, "quantity", quantity.group, link, article, owner, opens))
            opens = False
        elif at == 0 and word.key == "user" and _is_predicate(words[1:2]):
            terms.append(Term("i", word, "person", opens=True))
        elif _ends_clause(words, at):
            clauses.append([])
            link, article, owner, opens = "", "", "", True
        elif word.key in _SWITCHES and _is_switch(words, at):
            terms.append(Term(lexicon.key_of(_SWITCHES[word.key]), word, "word", opens=True))
        elif word.key in ("in", "on") and at == len(words) - 1 - (words[-1].key == ","):
            terms.append(Term(word.key, word, "word", opens=True))
        elif word.key == "'s" and terms and terms[-1].word.text in ("i", "we"):
            # Only a rewrite gives "I's": "I report to" is "my boss is".
            terms[-1].role, owner = "owner", terms[-1].key
        elif part == "link":
            link, article, owner, opens = word.key, "", "", True
        elif part == "article":
            link, article, owner, opens = link if opens else "", word.key, "", True
        elif word.key in ("'s", ":", "="):
            owner = terms[-1].key if terms and word.key == "'s" else ""
            terms.append(Term("be", word, "auxiliary"))
            link, article, opens = link if word.key == "'s" else "", "", True
        elif word.key in ("who", "which") and not (at and word.typed.isupper()):
            opens = True
        elif part != "filler" or _is_meant(words, at):
            kind, part = _kind(word, at == 0), "" if part == "filler" else part
            key = _PERSONS.get(word.key, word.key) if kind == "person" else word.key
            term = Term(key, word, kind, "", link, article, owner, opens, lexicon.attribute_of(key))
            if word.text in ("i", "we") or kind == "aside":
                term.link = ""
            terms.append(term)
            opens = bool(part) or (opens and kind == "aside")
            if part == "owner":
                term.role, owner = "owner", key
            elif part and (part != "joiner" or link == "of"):
                link, article, owner = word.key if part == "relation" else "", "", ""
        at += length
    return [terms for terms in clauses if terms]
