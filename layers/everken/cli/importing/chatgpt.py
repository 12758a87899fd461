"""A conversation of ChatGPT's conversations.json, as a turn with `keepTranscript` would store it."""

from collections.abc import Iterator
from typing import Any

import msgspec

from everken.cli.importing.names import plain
from everken.cli.importing.rows import Fault, Record, Row
from everken.domain import limits

_SPOKEN = ("text", "multimodal_text")
_MEMORY_TOOL = "bio"


class _Author(msgspec.Struct):
    role: str


class _Content(msgspec.Struct):
    content_type: str = "text"
    parts: list[Any] | None = None


class _Message(msgspec.Struct):
    author: _Author
    content: _Content | None = None
    create_time: float | str | None = None
    recipient: str | None = None
    metadata: dict[str, Any] | None = None

    @property
    def text(self) -> str:
        """Without images, tools' work and what the user never saw. Speech is there as its transcription."""
        is_hidden = (self.metadata or {}).get("is_visually_hidden_from_conversation")
        if is_hidden or self.content is None or self.content.content_type not in _SPOKEN:
            return ""
        parts = (it.get("text") if isinstance(it, dict) else it for it in self.content.parts or ())
        return "\n".join(part for part in parts if isinstance(part, str)).strip()


class _Node(msgspec.Struct):
    message: _Message | None = None
    parent: str | None = None


class _Conversation(msgspec.Struct):
    mapping: dict[str, _Node]
    current_node: str | None = None
    title: str | None = None
    create_time: float | str | None = None
    conversation_id: str | None = None
    id: str | None = None


def read_conversation(line: int, value: dict[str, Any]) -> Iterator[Row]:
    try:
        conversation = msgspec.convert(value, _Conversation)
    except (msgspec.ValidationError, UnicodeEncodeError) as error:
        yield Fault(line, f"not a ChatGPT conversation: {error}")
        return
    time = conversation.create_time
    title = {"title": conversation.title} if (conversation.title or "").strip() else {}
    about = {"sessionId": conversation.conversation_id or conversation.id, "metadata": title}
    for message in _shown(conversation):
        time = message.create_time or time
        for values in _memories(message):
            yield Record(line, {**values, **about, "observedAt": time})


def _shown(conversation: _Conversation) -> list[_Message]:
    """The branch that the user ended on. An edited question or a regenerated answer leaves others."""
    nodes, messages = dict(conversation.mapping), []
    name = conversation.current_node
    if name not in nodes:
        parents = {node.parent for node in nodes.values()}
        name = next((it for it in reversed(nodes) if it not in parents), None)
    while name is not None and (node := nodes.pop(name, None)):
        messages += [node.message] if node.message else []
        name = node.parent
    return messages[::-1]


def _memories(message: _Message) -> Iterator[dict[str, Any]]:
    from everken.language.statements import extract

    text, role = message.text, plain(message.author.role)
    if text and message.recipient == _MEMORY_TOOL:
        yield {"content": text, "attribution": "inferred"}
    elif role in ("user", "assistant") and message.recipient in (None, "all"):
        for start in range(0, len(text), limits.CONTENT):
            yield {"content": text[start : start + limits.CONTENT], "type": "episodic", "speaker": role}
        if role == "user":
            for it in extract(text[: limits.MESSAGE], learn_from_questions=True).statements:
                yield {"content": it.content, "attribution": it.attribution, "confidence": it.confidence}
