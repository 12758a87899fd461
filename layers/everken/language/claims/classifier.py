"""The fitted classifier that weighs a conflict: boosted trees and a linear model, with their scores added."""

import json
import math
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from everken.language.claims.contrast import Contrast
from everken.language.claims.cues import cues
from everken.language.claims.evidence import evidence
from everken.language.claims.reading import Claim

TREE_DEPTH = 5


class Classifier:
    """A node is [feature, threshold, next if at most, next if above].

    A leaf has its score for a threshold and leads to itself, so all the trees can descend in step.
    """

    def __init__(self, fitted: dict[str, Any]) -> None:
        self._bias: float = fitted["bias"]
        self._cues: dict[str, float] = fitted["cues"]
        self._names = list(fitted["evidence"])
        self._slopes = np.array(list(fitted["evidence"].values()))
        self._roots = np.array(fitted["roots"])
        self._features, self._thresholds, self._lower, self._upper = map(
            np.array, zip(*fitted["nodes"], strict=True)
        )

    def chance(self, found: dict[str, float], present: set[str]) -> float:
        numbers = np.fromiter(map(found.__getitem__, self._names), float, len(self._names))
        at = self._roots
        for _ in range(TREE_DEPTH):
            at = np.where(
                numbers[self._features[at]] <= self._thresholds[at], self._lower[at], self._upper[at]
            )
        score = self._bias + numbers @ self._slopes + self._thresholds[at].sum()
        score += math.fsum(self._cues.get(cue, 0) for cue in present)
        return 1 / (1 + math.exp(min(-score, 50)))


@cache
def _classifier() -> Classifier:
    return Classifier(json.loads(files(__package__).joinpath("data/classifier.json").read_text("utf-8")))


def chance_of_conflict(old: Claim, new: Claim, parting: Contrast, similarity: float) -> float:
    return _classifier().chance(evidence(old, new, parting, similarity), cues(old, new, parting))
