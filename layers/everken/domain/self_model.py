"""How reliable the agent has been in each domain, and what it learned there."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from zlib import crc32

PRIOR = 0.8
PRIOR_SAMPLES = 2
WINDOW = 10
WEAK_BELOW = 0.75
NOTES_KEPT = 20

Standing = tuple[str, float, int, int | None, int | None]
"""A competence with no text: its id, reliability and samples, and marks of its last pattern and strategy."""


@dataclass(frozen=True, slots=True)
class Competence:
    id: str
    domain: str
    reliability: float = PRIOR
    samples: int = 0
    failure_patterns: tuple[str, ...] = ()
    strategies: tuple[str, ...] = ()

    @property
    def is_weak(self) -> bool:
        """One bad turn must not put a warning in every prompt."""
        return self.samples >= 2 and self.reliability < WEAK_BELOW

    @property
    def standing(self) -> Standing:
        return self.id, self.reliability, self.samples, _mark(self.failure_patterns), _mark(self.strategies)

    def as_at(self, standing: Standing) -> "Competence":
        """As it was then, less the notes that later ones have pushed out."""
        _, reliability, samples, last_pattern, last_strategy = standing
        patterns, strategies = (
            _up_to(self.failure_patterns, last_pattern),
            _up_to(self.strategies, last_strategy),
        )
        return Competence(self.id, self.domain, reliability, samples, patterns, strategies)

    def after(self, *, success: bool, failure_pattern: str | None, strategy: str | None) -> "Competence":
        samples = self.samples + 1
        target = 1.0 if success and not failure_pattern else 0.0
        step = (target - self.reliability) / (min(samples, WINDOW) + PRIOR_SAMPLES)
        return replace(
            self,
            reliability=self.reliability + step,
            samples=samples,
            failure_patterns=_noted(self.failure_patterns, failure_pattern),
            strategies=_noted(self.strategies, strategy),
        )


def weak_among(competences: Iterable[Competence]) -> list[Competence]:
    """Weakest first."""
    return sorted((each for each in competences if each.is_weak), key=lambda each: each.reliability)


def _noted(notes: tuple[str, ...], note: str | None) -> tuple[str, ...]:
    return notes if not note or note in notes else (*notes, note)[-NOTES_KEPT:]


def _mark(notes: tuple[str, ...]) -> int | None:
    return crc32(notes[-1].encode()) if notes else None


def _up_to(notes: tuple[str, ...], mark: int | None) -> tuple[str, ...]:
    while notes and _mark(notes) != mark:
        notes = notes[:-1]
    return notes
