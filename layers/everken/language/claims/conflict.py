"""The firm rules for claims that plainly conflict. The fitted classifier judges the less plain."""

from everken.language.claims import lexicon
from everken.language.claims.contrast import Contrast, is_covered
from everken.language.claims.reading import Claim
from everken.language.claims.terms import Term, is_incidental

_SHARP = ("opposite", "quantity", "code", "sibling", "name")
_HAVING = frozenset({"have", "own", "buy", "adopt", "get"})


def _is_head(term: Term, claim: Claim) -> bool:
    """Having a motorcycle licence is not having a motorcycle."""
    after = claim.neighbour(term, 1)
    return after is None or after.kind != "word" or term.role == "verb"


def _is_plain_denial(denier: Claim, other: Claim, affirmed: Term) -> bool:
    """Whether all that one claim denies is something that the other says of the same subject."""
    if len(denier.clauses) > 1 or not all(is_covered(term, denier, other) for term in denier.content):
        return False
    if any(term.owner == term.key for term in denier.content) or not _is_head(affirmed, other):
        return False
    verbs = {denier.main.verb, other.main.verb}
    if denier.main.verb in _HAVING and affirmed.owner and affirmed.owner == denier.main.person:
        return not other.main.past
    acquired = len(verbs) > 1 and verbs <= _HAVING and not denier.main.past
    return (acquired or (len(verbs) == 1 and denier.main.past == other.main.past)) and _same_subject(
        denier, other
    )


def _same_subject(old: Claim, new: Claim) -> bool:
    return old.subject_keys == new.subject_keys


def _is_plain_ending(old: Claim, new: Claim, affirmed: Term) -> bool:
    """Whether the speaker has given up the very thing that they had, did or were in."""
    ended = new.main.change == "ending" or any(term.word.text == "anymore" for term in new.terms)
    if (
        not ended
        or old.main.past
        or old.main.person not in ("i", "we")
        or new.subject
        or len(new.clauses) > 1
    ):
        return False
    if old.main.verb in lexicon.word_sets("verbs")["attitude"] or not _is_head(affirmed, old):
        return False
    said = (term for term in new.content if term.role != "verb" and not is_incidental(term))
    particles = lexicon.spelled("particle")
    direct = affirmed.link in ("", "in", "on", "at")
    return direct and all(is_covered(term, new, old) or term.key in particles for term in said)


def _takes_one_value(claim: Claim, parting: Contrast, first: Term, second: Term) -> bool:
    """Whether a frame has room for only one of two values."""
    verb, sharp = claim.main.verb, parting.ground in _SHARP
    if (verb, first.link) in lexicon.frames("single"):
        # A name may have been typed in lower case.
        bare = not (first.article or second.article or first.owner or second.owner)
        return sharp or (
            bare and parting.ground == "word" and first.link in ("", "in", "at") and verb != "drive"
        )
    if verb == "be" and claim.subject:
        attributes = [term.attribute for term in claim.subject]
        if claim.about_somebody:
            return "choice" in attributes and parting.ground == "name"
        return "choice" in attributes or attributes[-1] == "name" or (sharp and bool(attributes[-1]))
    if verb == "have":
        return first.group == second.group == "number" and first.opens
    purpose = any(term.link in ("for", "as") for term in claim.content)
    return parting.ground in ("sibling", "opposite") and (
        verb == "prefer" or ("use" in claim.keys and purpose)
    )


def _is_new_value(old: Claim, new: Claim, parting: Contrast, first: Term) -> bool:
    """Whether one attribute, however it is worded, has been given another value of the same sort."""
    rest = (*parting.rest_old, *parting.rest_new)
    if parting.ground not in _SHARP or any(
        t.role != "verb" and not t.attribute and not is_incidental(t) for t in rest
    ):
        return False
    if new.main.change == "shift" and new.main.verb in lexicon.word_sets("verbs")["replacing"]:
        return parting.ground == "sibling" and old.main.verb in ("use", "be", "run", "drive", "live")
    if old.topics & new.topics & {"age", "boss", "weight", "height"}:
        stated = {old.main.verb, new.main.verb} <= {"be", "turn", "weigh"} and first.opens and not first.link
        return (
            stated
            and parting.new is not None
            and not parting.new.link
            and (not new.main.past or "change" in new.moods)
        )
    employed = first.link == "at" or (not first.link and parting.ground == "sibling")
    employed = employed and old.main.verb in ("work", "be") and new.main.verb != "hire"
    return "employer" in old.topics & new.topics and "change" in new.moods and employed


def is_plain_conflict(old: Claim, new: Claim, parting: Contrast) -> bool:
    """One frame with a denial in it, or with two present values for something that has one."""
    first, second = parting.old, parting.new
    if first is None or second is None or parting.rivals or "intent" in old.moods ^ new.moods:
        return False
    if parting.ground == "denial":
        if first.denied:
            return _is_plain_denial(old, new, second)
        return _is_plain_denial(new, old, first) or _is_plain_ending(old, new, first)
    if first.denied or second.denied or old.main.past:
        return False
    same_frame = not (parting.rest_old or parting.rest_new) and old.main.verb == new.main.verb
    if first.role == second.role == "subject":
        # Somebody else holds a post that has one holder.
        held = (
            old.main.verb in lexicon.word_sets("verbs")["holding"]
            and old.about_somebody
            and new.about_somebody
        )
        return same_frame and held and ("change" in new.moods or old.main.verb != "own")
    if not _same_subject(old, new) or "subject" in (first.role, second.role):
        return False
    if (
        same_frame
        and first.link == second.link
        and not new.main.past
        and _takes_one_value(old, parting, first, second)
    ):
        return True
    return _is_new_value(old, new, parting, first)
