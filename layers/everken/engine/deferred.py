"""The jobs that learn: a queued turn, the model's pass over a turn, and its verdict on close pairs."""

from dataclasses import replace
from functools import partial

from everken.domain import trust
from everken.domain.jobs import Job
from everken.domain.memory import Memory
from everken.domain.outcome import Outcome
from everken.domain.tenancy import Tenant, TenantSettings
from everken.engine.admission import Policy, Relative, relatives_of, settle, supersede
from everken.engine.core import Engine
from everken.engine.draft import Draft
from everken.engine.job_journal import carry_out
from everken.engine.learn import ask_model, queue_turn, read_turn, steps_for, taught, transcript_of
from everken.language.claims import announces_change, compare
from everken.ports.models import Verdict

_JUDGED_EACH = 5


def learn_later(engine: Engine, job: Job) -> None:
    assert job.turn is not None
    items = transcript_of(job.turn) + taught(job.turn, read_turn(job.turn)[0], "rules")
    steps = steps_for(engine, job.space, _settings(engine, job), items, engine.clock())
    if engine.reasoner:
        steps.append(partial(queue_turn, "extract", job.turn))
    carry_out(engine, job, steps)


def extract_later(engine: Engine, job: Job) -> None:
    turn, settings = job.turn, _settings(engine, job)
    assert turn is not None
    with engine.spaces.open(job.space) as view:
        is_erased = view.head.epoch != job.epoch
    if job.lessons is None and not is_erased:
        lessons = tuple(ask_model(engine, turn, settings))

        def answered(stored: Job) -> Job:
            return replace(stored, lessons=lessons) if stored.turn and stored.lessons is None else stored

        job = engine.store.jobs.update(job.tenant_id, job.id, answered) or job
        if job.status == "done":
            return
    items = taught(turn, job.lessons or (), "model")
    carry_out(engine, job, steps_for(engine, job.space, settings, items, engine.clock()))


def judge_later(engine: Engine, job: Job) -> None:
    policy = Policy.of(engine, _settings(engine, job))
    steps = [partial(_apply, id, _verdicts(engine, job, id, policy), policy) for id in job.record_ids]
    carry_out(engine, job, steps)


def _verdicts(engine: Engine, job: Job, memory_id: str, policy: Policy) -> dict[str, Verdict]:
    """The model's word on each close memory that the rules left undecided, by its id."""
    with engine.spaces.open(job.space) as view:
        record = view.stored(memory_id) if view.head.epoch == job.epoch else None
        if record is None or not record.memory.is_held:
            return {}
        relatives = relatives_of(Draft(view, engine.clock(), view.head), record, policy)
    others = [each.memory for each in relatives if _needs_judge(each, record.memory)][:_JUDGED_EACH]
    if not others or engine.reasoner is None:
        return {}
    verdicts = engine.reasoner.judge(record.memory.content, [other.content for other in others])
    return dict(zip((other.id for other in others), verdicts, strict=False))


def _needs_judge(relative: Relative, new: Memory) -> bool:
    """Not where a verdict would supersede a statement for one of its facts, and so lose the others."""
    old = relative.memory
    if relative.relation != "undecided" or old.position >= new.position:
        return False
    return not (announces_change(new.content) and compare(old.content, new.content, relative.cosine).partial)


def _apply(memory_id: str, verdicts: dict[str, Verdict], policy: Policy, draft: Draft) -> Outcome:
    """A restatement was already acknowledged under its own id, so it stays as history."""
    new = draft.memory(memory_id)
    if new is None or not new.is_live(draft.now):
        return Outcome()
    for id, verdict in verdicts.items():
        old = draft.memory(id)
        if verdict == "restates" and old and old.is_live(draft.now) and trust.may_fold(old, new):
            survivor = draft.put(trust.folded(old, new))
            return Outcome(merged=(survivor,)) + supersede(draft, new.id, id, "merged")
    rival_ids = [id for id, verdict in verdicts.items() if verdict == "conflicts"]
    return settle(draft, memory_id, rival_ids, policy)


def _settings(engine: Engine, job: Job) -> TenantSettings:
    tenant = engine.store.directory.get(Tenant, job.tenant_id)
    return tenant.settings if tenant else TenantSettings()
