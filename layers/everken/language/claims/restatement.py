"""Whether a claim says nothing that another has not said: the same terms in the same roles."""

from itertools import takewhile

from everken.language.claims import lexicon
from everken.language.claims.literals import keeps_literals
from everken.language.claims.matching import same_term
from everken.language.claims.reading import Claim
from everken.language.claims.roles import same_roles
from everken.language.claims.senses import is_cued, same_sense
from everken.language.claims.terms import Term

# The old claim may have these alone, and either may have the others.
_STRONGER = frozenset({"very", "anymore", "new"})
# Verbs that say the same of a figure, though not of a thing.
_BEFORE_FIGURES = (
    {"have", "use"},
    {"have", "get"},
    {"make", "get"},
    {"take", "get"},
    {"be", "worth"},
    {"be", "weigh"},
)
_MARKS = frozenset({"now", "actually"})


def _is_imperative(claim: Claim) -> bool:
    return bool(claim.main.verb) and not (claim.subject or claim.main.person or claim.main.past)


def _is_arranged(claim: Claim) -> bool:
    """Whether it is set for one date, so that "we fly", "we are flying" and "we will fly" are alike."""
    # "Closes in August" may mean every year, unlike "is closing in August".
    groups = ("month", "day") if claim.main.progressive else ("day",)
    dates = (t for t in claim.content if t.group in groups or t.key.startswith("weekday "))
    dated = "tomorrow" in claim.keys or any(term.link in ("in", "on") for term in dates)
    return dated and not (claim.main.past or claim.main.negations or "habit" in claim.moods)


def _is_dressing(term: Term, claim: Claim, other: Claim) -> bool:
    """Whether a term that only one claim has adds nothing: "years old", "my car is" before "a Volvo"."""
    if term.key == "will" and term.kind == "aside":
        return _is_arranged(claim) and _is_arranged(other)
    if term.kind == "aside":
        return term.word.text in _MARKS or (term.key == "must" and _is_imperative(other))
    if term.role == "subject" and term.owner in ("i", "we") and term.key in other.kinds:
        return claim.main.verb == "be"
    if term.word.text == "one" and not term.opens and term is claim.content[-1]:
        return term.article in ("a", "an")
    if term.key not in lexicon.word_sets("grammar")["light"] or term.link == "per":
        return False
    before, after = claim.neighbour(term, -1), claim.neighbour(term, 1)
    # Of a person, a bare figure is an age.
    if after and after.group == "number" and other.main.verb == "be" and _is_personal(other):
        return False
    measure = any(t.group or t.kind == "code" for t in claim.content) and (
        after is None or after.kind != "word"
    )
    attribute = term.role == "subject" and after is None and len(claim.subject) > 1
    return (
        term.role == "verb"
        or term.key == "name"
        or attribute
        or (measure and not (before and before.article and not before.group and term.role == "value"))
    )


def _is_personal(claim: Claim) -> bool:
    return claim.main.person not in ("", "it", "we") or claim.about_somebody


def _holds(group: str, old: Claim, new: Claim, personal: bool) -> bool:
    cues = lexicon.cues_of(group)
    return not (personal and group.endswith("of things")) and (not cues or is_cued(cues, (old, new)))


def _is_doer(verbal: Claim, nominal: Claim, words: set[str]) -> bool:
    """Whether the words are a verb and the noun for who does it: "votes Green", "is a Green voter"."""
    verb = verbal.main.verb
    nouns = words - {verb}
    spellings = {verb.removesuffix("e") + ending for ending in ("er", "or", verb[-1:] + "er")}
    return len(words) == 2 and verb in words and nominal.main.verb == "be" and nouns <= spellings


def _is_usual_verb(old: Claim, new: Claim, words: set[str]) -> bool:
    """Whether the one real word is the verb that goes without saying with a noun of both: pay, with rent."""
    verbs = words - {"be", "do", "use"}
    if len(verbs) != 1 or not verbs <= {old.main.verb, new.main.verb}:
        return False
    nouns = lexicon.word_sets("usual").get(verbs.pop(), frozenset())
    return not nouns.isdisjoint((old.keys | old.kinds) & (new.keys | new.kinds))


