"""How reliable the agent has been in each domain, and what it learned there."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

PRIOR = 0.8
PRIOR_SAMPLES = 2
WINDOW = 10
WEAK_BELOW = 0.75
NOTES_KEPT = 20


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
