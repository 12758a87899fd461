"""Models that the engine can call."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from everken.domain.jobs import Lesson, Turn

Vectors = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Reading:
    """A text's unit vector, with what each of its words means there, if the model tells."""

    vector: Vectors
    words: Sequence[str] = ()
    """In order, in lower case and without accents."""
    word_vectors: Vectors = field(default_factory=lambda: np.zeros((0, 0), np.float32))
    """One row a word, of any length."""


def vectors_of(readings: Sequence[Reading]) -> Vectors:
    return np.array([each.vector for each in readings], np.float32)


class Embedder(Protocol):
    """Turns text into unit vectors. Safe to call from several threads."""

    @property
    def name(self) -> str:
        """Identifies the vector space. Vectors made under two names are never compared."""

    def embed(self, texts: Sequence[str]) -> list[Reading]:
        """One for each text, which does not depend on the other texts. Raises `ModelFailure`."""


Verdict = Literal["restates", "conflicts", "compatible"]


class Reasoner(Protocol):
    """A chat model. Both methods raise `ModelFailure` rather than return a doubtful answer."""

    def extract(self, turn: Turn, known: Sequence[str]) -> list[Lesson]:
        """Durable facts in the user's message, beyond those `known`. Each is grounded in the turn."""

    def judge(self, statement: str, others: Sequence[str]) -> list[Verdict]:
        """How `statement` stands to each of the older `others`."""