def _is_spelled_out(claim: Claim, other: Claim, alone: set[str], other_alone: set[str]) -> bool:
    """Whether "use tabs to indent" stands for "indent with tabs", or "get 8 hours' sleep" for "sleep"."""
    if other_alone or other.main.verb not in claim.keys:
        return False
    if alone == {"use"}:
        return any(term.link == "with" for term in other.content)
    return alone == {"get"} and any(term.group == "duration" for term in claim.content)


def _is_thinner(old: Claim, new: Claim, only_old: set[str], only_new: set[str]) -> bool:
    """Whether "the course is online" follows "the course is taught online"."""
    dropped = only_old == {old.main.verb} and not only_new and new.main.verb == "be"
    standing = old.main.passive and not (old.main.past or old.main.change or old.main.negations)
    ruled = lexicon.sides_of(old.main.verb) or old.main.verb in ("expect", "want", "plan", "suppos")
    return dropped and standing and not ruled and not _is_personal(old)


def _wordings_agree(old: Claim, new: Claim, only_old: set[str], only_new: set[str]) -> bool:
    """Whether the words that each claim has alone, or else their verbs, say the same."""
    first, second = only_old or {old.main.verb or "be"}, only_new or {new.main.verb or "be"}
    words = first | second
    # Of a person, "lives in", "works in" and "is in" are three facts.
    personal = _is_personal(old) and _is_personal(new)
    groups = [group for name, group in lexicon.alike_groups(words) if _holds(name, old, new, personal)]
    if (first, second) == ({"have"}, {"own"}) and old.keys & lexicon.word_sets("grammar")["rented"]:
        return False
    if any("be" not in group for group in groups):
        return True
    if _is_thinner(old, new, only_old, only_new):
        return True
    if _is_spelled_out(old, new, only_old, only_new) or _is_spelled_out(new, old, only_new, only_old):
        return True
    if _is_doer(old, new, words) or _is_doer(new, old, words) or _is_usual_verb(old, new, words):
        return True
    if words == {"be", "use"} and all(
        t.link == "on" for c in (old, new) if c.main.verb == "be" for t in c.content
    ):
        return bool(old.kinds or "social·media" in old.keys) and "transport" not in old.kinds
    if words == {"quit", "stop"}:
        return old.content[-1].word.text.endswith("ing") and len(old.content) == 2
    if words <= {"take", "get", "go"} and "transport" in old.kinds:
        return True
    if old.subject_keys == new.subject_keys and words & {"be", "use", "run", "make"}:
        # With one subject and one plain object the verb is all that is said: has, uses or is a cache.
        objects = [[t for t in claim.content if t.role == "value"] for claim in (old, new)]
        if any(terms and terms[0].article and not any(t.group for t in terms) for terms in objects):
            return (
                "be" in words and all(terms and terms[0].link for terms in objects) and not _is_personal(old)
            )
    if words in _BEFORE_FIGURES:
        return any(term.group for term in old.content)
    if not personal and words & {"be", "have", "use"} and words <= lexicon.word_sets("verbs")["support"]:
        return "use" not in words or words.isdisjoint(("make", "store", "send", "cost", "get"))
    if words == {"like", "want"}:
        # To like fast cars is not to want them, but to like short answers is.
        return not old.keys.isdisjoint(lexicon.word_sets("grammar")["manner"])
    if words <= lexicon.word_sets("verbs")["attitude"] - {"fear", "favourit"}:
        # Of a style or an option ("short answers"), though not of a thing.
        return len(old.content) > 2 and not any(
            term.article in ("a", "an") or term.link == "to" for term in old.content
        )
    return bool(groups)


