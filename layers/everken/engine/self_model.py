"""Recording how a domain went, and reading the reliability that follows."""

from everken.domain import limits
from everken.domain.errors import InvalidRequest
from everken.domain.outcome import Outcome
from everken.domain.self_model import Competence
from everken.domain.space import Space, digest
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
    with operation(engine, call, "self_model", "memories:read"):
        return _competences(engine, own_space(call, reading=True))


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
            draft.keep(before.after(success=success, failure_pattern=pattern, strategy=advice))
            return Outcome()

        submit(current, space, (domain, success, pattern, advice), [step])
        return _competences(engine, space)


def _competences(engine: Engine, space: Space) -> list[Competence]:
    """Weakest first."""
    with engine.spaces.open(space) as view:
        return list(
            fitting(sorted(view.competences.values(), key=lambda each: (each.reliability, each.domain)))
        )
