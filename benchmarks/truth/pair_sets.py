"""The labelled pairs of statements: our own sets, PersonaChat and PAWS."""

import csv
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from benchmarks.truth.folders import SETS
from everken.ports.models import vectors_of
from everken.providers.onnx import OnnxEmbedder


class Pair(NamedTuple):
    label: str
    first: str
    second: str


def read_pairs(pattern: str) -> list[Pair]:
    paths = sorted(SETS.glob(pattern))
    return [Pair(*line.split("\t")) for path in paths for line in path.read_text("utf-8").splitlines()[1:]]


def halves(items: Sequence[list[Pair]]) -> tuple[list[Pair], list[Pair]]:
    """The half that may be fitted on, and the half that is only reported on."""
    middle = len(items) // 2
    return [p for item in items[:middle] for p in item], [p for item in items[middle:] for p in item]


def persona_pairs(data: Path) -> tuple[list[Pair], list[Pair]]:
    """Every two sentences of one PersonaChat persona, each distinct pair once."""
    personas: list[list[str]] = []
    previous = ""
    for line in (data / "personachat" / "valid.txt").read_text("utf-8").splitlines():
        speaker, found, sentence = line.split("\t")[0].partition(" persona: ")
        if found and speaker != previous:
            personas.append([])
        if found:
            personas[-1].append(sentence)
        previous = speaker if found else ""
    seen: set[frozenset[str]] = set()
    groups = []
    for persona in personas:
        fresh = [pair for pair in combinations(dict.fromkeys(persona), 2) if frozenset(pair) not in seen]
        seen.update(map(frozenset, fresh))
        groups += [[Pair("compatible", *pair) for pair in fresh]] if fresh else []
    return halves(groups)


def paws_pairs(data: Path) -> tuple[list[Pair], list[Pair]]:
    with (data / "paws" / "dev.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return halves([[Pair("differing", r["sentence1"], r["sentence2"])] * (r["label"] == "0") for r in rows])


def similarities(pairs: Sequence[Pair]) -> list[float]:
    texts = list({text for pair in pairs for text in pair[1:]})
    vectors = dict(zip(texts, vectors_of(OnnxEmbedder().embed(texts)), strict=True))
    return [float(vectors[pair.first] @ vectors[pair.second]) for pair in pairs]
