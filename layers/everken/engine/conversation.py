"""Learning from a list of messages in one call, which leaves a job that says what came of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from everken.domain import limits
from everken.domain.errors import InvalidRequest, NotFound
from everken.domain.jobs import Job, Turn
from everken.domain.memory import Memory
from everken.domain.outcome import Outcome
from everken.engine.candidates import NewMemory
from everken.engine.core import Call, Engine
from everken.engine.draft import Draft
from everken.engine.jobs import find_job
from everken.engine.learn import (
    MOST_STATEMENTS,
    accept_turn,
    read_turn,
    steps_for,
    taught,
    transcript_of,
    with_defaults,
)
from everken.engine.operation import Operation, operation
from everken.engine.reach import own_space, spaces_holding
from everken.engine.remember import Learned
from everken.engine.requests import submit

MOST_MESSAGES = 1_000


@dataclass(frozen=True, slots=True)
class Message:
    role: Literal["user", "assistant"]
    text: str
    speaker: str | None = None


def add_conversation(
    engine: Engine, call: Call, messages: Sequence[Message], labels: Turn, *, verbatim: bool = False
) -> Learned:
    """`labels` is a turn with no text. `verbatim` stores the messages as records, an outright write."""
    name, calls = ("remember", max(1, len(messages))) if verbatim else ("turns", 1)
    with operation(engine, call, name, "memories:write", calls=calls) as current:
        space, settings = own_space(call), call.caller.tenant.settings
        sent = (_accept(current, messages), accept_turn(current, labels))
        messages, labels = sent[0], with_defaults(sent[1], settings, current.now)
        items = _records(messages, labels) if verbatim else _statements(messages, labels)
        for_model = _as_one_turn(messages, labels) if engine.reasoner and not verbatim else None
        steps = steps_for(engine, space, settings, items, current.now)
        steps.append(partial(_leave_job, for_model))
        outcome = submit(
            current, space, sent, steps, check=lambda _: current.require_capacity(space, len(items))
        )
        return Learned(outcome, current.redactions, is_queued=for_model is not None)


def conversation_result(engine: Engine, call: Call, job_id: str) -> tuple[Job, list[Memory], list[Memory]]:
    """The job, and what it stored and folded into, less what has since been forgotten."""
    with operation(engine, call, "jobs", "memories:read"):
        job = find_job(engine, call, job_id)
        if job.kind not in ("learn", "extract"):
            raise NotFound("job", job_id)
        groups = [(job.result or {}).get(name, []) for name in ("stored", "merged")]
        found: dict[str, Memory] = {}
        ids = groups[0] + groups[1]
        # A finished job no longer knows its user.
        spaces = set(spaces_holding(engine, call, ids, reading=True).values()) if ids else set()
        for space in (each for each in spaces if each.key == job.space_key):
            with engine.spaces.open(space) as view:
                found = {each.id: each for each in map(view.memory, ids) if each and not each.forgotten_at}
        stored, merged = ([found[id] for id in group if id in found] for group in groups)
        return job, stored, merged


def _accept(current: Operation, messages: Sequence[Message]) -> list[Message]:
    limits.check_count("messages", len(messages), 0, MOST_MESSAGES)
    for role in ("user", "assistant"):
        if sum(len(each.text) for each in messages if each.role == role) > limits.MESSAGE:
            raise InvalidRequest(f"messages: the {role}'s pass the limit of {limits.MESSAGE:,} characters")
    for message in messages:
        limits.check_text("messages", message.text, limits.MESSAGE, blank=True)
        limits.check_text("messages.name", message.speaker or "", limits.LABEL, blank=True)
    return [_redacted(current, message) for message in messages]


def _redacted(current: Operation, message: Message) -> Message:
    """A blank name is no speaker, as every other way to write refuses one."""
    speaker = message.speaker if message.speaker and message.speaker.strip() else None
    return Message(message.role, current.redacted(message.text), current.redacted_name(speaker))


def _records(messages: Sequence[Message], labels: Turn) -> list[NewMemory]:
    labels = replace(labels, keep_transcript=True)
    turns = (replace(labels, user_message=each.text, speaker=each.speaker or each.role) for each in messages)
    return [record for turn in turns for record in transcript_of(turn)]


def _statements(messages: Sequence[Message], labels: Turn) -> list[NewMemory]:
    items: list[NewMemory] = []
    for message in messages:
        if message.role == "user":
            turn = replace(labels, user_message=message.text, speaker=message.speaker)
            lessons, refusals = read_turn(turn)
            items += taught(turn, lessons, "rules")
            if len(items) > MOST_STATEMENTS or any(each.code == "too_many" for each in refusals):
                raise InvalidRequest(f"messages: teach more than the limit of {MOST_STATEMENTS:,} statements")
    return items


def _as_one_turn(messages: Sequence[Message], labels: Turn) -> Turn | None:
    """So that a model is asked once. Where several people speak, each message says who."""
    speakers = {each.speaker for each in messages if each.role == "user" and each.text.strip()}
    if not speakers:
        return None
    is_group = len(speakers) > 1
    said = (
        f"{each.speaker}: {each.text}" if is_group and each.speaker else each.text
        for each in messages
        if each.role == "user"
    )
    return replace(
        labels,
        user_message="\n\n".join(said),
        assistant_response="\n\n".join(each.text for each in messages if each.role == "assistant"),
        speaker=None if is_group else speakers.pop(),
    )


def _leave_job(for_model: Turn | None, draft: Draft) -> Outcome:
    """The model's job, or else one that is already done."""
    outcome = draft.earlier_outcome + draft.outcome
    ids, new = tuple(dict.fromkeys(outcome.learned_ids)), {memory.id for memory in outcome.stored}
    result = {"stored": [id for id in ids if id in new], "merged": [id for id in ids if id not in new]}
    job = draft.queue("extract" if for_model else "learn", ids)
    draft.jobs[job.id] = (
        replace(job, turn=for_model, result=result) if for_model else job.finished(result, draft.now)
    )
    return Outcome(job_id=job.id)
