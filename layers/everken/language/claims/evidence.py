"""What speaks for and against a conflict, as numbers for the fitted classifier."""

from collections.abc import Iterable, Sequence
from itertools import takewhile

from everken.language.claims import lexicon
from everken.language.claims.contrast import GROUNDS, PLACING, Contrast, answer_one_question
from everken.language.claims.reading import Claim
from everken.language.claims.terms import Term, is_incidental

_TIMES = frozenset({"clock", "weekday", "month", "day", "year", "frequency"})


def _is_specific(term: Term) -> bool:
    """Whether a term picks out one thing among others like it."""
    return term.kind != "word" or bool(lexicon.kinds_of(term.key))


def _count(terms: Iterable[Term], role: str) -> int:
    return sum(term.role == role for term in terms)


def _is_speaker(claim: Claim) -> bool:
    return claim.main.person in ("i", "we") or (not claim.subject and not claim.main.person)


def _names_attribute(terms: Sequence[Term | None]) -> bool:
    return any(term is not None and bool(term.attribute) for term in terms)


def _is_weighty(term: Term) -> bool:
    """Whether a term says more than when, how or under what heading something holds."""
    grammar = lexicon.word_sets("grammar")
    light = term.key in grammar["light"] or term.key in grammar["slight"]
    return not (light or term.role == "verb" or term.attribute or is_incidental(term))


def _has_own_verb(claim: Claim, other: Claim, uncovered: frozenset[Term]) -> bool:
    """Whether its verb says something that the other claim does not."""
    verb = next((term for term in claim.content if term.role == "verb"), None)
    if verb is None or claim.main.change or verb.key in lexicon.word_sets("verbs")["support"]:
        return False
    return verb in uncovered and not lexicon.alike_groups({verb.key, other.main.verb})


def _change_evidence(new: Claim, uncovered: frozenset[Term]) -> dict[str, float]:
    """What a change is made to, as in "switched our power to EDF", and whether the old claim speaks of it."""
    changed = [t for t in new.content if t.role != "verb" and not t.link and not is_incidental(t)]
    target = [t for t in new.content if t.link in ("to", "into", "in", "for", "with") and t.role == "value"]
    ended = [t for t in new.content if t.denied and t.role != "verb" and not is_incidental(t)]
    known = [term not in uncovered for term in changed]
    return {
        "retargets": "shift" in new.moods and bool(target) and bool(known) and all(known),
        "changed_known": "change" in new.moods and sum(known) / max(1, len(known)),
        "ended_known": sum(term not in uncovered for term in ended) / max(1, len(ended)),
    }


def _common_run(first: Iterable[Term], second: Iterable[Term]) -> int:
    return sum(takewhile(bool, (a.key == b.key for a, b in zip(first, second, strict=False))))


def _side(
    claim: Claim, other: Claim, term: Term | None, rest: list[Term], uncovered: frozenset[Term]
) -> dict[str, float]:
    """One claim's own evidence."""
    before, after = (claim.neighbour(term, step) if term else None for step in (-1, 1))
    alone = [t for t in claim.subject if t in uncovered]
    denied = [t for t in claim.content if t.denied]
    return {
        "rest": len(rest),
        "rest_weighty": sum(map(_is_weighty, rest)),
        "own_verb": _has_own_verb(claim, other, uncovered),
        "subject_weighty": sum(map(_is_weighty, alone)),
        "head_covered": bool(claim.subject) and claim.phrase(claim.subject[0])[-1] not in alone,
        "ends": term is not None and claim.content[-1] in claim.phrase(term),
        "length": len(claim.content),
        "counts": any(t.group and not is_incidental(t) for t in rest),
        "rest_specific": sum(map(_is_specific, rest)),
        "rest_time": sum(t.group in _TIMES for t in rest),
        "rest_linked": sum(bool(t.link) for t in rest),
        "rest_verbs": _count(rest, "verb"),
        "rest_attribute": _names_attribute(rest),
        "covered": sum(t not in uncovered for t in claim.content) / max(1, len(claim.content)),
        "subject_alone": len(alone),
        "subject_covered": len(claim.subject) - len(alone),
        "subject_somebody": any(map(_is_specific, alone)),
        "denied_alone": sum(t in uncovered for t in denied),
        "denies": bool(denied),
        "speaker": _is_speaker(claim),
        "past": claim.main.past and not claim.main.change,
        "copula": claim.main.verb in ("be", ""),
        "many": "many" in claim.moods,
        "occasion": "occasion" in claim.moods,
        "sole": "sole" in claim.moods,
        "dated": claim.main.past and any(t.group == "year" or t.key in ("ago", "last") for t in rest),
        "has": claim.main.verb == "have",
        "passive": claim.main.passive,
        "definite": bool(claim.subject) and bool(claim.subject[0].article or claim.subject[0].owner),
        "somebody": claim.about_somebody,
        "in_main": term is not None and term in claim.main.terms,
        "habit": "habit" in claim.moods,
        "intent": "intent" in claim.moods,
        "progressive": claim.main.progressive,
        "by_kind": term is not None and term.key not in other.keys and term not in uncovered,
        "names_attribute": _names_attribute(claim.subject) or bool(lexicon.attribute_of(claim.main.verb)),
        "owned": any(t.owner not in ("", "i", "we") and t.owner not in other.keys for t in claim.subject),
        "clauses": len(claim.clauses),
        "indefinite": term is not None and term.article in ("a", "an"),
        "in_subject": term is not None and term.role == "subject",
        "is_verb": term is not None and term.role == "verb",
        "labels": before is not None and before not in uncovered and not before.attribute,
        "qualifies": after is not None and after not in uncovered,
        "qualifies_other": after is not None and after in uncovered,
    }