def _light_nouns(claim: Claim, others: set[str]) -> bool:
    """Whether it alone has a word that adds little, unless it stands against another: by name, by date."""
    light = lexicon.word_sets("grammar")["light"] - others
    nouns = (t for t in claim.content if t.key in light and t.role != "verb")
    return any(t.role == "value" or t.link or t.key not in ("old", "name") for t in nouns)


def _same_content(old: Claim, new: Claim) -> bool:
    keys_old, keys_new = ({term.key for term in claim.terms} for claim in (old, new))
    only_old, only_new = (
        {
            t.key
            for t in claim.terms
            if t.kind != "person" and t.key not in keys and not _is_dressing(t, claim, other)
        }
        for claim, other, keys in ((old, new, keys_new), (new, old, keys_old))
    )
    if _light_nouns(old, keys_new) and _light_nouns(new, keys_old):
        return False
    # "The new server" is another one than "the server".
    only_old -= {t.key for t in old.terms if t.word.text in _STRONGER and t.article != "the"}
    if only_old or only_new:
        return _wordings_agree(old, new, only_old, only_new)
    # "I am diabetic" is "I have diabetes", but "I am a nurse" is not "I have a nurse".
    typed_alike = [t.word.typed.lower() for t in old.content] == [t.word.typed.lower() for t in new.content]
    verbs = {old.main.verb, new.main.verb} - {""}
    return (
        not typed_alike
        or len(verbs) < 2
        or ("be" in verbs and bool(verbs & old.keys & new.keys & lexicon.word_sets("verbs")["role"]))
        or (verbs == {"be", "have"} and _wordings_agree(old, new, set(), set()))
    )


def _is_outline(old: Claim, new: Claim) -> bool:
    """Whether "has a daughter" follows "has a teenage daughter who rows": the same thing, less described."""
    if old.main.verb != new.main.verb or old.main.verb not in ("have", "own", "ride", "drive", "be"):
        return False
    if len(old.clauses) > 1 or old.main.negations or old.main.joiners or old.moods - {"many"}:
        return False
    start = next((at for at, term in enumerate(new.terms) if term.article in ("a", "an")), len(new.terms))
    outline, described = new.terms[start:], old.terms[start:]
    phrase = [*described[:1], *takewhile(lambda term: not term.opens, described[1:])]
    if not outline or not phrase or phrase[0].article not in ("a", "an"):
        return False
    kept = [*old.terms[:start], *phrase[-len(outline) :]]
    if [(term.key, term.link) for term in kept] != [(term.key, term.link) for term in new.terms]:
        return False
    real = (old.keys - new.keys).isdisjoint(lexicon.word_sets("grammar")["unreal"])
    return real and all(same_sense(a, b, old, new) for a, b in zip(kept, new.terms, strict=True))


def _same_people(old: Claim, new: Claim) -> bool:
    """Only "we" and "my" may go unsaid, and the "I" of a clipped note."""
    first, second = ([t for t in claim.terms if t.kind == "person" and t.key != "it"] for claim in (old, new))
    if first and second:
        return {term.key for term in first} == {term.key for term in second}
    bare = new if first else old
    # "The bill is paid" adds nothing to "I paid the bill", nor "it costs 40" to "I pay 40".
    agentless = bare.main.passive and (bare is new or new.main.perfect)
    if agentless or not bare.main.verb or {old.main.verb, new.main.verb} == {"pay", "cost"}:
        return all(t.key in ("i", "we") and t.role != "value" for t in (*first, *second))
    return all(
        t.key in ("i", "we")
        and (t.role == "owner" or (t.role == "subject" and (t.key == "we" or not bare.subject)))
        for t in (*first, *second)
    )


def _logic(claim: Claim) -> tuple[int, list[str]]:
    return sum(c.negations for c in claim.clauses), [j for c in claim.clauses for j in c.joiners]


