"""The verdict on two statements, and the words to put it to the user."""

from dataclasses import dataclass
from typing import Literal

from everken.language.claims.classifier import chance_of_conflict
from everken.language.claims.conflict import is_plain_conflict
from everken.language.claims.contrast import Contrast, answer_one_question
from everken.language.claims.displacement import displaces
from everken.language.claims.exemptions import grounds_for_conflict
from everken.language.claims.reading import MAX_CHARACTERS, Claim, read_claim
from everken.language.claims.restatement import restates
from everken.language.claims.spelling import same_spelling, tidy

EVIDENT_CHANCE = 0.9
CERTAIN_CHANCE = 0.75
CONFLICT_CHANCE = 0.6
UNDECIDED_CHANCE = 0.2
# Statements this close may be a paraphrase that the word lists lack.
UNDECIDED_SIMILARITY = 0.8
_EXCLUSIVE = ("opposite", "quantity", "sibling")
_FILLERS = ("name", "code", "word", "sibling", "subject")
_QUOTED_CHARACTERS = 120


@dataclass(frozen=True, slots=True)
class Comparison:
    relation: Literal["restates", "conflicts", "compatible", "undecided"]
    """Undecided: the two are close and the rules cannot say, so both are kept."""
    partial: bool = False
    """The old statement says other things too, which superseding it would lose."""
    doubtful: bool = False
    """A conflict that is worth a question, but is no ground for dropping either statement."""
    listable: bool = False
    """A conflict that no firm rule sees, between two fillers of one frame, which may be items of a list."""


def _says_more(old: Claim, new: Claim, parting: Contrast) -> bool:
    """Whether the old statement has a clause, or an item of a list, that the new one does not touch."""
    untouched = [[t in parting.uncovered for t in old.content if t in c.terms] for c in old.clauses]
    if sum(map(bool, untouched)) > 1 and any(any(alone) for alone in untouched):
        return True
    listed = any("and" in clause.joiners for clause in old.clauses)
    return listed and not any(clause.joiners for clause in new.clauses) and any(map(any, untouched))


def compare(old: str, new: str, similarity: float) -> Comparison:
    """How a new statement stands to an old one. `similarity` is the cosine of their embeddings."""
    first, second = read_claim(old), read_claim(new)
    if first is None or second is None:
        return Comparison("restates" if same_spelling(old, new) else "compatible")
    if first.spelling == second.spelling or restates(first, second):
        return Comparison("restates")
    parting = grounds_for_conflict(first, second)
    if parting is None:
        reworded = similarity >= UNDECIDED_SIMILARITY and _particulars(first) == _particulars(second)
        return Comparison("undecided" if reworded else "compatible")
    plain = is_plain_conflict(first, second, parting)
    chance = 1 if plain else chance_of_conflict(first, second, parting, similarity)
    if chance < UNDECIDED_CHANCE:
        return Comparison("compatible")
    partial = _says_more(first, second, parting)
    if chance < CONFLICT_CHANCE:
        return Comparison("undecided", partial)
    certain = plain or (chance >= CERTAIN_CHANCE and _answers_all(first, second, parting, chance))
    replaces = certain and not partial and displaces(first, second, parting)
    listable = not plain and _fill_one_frame(first, second, parting)
    return Comparison("conflicts", partial, doubtful=not replaces, listable=listable)


def _answers_all(old: Claim, new: Claim, parting: Contrast, chance: float) -> bool:
    """Whether the new claim is on the old one's very matter, and the old has only its value to itself."""
    if not answer_one_question(old, new, parting):
        return False
    aligned = parting.aligned[0]
    if parting.old is None or parting.new is None:
        return aligned.differences <= 1
    # A dentist may well teach salsa.
    if parting.ground == "sibling" and (parting.old.role == "verb") != (parting.new.role == "verb"):
        return False
    if parting.ground == "denial" or (parting.ground in _EXCLUSIVE and chance >= EVIDENT_CHANCE):
        return True
    return all(term.attribute in new.attributes for term in aligned.alone if term in parting.rest_old)


def _fill_one_frame(old: Claim, new: Claim, parting: Contrast) -> bool:
    """Whether the same words stand around different names or things, and not around figures alone."""
    grounds = {parting.ground, *(rivalry for rivalry, _, _ in parting.rivals)}
    named = any(term.kind == "name" for term in parting.rest_new) or not grounds.isdisjoint(_FILLERS)
    return named and parting.ground != "denial" and old.main.verb == new.main.verb and bool(parting.shared)


def _particulars(claim: Claim) -> frozenset[str]:
    return claim.items | {term.key for term in claim.content if term.kind in ("quantity", "code")}


def announces_change(text: str) -> bool:
    """Whether a statement says that something is no longer as it was."""
    claim = read_claim(text[:MAX_CHARACTERS])
    return claim is not None and "change" in claim.moods


def _quoted(text: str) -> str:
    line = tidy(text[: 4 * _QUOTED_CHARACTERS]).rstrip(".")
    return f"“{line if len(line) <= _QUOTED_CHARACTERS else line[: _QUOTED_CHARACTERS - 1] + '…'}”"


def question(old: str, new: str) -> str:
    """One line that asks the user to settle a conflict."""
    return f"Earlier: {_quoted(old)}. Later: {_quoted(new)}. Has this changed, or are both true?"