def _alignment_evidence(old: Claim, new: Claim, parting: Contrast) -> dict[str, float]:
    (first, second), uncovered = parting.aligned, parting.uncovered
    shapes = first.shape, second.shape
    stray = [t for t in (*first.alone, *second.alone) if t not in (parting.old, parting.new)]
    return {
        "one_question": answer_one_question(old, new, parting),
        "only_subject": bool(old.subject) and all(term.role == "subject" for term in parting.shared),
        "shared_as_other_role": sum(
            t.role == "verb" and t.key in other.keys and t.key != other.main.verb
            for claim, other in ((old, new), (new, old))
            for t in claim.content
        ),
        "old_keeps_value": first.shape.endswith("="),
        "counts_differ": parting.ground in ("quantity", "figure")
        and any(rivalry == "word" and not a.link for rivalry, a, _ in parting.rivals),
        "new_subject_narrower": bool(old.subject) and old.subject_keys < new.subject_keys,
        "old_differences": first.differences,
        "new_differences": second.differences,
        "differences_both": min(first.differences, second.differences),
        "differences_total": first.differences + second.differences,
        "opens_alike": sum(shape.startswith("=") for shape in shapes),
        "same_shape": first.shape == second.shape,
        "stray_words": sum(term.kind == "word" for term in stray),
        "stray_verbs": sum("v" in shape for shape in shapes),
        "stray_subjects": sum("s" in shape for shape in shapes),
        # "Tickets are tracked in Jira", "we track tickets in Linear".
        "voice_turned": any(
            claim.subject and not other.subject and all(t not in uncovered for t in claim.subject)
            for claim, other in ((old, new), (new, old))
        ),
    }


def evidence(old: Claim, new: Claim, parting: Contrast, similarity: float) -> dict[str, float]:
    a, b = parting.old, parting.new
    rivals = [rivalry for rivalry, _, _ in parting.rivals]
    found: dict[str, float] = {
        "similarity": similarity,
        **_change_evidence(new, parting.uncovered),
        "same_opening": _common_run(old.content, new.content),
        "same_close": _common_run(reversed(old.content), reversed(new.content)),
        "both_past": old.main.past and new.main.past,
        "same_unit": a is not None and b is not None and a.group == b.group not in ("", "number", "year"),
        **{f"ground_{ground}": ground == parting.ground for ground in GROUNDS},
        "shared": len(parting.shared),
        "shared_specific": sum(map(_is_specific, parting.shared)),
        "shared_nouns": len(parting.shared) - _count(parting.shared, "verb"),
        "shared_attribute": bool(old.attributes & new.attributes),
        "shared_names_attribute": _names_attribute(parting.shared),
        "attribute_verb": lexicon.attribute_of(old.main.verb) in new.attributes,
        "same_subject": old.subject_keys == new.subject_keys,
        "one_valued": a is not None and (old.main.verb, a.link) in lexicon.frames("single"),
        "value_kind": a is not None and b is not None and a.kind == b.kind != "word",
        "located": a is not None and b is not None and {a.link, b.link} <= PLACING and not a.group,
        "verbs_differ": _count(parting.rest_old, "verb") and _count(parting.rest_new, "verb"),
        "tense_differs": old.main.past != new.main.past and "change" not in new.moods,
        "duty_differs": old.modals != new.modals,
        "aim_differs": bool((old.keys ^ new.keys) & lexicon.word_sets("grammar")["aim"]),
        "same_length": len(old.content) == len(new.content),
        "same_attribute": bool(old.topics & new.topics),
        "shared_subject": not old.subject_keys.isdisjoint(new.subject_keys),
        "shared_exactly": len(old.keys & new.keys),
        "same_verb": old.main.verb == new.main.verb,
        "same_link": a is not None and b is not None and a.link == b.link,
        "linked": a is not None and bool(a.link),
        "time_ground": a is not None and a.group in _TIMES,
        "place_ground": a is not None and lexicon.PLACE in lexicon.kinds_of(a.key),
        "rivals": len(rivals),
        "rivals_sharp": sum(rivalry not in ("word", "subject") for rivalry in rivals),
        "rivals_subject": sum(x.role == y.role == "subject" for _, x, y in parting.rivals),
        "rivals_scope": sum(bool(x.link) and x.link == y.link for _, x, y in parting.rivals),
        "rest_both": min(len(parting.rest_old), len(parting.rest_new)),
        "rest_total": len(parting.rest_old) + len(parting.rest_new),
        "polarity_differs": bool(old.main.negations) != bool(new.main.negations),
        "speaker_differs": _is_speaker(old) != _is_speaker(new),
        "change": "change" in new.moods,
        "old_change": "change" in old.moods,
        **{mood: mood in new.moods for mood in ("mark", "shift", "ending")},
    }
    for name, side in (
        ("old", _side(old, new, a, parting.rest_old, parting.uncovered)),
        ("new", _side(new, old, b, parting.rest_new, parting.uncovered)),
    ):
        found |= {f"{name}_{feature}": value for feature, value in side.items()}
    found |= _alignment_evidence(old, new, parting)
    found["subjects_differ"] = min(found["old_subject_alone"], found["new_subject_alone"])
    found["own_verbs"] = found["old_own_verb"] + found["new_own_verb"]
    found["weighty_both"] = min(found["old_rest_weighty"], found["new_rest_weighty"])
    found["weighty_total"] = found["old_rest_weighty"] + found["new_rest_weighty"]
    return found
