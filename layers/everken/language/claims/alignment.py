"""How many separate things a claim differs in, once grammar and the telling of a change are set aside.

One difference is one matter with two values. Two differences are usually two matters.
"""

from dataclasses import dataclass
from itertools import groupby

from everken.language.claims import lexicon
from everken.language.claims.reading import Claim
from everken.language.claims.terms import Term, is_incidental


@dataclass(frozen=True, slots=True)
class Alignment:
    shape: str
    """A letter for each stretch: = for what the other claim also says, else s, v or o for its role."""
    alone: list[Term]

    @property
    def differences(self) -> int:
        return len(self.shape.replace("=", ""))


def _is_scaffolding(term: Term, claim: Claim) -> bool:
    grammar = lexicon.word_sets("grammar")
    if term.role == "verb":
        changes = "change" in claim.moods and any(
            term.key in keys for keys in lexicon.word_sets("changes").values()
        )
        return changes or term.key in lexicon.word_sets("verbs")["support"] or term.key in grammar["light"]
    if term.kind == "word" and (term.key in grammar["light"] or term.key in grammar["slight"]):
        return True
    return term.key in lexicon.parts() or (
        bool(claim.main.change) and claim.main.past and is_incidental(term)
    )


def align(claim: Claim, uncovered: list[Term]) -> Alignment:
    """`uncovered` are its terms that the other claim does not speak of."""
    alone = [term for term in uncovered if not _is_scaffolding(term, claim)]
    marks = [
        {"subject": "s", "verb": "v"}.get(term.role, "o" + term.link) if term in alone else "="
        for term in claim.content
        if term in alone or term not in uncovered
    ]
    return Alignment("".join(mark[0] for mark, _ in groupby(marks)), alone)
