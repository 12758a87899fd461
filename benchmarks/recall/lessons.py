"""What the ranker is fitted on: the data sets' fitting parts, and variants that stand for other uses."""

import random
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path

from benchmarks.recall.datasets import (
    XQUAD_LANGUAGES,
    Question,
    Space,
    asked_elsewhere,
    beam,
    facts,
    few_facts,
    locomo,
    prefeval,
    xquad,
)
from everken.language.tokens import STOP_WORDS, words


@dataclass(frozen=True, slots=True)
class Lesson:
    name: str
    weight: float
    """Its share of the fit, however many questions it has."""
    spaces: Sequence[Space]
    caution: float = 1
    """How many times as much a question counts if it has evidence."""
    senses: bool = True
    """False stands for an embedder that tells nothing of single words."""


def ranking_lessons(data: Path) -> list[Lesson]:
    chats, transcripts, preferences, short, paragraphs = _fitting_parts(data)
    mixed = [_joined(space, other) for space, other in zip(short, cycle((chats[0], transcripts[0])))]
    return [
        Lesson("chats", 0.42, chats),
        Lesson("transcripts", 0.16, transcripts),
        Lesson("preferences", 0.06, preferences),
        Lesson("paragraphs", 0.14, paragraphs),
        Lesson("facts", 0.08, short),
        Lesson("chats without labels", 0.06, [_labelled(space, None, None) for space in chats]),
        Lesson(
            "facts in one session", 0.04, [_labelled(space, "user", "log") for space in short + preferences]
        ),
        Lesson("facts among messages", 0.03, mixed),
        Lesson("without senses", 0.06, chats + transcripts + short + preferences, senses=False),
        Lesson("lookups", 0.05, [_lookups(space) for space in chats + transcripts + short]),
    ]


def floor_lessons(data: Path) -> list[Lesson]:
    """Questions with and without evidence. To hide a memory is far worse than to show a useless one."""
    chats, transcripts, preferences, short, paragraphs = _fitting_parts(data)
    trivia = [question for space in paragraphs for question in space.questions]
    samples = [(space, part) for space in short for part in few_facts(space, (1, 1, 2, 3, 5, 8, 15) * 6)]
    few = [part for _, part in samples]
    small = short + preferences + few
    english = paragraphs[0].questions
    return [
        Lesson("chats", 8, chats),
        Lesson("transcripts", 2, transcripts),
        Lesson("preferences", 4, preferences),
        Lesson("paragraphs", 24, paragraphs),
        Lesson("facts", 6, short, caution=2.3),
        Lesson("a few facts", 6, few, caution=1.9),
        Lesson("forgotten facts", 1.3, [asked_elsewhere(*sample) for sample in samples]),
        Lesson("chats without labels", 2, [_labelled(space, None, None) for space in chats]),
        Lesson("chats asked without names", 3, [_nameless(space) for space in chats]),
        Lesson("facts in one session", 2, [_labelled(space, "user", "log") for space in small], caution=2),
        Lesson("without senses", 3, chats[:1] + small, caution=2, senses=False),
        Lesson("trivia in chats", 3, [_off_topic(space, english[at::5]) for at, space in enumerate(chats)]),
        Lesson(
            "trivia elsewhere",
            1,
            [_off_topic(space, trivia[::9]) for space in chats[:1] + transcripts[:1]],
        ),
        Lesson("trivia in facts", 1, [_off_topic(space, trivia[::9]) for space in short]),
        Lesson("trivia without labels", 0.5, [_off_topic(_labelled(chats[1], None, None), english[::3])]),
        Lesson("other articles", 0.1, [_without_evidence(paragraphs[0])]),
    ]


def _fitting_parts(data: Path) -> tuple[list[Space], ...]:
    paragraphs = [space for language in XQUAD_LANGUAGES for space in xquad(data, "fit", language)]
    return locomo(data, "fit"), beam(data, "fit"), prefeval(data, "fit"), facts("fit"), paragraphs


def _labelled(space: Space, speaker: str | None, session: str | None) -> Space:
    return replace(space, items=[replace(item, speaker=speaker, session=session) for item in space.items])


def _joined(space: Space, other: Space) -> Space:
    return replace(space, items=[*space.items, *other.items])


def _nameless(space: Space) -> Space:
    names = re.compile("|".join(re.escape(name) for name in {item.speaker for item in space.items} if name))
    return replace(space, questions=[replace(q, text=names.sub("someone", q.text)) for q in space.questions])


def _off_topic(space: Space, questions: Sequence[Question]) -> Space:
    return replace(space, questions=[Question(question.text, frozenset()) for question in questions])


def _without_evidence(space: Space) -> Space:
    cited = {place for question in space.questions for place in question.evidence}
    rest = [item for place, item in enumerate(space.items) if place not in cited]
    return _off_topic(replace(space, items=rest), space.questions[::4])


def _lookups(space: Space) -> Space:
    """Someone searches for a memory by its own text, or by a word or two that only it has."""
    choice = random.Random(space.name)
    holders = Counter(word for item in space.items for word in set(words(item.content)))
    questions = []
    for place in choice.sample(range(len(space.items)), min(40, len(space.items))):
        content = space.items[place].content
        unique = [
            word for word in dict.fromkeys(words(content)) if holders[word] == 1 and word not in STOP_WORDS
        ]
        if len(content) < 400 and choice.random() < 0.4:
            questions.append(Question(content, frozenset({place})))
        elif unique:
            chosen = choice.sample(unique, min(len(unique), choice.randint(1, 2)))
            questions.append(Question(" ".join(chosen), frozenset({place})))
    return replace(space, questions=questions)
