"""Learning from a turn: by the rules at once, and by a model afterwards if there is one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from everken.domain import limits
from everken.domain.errors import InvalidRequest, ModelFailure
from everken.domain.jobs import JobKind, Lesson, Turn
from everken.domain.memory import Source
from everken.domain.outcome import Outcome
from everken.domain.space import Space
from everken.domain.tenancy import TenantSettings
from everken.engine.admission import Policy, admit
from everken.engine.candidates import NewMemory, build, check_fields, index_all
from everken.engine.core import Call, Engine
from everken.engine.draft import Draft, Step
from everken.engine.operation import Operation, operation
from everken.engine.reach import own_space
from everken.engine.remember import Learned
from everken.engine.requests import is_replay, submit
from everken.engine.writing import NoJournal, write
from everken.language.secrets import redact
from everken.language.statements import Refusal, extract

MOST_STATEMENTS = 2_000
"""Of one turn. The rest are refused by name, so that the reply stays within its limit."""


def learn(engine: Engine, call: Call, turn: Turn, *, wait: bool = False, queue: bool = False) -> Learned:
    """`wait` runs the model in this call. `queue` leaves even the rules to a job."""
    with operation(engine, call, "turns", "memories:write") as current:
        if wait and queue:
            raise InvalidRequest("wait: cannot be combined with async")
        space, settings = own_space(call), call.caller.tenant.settings
        sent = accept_turn(current, turn)
        turn = with_defaults(sent, settings, current.now)
        if queue:
            steps: list[Step] = [partial(queue_turn, "learn", turn)]
            outcome = submit(
                current, space, (sent, "async"), steps, check=lambda _: current.require_capacity(space, 1)
            )
            return Learned(outcome, current.redactions, is_queued=True, is_replayed=current.is_replayed)

        lessons, refusals = read_turn(turn)
        transcript = transcript_of(turn)
        items = transcript + taught(turn, lessons, "rules")
        steps = steps_for(engine, space, settings, items, current.now)
        if engine.reasoner and not wait:
            steps.append(partial(queue_turn, "extract", turn))
        elif engine.reasoner and not is_replay(current, space):
            current.require_quota()
            current.require_capacity(space, len(items))
            try:
                derived = taught(turn, ask_model(engine, turn, settings), "model")
            except ModelFailure:
                # A retry folds into these statements, but would store the transcript twice.
                write(engine, space, steps[len(transcript) :], NoJournal())
                raise
            steps += steps_for(engine, space, settings, derived, current.now)
        outcome = submit(
            current, space, sent, steps, check=lambda _: current.require_capacity(space, len(items))
        )
        return Learned(outcome, current.redactions, refusals, is_replayed=current.is_replayed)


def read_turn(turn: Turn) -> tuple[list[Lesson], tuple[Refusal, ...]]:
    found = extract(turn.user_message, learn_from_questions=bool(turn.learn_from_questions))
    lessons = [Lesson(each.content, each.attribution, each.confidence) for each in found.statements]
    reason = f"One turn teaches at most {MOST_STATEMENTS:,} statements. Send the rest in another."
    excess = tuple(Refusal(lesson.content, "too_many", reason) for lesson in lessons[MOST_STATEMENTS:])
    return lessons[:MOST_STATEMENTS], found.refusals + excess


def ask_model(engine: Engine, turn: Turn, settings: TenantSettings) -> list[Lesson]:
    if engine.reasoner is None:
        raise ModelFailure("No model is configured: set EVERKEN_MODEL.")
    lessons, _ = read_turn(turn)
    answer = engine.reasoner.extract(turn, [lesson.content for lesson in lessons])
    return (
        [replace(each, content=redact(each.content).text) for each in answer]
        if settings.redact_secrets
        else answer
    )


def taught(turn: Turn, lessons: Sequence[Lesson], source: Source) -> list[NewMemory]:
    return [
        replace(
            _labelled(turn, each.content),
            source=source,
            attribution=each.attribution,
            confidence=each.confidence,
        )
        for each in lessons
    ]


def transcript_of(turn: Turn) -> list[NewMemory]:
    """A message too long for one memory becomes several, in order."""
    spoken = ((turn.speaker or "user", turn.user_message), ("assistant", turn.assistant_response))
    return [
        replace(_labelled(turn, part), type="episodic", speaker=speaker)
        for speaker, message in (spoken if turn.keep_transcript else ())
        for start in range(0, len(message), limits.CONTENT)
        if (part := message[start : start + limits.CONTENT]).strip()
    ]


def steps_for(
    engine: Engine, space: Space, settings: TenantSettings, items: Sequence[NewMemory], now: int
) -> list[Step]:
    policy = Policy.of(engine, settings, promotes=True)
    memories = [build(item, space.user_id, settings.timezone, now) for item in items]
    return [partial(admit, candidate=candidate, policy=policy) for candidate in index_all(engine, memories)]


def queue_turn(kind: JobKind, turn: Turn, draft: Draft) -> Outcome:
    job = draft.queue(kind, draft.earlier_ids + draft.outcome.learned_ids)
    draft.jobs[job.id] = replace(job, turn=turn)
    return Outcome(job_id=job.id)


def _labelled(turn: Turn, content: str) -> NewMemory:
    return NewMemory(
        content=content,
        observed_at=turn.observed_at,
        timezone=turn.timezone,
        session_id=turn.session_id,
        agent_id=turn.agent_id,
        speaker=turn.speaker,
        metadata=turn.metadata,
        domains=turn.domains or None,
        valid_until=turn.valid_until,
    )


def accept_turn(current: Operation, turn: Turn) -> Turn:
    limits.check_text("userMessage", turn.user_message, limits.MESSAGE, blank=True)
    limits.check_text("assistantResponse", turn.assistant_response, limits.MESSAGE, blank=True)
    check_fields(_labelled(turn, "labels alone"), "")
    return replace(
        turn,
        user_message=current.redacted(turn.user_message),
        assistant_response=current.redacted(turn.assistant_response),
        speaker=current.redacted_name(turn.speaker),
        metadata=current.redacted_metadata(turn.metadata),
        domains=current.redacted_labels(turn.domains),
    )


def with_defaults(turn: Turn, settings: TenantSettings, now: int) -> Turn:
    """Fixed now, so that "yesterday" means the same however late a job reads it."""
    asks = turn.learn_from_questions
    return replace(
        turn,
        observed_at=now if turn.observed_at is None else turn.observed_at,
        timezone=turn.timezone or settings.timezone,
        learn_from_questions=settings.learn_from_questions if asks is None else asks,
    )
