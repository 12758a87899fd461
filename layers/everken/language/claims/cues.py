"""The words and patterns of a pair of claims, by name, for the classifier to give each a weight."""

from collections.abc import Iterator

from everken.language.claims import lexicon
from everken.language.claims.contrast import Contrast, answer_one_question
from everken.language.claims.reading import Claim


def _word_cues(old: Claim, new: Claim, parting: Contrast) -> Iterator[str]:
    yield from (f"shared {term.key}" for term in parting.shared)
    for term in (*parting.rest_old, *parting.rest_new):
        yield f"alone {term.key}"
        yield f"alone by {term.link}"
        yield f"alone as {term.role} {term.group or term.kind} {bool(term.link)}"
        yield from (f"alone kind {kind}" for kind in lexicon.kinds_of(term.key))
    for value, claim in ((parting.old, old), (parting.new, new)):
        yield from (f"aside {aside.key}" for aside in claim.terms if aside.kind == "aside")
        if value:
            yield f"value {value.key}"
            yield f"value by {value.link} {parting.ground}"
            yield f"value as {value.group or value.kind}"
            yield f"value of {claim.main.verb} {value.link}"
            yield from (f"value kind {kind}" for kind in lexicon.kinds_of(value.key))
            yield from (f"value class {name.partition(' (')[0]}" for name in lexicon.sides_of(value.key))


def cues(old: Claim, new: Claim, parting: Contrast) -> set[str]:
    (first, second), change = parting.aligned, "change" in new.moods
    return {
        *_word_cues(old, new, parting),
        f"question {answer_one_question(old, new, parting)} {parting.ground} {change} {old.about_somebody}",
        f"old verb {old.main.verb}",
        f"new verb {new.main.verb}",
        f"verbs {' '.join(sorted((old.main.verb, new.main.verb)))}",
        *(f"shared attribute {name}" for name in old.attributes & new.attributes),
        *(f"alone attribute {name}" for name in old.attributes ^ new.attributes),
        f"old shape {first.shape}",
        f"new shape {second.shape} {change}",
        f"shapes {' '.join(sorted((first.shape, second.shape)))}",
        f"differences {parting.ground} {change} {min(first.differences, 3)} {min(second.differences, 3)}",
    }
