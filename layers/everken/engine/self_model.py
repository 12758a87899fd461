"""Recording how a domain went, and reading the reliability that follows."""

from collections.abc import Iterable

from everken.domain import limits
from everken.domain.errors import InvalidRequest
from everken.domain.outcome import Outcome
from everken.domain.self_model import Competence
from everken.domain.space import digest
from everken.engine.core import Call, Engine
from everken.engine.draft import Draft
from everken.engine.operation import operation
from everken.engine.paging import fitting
from everken.engine.reach import own_space
from everken.engine.requests import submit

MOST_DOMAINS = 1_000


def competence_id(domain: str) -> str:
    return digest("competence", domain.casefold())


def get_self_model(engine: Engine, call: Call) -> list[Competence]:
    with (
        operation(engine, call, "self_model", "memories:read"),
        engine.spaces.open(own_space(call, reading=True)) as view,
    ):
        return _weakest_first(view.competences.values())


def record_outcome(
    engine: Engine,
    call: Call,
    domain: str,
    *,
    success: bool,
    failure_pattern: str | None,
    strategy: str | None,
) -> list[Competence]:
    with operation(engine, call, "self_model", "memories:write") as current:
        space = own_space(call)
        limits.check_text("domain", domain, limits.LABEL)
        domain = current.redacted_label(domain)
        pattern, advice = current.note("failurePattern", failure_pattern), current.note("strategy", strategy)
        id = competence_id(domain)

        def step(draft: Draft) -> Outcome:
            known = draft.view.competences
            if id not in known and len(known) >= MOST_DOMAINS:
                raise InvalidRequest(f"domain: a space has the limit of {MOST_DOMAINS:,} domains")
            before = known.get(id, Competence(id, domain))
            after = before.after(success=success, failure_pattern=pattern, strategy=advice)
            draft.keep(after)
            return Outcome(self_model=tuple(each.standing for each in (known | {id: after}).values()))

        standings = submit(current, space, (domain, success, pattern, advice), [step]).self_model
        with engine.spaces.open(space) as view:
            held = view.competences
            return _weakest_first(held[each[0]].as_at(each) for each in standings if each[0] in held)


def _weakest_first(competences: Iterable[Competence]) -> list[Competence]:
    return list(fitting(sorted(competences, key=lambda each: (each.reliability, each.domain))))
