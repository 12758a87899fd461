"""Refit the classifier that weighs a conflict: `python -m benchmarks.truth.fit_pairs --data DIR`."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import MultiLabelBinarizer

from benchmarks.truth.folders import SETS, data_folder
from benchmarks.truth.pair_sets import Pair, persona_pairs, read_pairs, similarities
from everken.language.claims import announces_change
from everken.language.claims.classifier import TREE_DEPTH
from everken.language.claims.cues import cues
from everken.language.claims.evidence import evidence
from everken.language.claims.exemptions import grounds_for_conflict
from everken.language.claims.reading import read_claim

# Directions that hold whatever the sample says, so that the trees cannot learn its accidents.
FOR = """
    retargets changed_known ended_known head_covered opens_alike voice_turned one_question
    similarity shared shared_specific shared_attribute shared_names_attribute attribute_verb covered change
    mark shift ending subject_covered sole same_subject names_attribute same_attribute shared_subject
    shared_exactly
"""
AGAINST = """
    rest_weighty own_verb own_verbs subject_weighty weighty_both weighty_total
    differences differences_both differences_total stray_words stray_verbs stray_subjects only_subject
    rivals rivals_sharp rivals_subject rivals_scope rest rest_both rest_total rest_specific rest_time
    rest_linked subject_alone subject_somebody subjects_differ denied_alone many past occasion
    speaker_differs labels owned intent verbs_differ tense_differs duty_differs aim_differs dated
"""
# Mined pairs were picked for fooling an earlier fit, and so stand for fewer real ones.
MINED_WEIGHT = 0.5
PERSONAS = "personachat"


class Example(NamedTuple):
    source: str
    evidence: dict[str, float]
    cues: set[str]
    conflicts: bool


def variants(pair: Pair) -> list[Pair]:
    """A pair as it might also have been typed: in lower case, and reversed unless it tells of a change."""
    found = [pair, Pair(pair.label, pair.first.lower(), pair.second.lower())]
    if not announces_change(pair.first) and not announces_change(pair.second):
        found.append(Pair(pair.label, pair.second, pair.first))
    return found


def examples_of(source: str, pairs: Sequence[Pair], scores: Sequence[float]) -> Iterator[Example]:
    """Without the pairs that the rules settle before the classifier is asked."""
    for pair, similarity in zip(pairs, scores, strict=True):
        for label, first, second in variants(pair) if pair.label != "differing" else ():
            old, new = read_claim(first), read_claim(second)
            if old and new and (parting := grounds_for_conflict(old, new)):
                found = evidence(old, new, parting, similarity)
                yield Example(source, found, cues(old, new, parting), label == "conflict")


def _direction(feature: str) -> int:
    name = feature if feature == "old_change" else feature.removeprefix("old_").removeprefix("new_")
    return (name in FOR.split()) - (name in AGAINST.split())


def _halved(value: float) -> float:
    """The trees and the linear model each give half of the score."""
    return round(float(value) / 2, 3)


def _forest(trees: Sequence[Any]) -> dict[str, Any]:
    """All the trees' nodes in one list, as `Classifier` reads them."""
    roots: list[int] = []
    nodes: list[list[float]] = []
    for tree in trees:
        roots.append(len(nodes))
        for node in tree.nodes:
            branches = [roots[-1] + int(node[side]) for side in ("left", "right")]
            split = [int(node["feature_idx"]), round(float(node["num_threshold"]), 3), *branches]
            nodes.append([0, _halved(node["value"]), len(nodes), len(nodes)] if node["is_leaf"] else split)
    return {"roots": roots, "nodes": nodes}


def _vocabulary(examples: Sequence[Example]) -> list[str]:
    """The cues of more than one pair, from our own sets alone. A pair has up to three variants."""
    counts = Counter(cue for example in examples if example.source != PERSONAS for cue in example.cues)
    return sorted(cue for cue, count in counts.items() if count > 3)


def fit(examples: Sequence[Example]) -> dict[str, Any]:
    names, vocabulary = list(examples[0].evidence), _vocabulary(examples)
    numbers = np.array([list(example.evidence.values()) for example in examples], dtype=float)
    conflicts = [example.conflicts for example in examples]
    weights = [MINED_WEIGHT if "mined" in example.source else 1 for example in examples]
    trees = HistGradientBoostingClassifier(
        max_iter=200,
        max_depth=TREE_DEPTH,
        learning_rate=0.1,
        min_samples_leaf=10,
        l2_regularization=10,
        max_features=0.15,
        monotonic_cst=[_direction(name) for name in names],
        early_stopping=False,
        random_state=0,
    ).fit(numbers, conflicts, sample_weight=weights)
    mean, scale = numbers.mean(axis=0), 0.4 / (numbers.std(axis=0) + 0.2)
    known = set(vocabulary)
    present = MultiLabelBinarizer(classes=vocabulary, sparse_output=True).fit_transform(
        [example.cues & known for example in examples]
    )
    columns = sparse.hstack([(numbers - mean) * scale, present], format="csr")
    linear = LogisticRegression(C=0.2, max_iter=500).fit(columns, conflicts, sample_weight=weights)
    slopes, cue_weights = linear.coef_[0][: len(names)] * scale, linear.coef_[0][len(names) :]
    return {
        "note": "Fitted on the model-labelled pairs_fit and pairs_cases sets and half of PersonaChat."
        " Refit: python -m benchmarks.truth.fit_pairs --data DIR",
        "bias": _halved(trees._baseline_prediction.item() + linear.intercept_[0] - slopes @ mean),
        "evidence": dict(zip(names, map(_halved, slopes), strict=True)),
        "cues": {cue: _halved(w) for cue, w in zip(vocabulary, cue_weights, strict=True) if abs(w) > 0.02},
        **_forest([tree for (tree,) in trees._predictors]),
    }


def fitting_sets(data: Path) -> dict[str, list[Pair]]:
    paths = [*sorted(SETS.glob("pairs_fit*.tsv")), SETS / "pairs_cases.tsv"]
    return {path.stem: read_pairs(path.name) for path in paths} | {PERSONAS: persona_pairs(data)[0]}


def main(data: Path) -> None:
    sets = fitting_sets(data).items()
    model = fit([each for name, pairs in sets for each in examples_of(name, pairs, similarities(pairs))])
    path = Path(str(files("everken.language.claims"))) / "data" / "classifier.json"
    path.write_text(json.dumps(model, separators=(",", ":")) + "\n", "utf-8")


if __name__ == "__main__":
    main(data_folder(__doc__))
