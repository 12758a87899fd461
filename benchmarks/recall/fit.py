"""Fits the ranker's weights and its floor, through the product's own signals, and writes weights.json."""

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.recall.cache import DEFAULT_PATH, CachedEmbedder
from benchmarks.recall.datasets import Item, Space
from benchmarks.recall.lessons import Lesson, floor_lessons, ranking_lessons
from benchmarks.recall.network import Lists, Settings, fit_network
from everken.domain.memory import Memory
from everken.language.dates import event_time
from everken.ports.models import Embedder
from everken.search.entry import encode
from everken.search.floor import Floor, bearing_signs, closeness, plainly_bears
from everken.search.index import SearchIndex
from everken.search.mix import WEIGHTS, Network, input_names, inputs_of
from everken.search.query import read_query
from everken.search.scan import Floats, scan
from everken.search.shortlist import SHORTLIST, shortlists
from everken.search.signals import measure

NOW = 1_798_761_600_000
"""Fixed, so that a fit can be repeated."""
_DIRECTION_FREEDOM = 0.33
"""Scales the floor's vector input down, which holds its many weights back."""
NOTE = (
    "Written by `python -m benchmarks.recall.fit --data DIR` from the fitting parts of LoCoMo, BEAM, "
    "PrefEval, XQuAD and benchmarks/recall/facts. "
    "Each input has its direct weight, then one for each hidden unit."
)


@dataclass(frozen=True, slots=True)
class Example:
    """One question as the ranker sees it."""

    names: tuple[str, ...]
    inputs: Floats
    targets: Floats
    answerable: bool
    signs: dict[str, float] | None
    """The floor's inputs, if it is fitted on this question."""
    departure: Floats


def index_of(space: Space, embedder: Embedder) -> SearchIndex:
    index = SearchIndex(embedder.name)
    index.extend([(memory, encode(memory, embedder)) for memory in map(_memory, space.items)])
    return index


def examples(space: Space, embedder: Embedder, *, senses: bool) -> Iterator[Example]:
    index = index_of(space, embedder)
    for question in space.questions:
        query = read_query(question.text, embedder, now=NOW, timezone="UTC", speakers=index.speakers)
        query = query if senses else replace(query, senses={})
        scanned = scan(query, [(index, np.ones(len(index), np.bool_))])
        assert scanned is not None
        scans, corpus = scanned
        lists = shortlists(query, scans, corpus, SHORTLIST)
        evidence = measure(query, lists, corpus)
        cited = np.isin(lists[0].slots - 1, list(question.evidence))
        signals = evidence.signals
        signs = bearing_signs(query, signals, corpus, closeness(query, signals))
        yield Example(
            names=input_names(evidence),
            inputs=inputs_of(evidence),
            targets=(cited / (len(question.evidence) or 1)).astype(np.float32),
            answerable=bool(question.evidence),
            # Without the plain ones, too few questions in other scripts would be left to fit on.
            signs=None if query.latin and plainly_bears(query, signals) else signs,
            departure=evidence.departure,
        )


def weighted_examples(lessons: Sequence[Lesson], embedder: Embedder) -> list[tuple[Example, float]]:
    weighted = []
    for lesson in lessons:
        found = [
            example for space in lesson.spaces for example in examples(space, embedder, senses=lesson.senses)
        ]
        print(f"{lesson.name}: {len(found)} questions")
        share = lesson.weight / len(found)
        weighted += [(each, share * (lesson.caution if each.answerable else 1)) for each in found]
    return weighted


def as_lists(weighted: Sequence[tuple[Example, float]]) -> Lists:
    shape = len(weighted), SHORTLIST
    inputs = np.zeros((*shape, len(weighted[0][0].names)), np.float32)
    real, targets = np.zeros(shape, np.bool_), np.zeros(shape, np.float32)
    for at, (example, _) in enumerate(weighted):
        size = len(example.targets)
        inputs[at, :size], real[at, :size], targets[at, :size] = example.inputs, True, example.targets
    weights = [weight * example.answerable for example, weight in weighted]
    return Lists(inputs, real, targets, np.array(weights, np.float32))


def fit_floor(weighted: Sequence[tuple[Example, float]], model: str) -> Floor:
    cases = [(each.signs, each.departure, each.answerable, weight) for each, weight in weighted if each.signs]
    signs = [case[0] for case in cases]
    departures, answerable, weights = (np.array(column) for column in list(zip(*cases, strict=True))[1:])
    inputs = np.hstack(([list(each.values()) for each in signs], departures * _DIRECTION_FREEDOM))
    regression = LogisticRegression(C=100, fit_intercept=False, solver="newton-cholesky")
    found = regression.fit(inputs, answerable, sample_weight=weights * 10).coef_[0]
    direction = found[len(signs[0]) :] * _DIRECTION_FREEDOM
    sides = [np.average(departures @ direction, weights=weights * side) for side in (answerable, ~answerable)]
    named = dict(zip(signs[0], found.round(3).tolist(), strict=False))
    return Floor(named, model, direction.round(3), round(float(np.mean(sides)), 3))


def as_json(names: Sequence[str], network: Network, floor: Floor) -> str:
    """One line for each input."""

    def numbers(values: Floats) -> str:
        return "[" + ",".join(f"{value:.4g}" for value in np.round(values.astype(float), 5) + 0) + "]"

    rows = np.column_stack((network.direct, network.hidden))
    inputs = ",\n".join(f'    "{name}": {numbers(row)}' for name, row in zip(names, rows, strict=True))
    fields = {
        "note": json.dumps(NOTE),
        "floor": json.dumps(asdict(floor) | {"direction": floor.direction.tolist()}),
        "bias": numbers(network.bias),
        "output": numbers(network.output),
        "inputs": f"{{\n{inputs}\n  }}",
    }
    return "{\n" + ",\n".join(f'  "{name}": {value}' for name, value in fields.items()) + "\n}\n"


def _memory(item: Item) -> Memory:
    """As the engine would store it."""
    observed_at = item.observed_at or NOW
    span = event_time(item.content, observed_at, "UTC")
    return Memory(
        id="",
        user_id="",
        content=item.content,
        speaker=item.speaker,
        session_id=item.session,
        is_record=item.session is not None,
        observed_at=observed_at,
        valid_from=observed_at,
        created_at=NOW,
        occurred_at=span.start if span else None,
        occurred_at_end=span.end if span else None,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of the public data sets")
    parser.add_argument("--cache", type=Path, default=DEFAULT_PATH, help="where embeddings are kept")
    options = parser.parse_args()
    embedder = CachedEmbedder(options.cache)
    ranking = weighted_examples(ranking_lessons(options.data), embedder)
    network = fit_network(as_lists(ranking), Settings())
    floor = fit_floor(weighted_examples(floor_lessons(options.data), embedder), embedder.name)
    Path(str(WEIGHTS)).write_text(as_json(ranking[0][0].names, network, floor), "utf-8")
    print(f"Wrote {WEIGHTS}")


if __name__ == "__main__":
    main()