def _same_time(old: Claim, new: Claim) -> bool:
    """What has been done is now so: "I have paid the bill", "the bill is paid"."""
    timed = any(t.group == "duration" or t.key == "since" for t in old.content)
    if old.main.perfect and new.main.perfect and len(old.clauses) == 1 and old.main.verb == new.main.verb:
        return old.main.past == new.main.past or timed
    if sum(c.past for c in old.clauses) == sum(c.past for c in new.clauses):
        # Who has lived here for years still does, and who lived here for years does not.
        return not timed or old.main.perfect == new.main.perfect
    done, state = (old.main, new.main) if old.main.past else (new.main, old.main)
    resulting = state.passive and not state.progressive and not done.passive and not done.progressive
    return len(old.clauses) == 1 and resulting and (done.perfect or done is old.main or done.person == "we")


def _is_first_part(old: Claim, new: Claim) -> bool:
    """Whether the old claim opens with the whole of the new one, and goes on with "and"."""
    rest = old.spelling.removeprefix(new.spelling)
    plain = not (_logic(old)[0] or old.modals or old.moods - {"many"} or "or" in _logic(old)[1])
    if not (plain and new.main.verb and rest.startswith((" and ", ", and "))):
        return False
    # A verb follows, so "and" joins two facts, unlike that of "the flag is red and white".
    following = old.terms[len(new.terms) :]
    told = len(old.clauses) > len(new.clauses) or any(t.key in lexicon.verbs() for t in following[:1])
    return told and not any(lexicon.parts().get(term.key) == "condition" for term in following)


def _has_it_done(claim: Claim, other: Claim) -> bool:
    """To have the car cleaned is not to clean it."""
    done = claim.main.verb == "have" and claim.content and claim.content[-1].key == other.main.verb
    return bool(done) and other.main.past and not other.main.passive


def _same_aspect(old: Claim, new: Claim) -> bool:
    """To be smoking is not to smoke, though to be living in Leeds is to live there."""
    if old.main.becoming != new.main.becoming or _has_it_done(old, new) or _has_it_done(new, old):
        return False
    if old.main.progressive == new.main.progressive or (_is_arranged(old) and _is_arranged(new)):
        return True
    doing, other = (old, new) if old.main.progressive else (new, old)
    # To be a nurse is not to be nursing.
    named = any(term.key == doing.main.verb and term.article in ("a", "an") for term in other.content)
    if old.main.verb != new.main.verb and not named:
        return True
    lasting = doing.main.verb in lexicon.word_sets("verbs")["lasting"]
    return lasting and not (old.main.passive and new.main.passive)


def _plainly_adds(old: Claim, new: Claim) -> bool:
    """Whether the new claim has a word that no rewording could account for. Most pairs end here."""
    added = new.keys - old.keys
    if len(added) > 3 or old.keys.isdisjoint(new.keys):
        return True
    return any(
        t.kind in ("name", "code") and not lexicon.alike_groups({t.key})
        for t in new.content
        if t.key in added
    )


def restates(old: Claim, new: Claim) -> bool:
    if _plainly_adds(old, new):
        return False
    if _is_first_part(old, new):
        return True
    if _logic(old) != _logic(new) or not _same_time(old, new):
        return False
    if _is_outline(old, new):
        return keeps_literals(new, old)
    if not (_same_content(old, new) and _same_people(old, new) and _same_aspect(old, new)):
        return False
    shared = {term.key for term in old.terms} & {term.key for term in new.terms}
    first, second = (
        [t for t in claim.terms if t.key in shared and t.kind != "person"] for claim in (old, new)
    )
    sorted_old, sorted_new = (sorted(terms, key=lambda term: term.key) for terms in (first, second))
    if [term.key for term in sorted_old] != [term.key for term in sorted_new]:
        return False
    if not all(same_term(a, b, old, new) for a, b in zip(sorted_old, sorted_new, strict=True)):
        return False
    # "Stopped to buy" is not "stopped buying".
    if old.main.verb in ("stop", "quit", "forget") and [t.link for t in first] != [t.link for t in second]:
        return False
    if len(old.clauses) > 1 and [t.denied for t in sorted_old] != [t.denied for t in sorted_new]:
        return False
    return same_roles(old, new, first, second) and keeps_literals(old, new) and keeps_literals(new, old)
