"""The systems compared. Each takes a space, and gives for each question the places of its best items."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

import httpx
import numpy as np

from benchmarks.recall.datasets import Item, Space
from everken.language.tokens import terms
from everken.ports.models import Embedder, vectors_of

Retriever = Callable[[Space, int], list[list[int]]]

_K1, _B = 1.2, 0.75
_BATCH = 50


def bm25(space: Space, limit: int) -> list[list[int]]:
    """Textbook BM25 over the product's stems, stop words and character pairs."""
    documents = [terms(item.content) for item in space.items]
    mean_length = sum(map(len, documents)) / len(documents)
    postings = defaultdict(list)
    for place, document in enumerate(documents):
        damping = _K1 * (1 - _B + _B * len(document) / mean_length)
        for term, count in Counter(document).items():
            postings[term].append((place, count * (_K1 + 1) / (count + damping)))
    results = []
    for question in space.questions:
        scores: dict[int, float] = defaultdict(float)
        for term in dict.fromkeys(terms(question.text)):
            holders = len(postings[term])
            for place, gain in postings[term]:
                scores[place] += gain * math.log(1 + (len(documents) - holders + 0.5) / (holders + 0.5))
        results.append(sorted(scores, key=scores.__getitem__, reverse=True)[:limit])
    return results


def dense(embedder: Embedder) -> Retriever:
    """Cosine with one vector for each item."""

    def retrieve(space: Space, limit: int) -> list[list[int]]:
        items = vectors_of(embedder.embed([item.content for item in space.items]))
        questions = vectors_of(embedder.embed([question.text for question in space.questions]))
        results: list[list[int]] = np.argsort(-questions @ items.T, axis=1)[:, :limit].tolist()
        return results

    return retrieve


class Service:
    """Everken over HTTP, with default settings. A space is written when its name is first seen."""

    def __init__(self, client: httpx.Client) -> None:
        self._client = client
        self._places: dict[str, dict[str, int]] = {}

    def __call__(self, space: Space, limit: int) -> list[list[int]]:
        if space.name not in self._places:
            self._places[space.name] = {id: place for place, id in enumerate(self._write(space))}
        places = self._places[space.name]
        replies = (
            self._post("recall", space, {"query": each.text, "limit": limit}) for each in space.questions
        )
        return [[places[hit["memory"]["id"]] for hit in reply["results"]] for reply in replies]

    def _write(self, space: Space) -> list[str]:
        ids: list[str] = []
        for start in range(0, len(space.items), _BATCH):
            items = [as_json(item) for item in space.items[start : start + _BATCH]]
            stored = self._post("memories", space, {"items": items})["stored"]
            if len(stored) != len(items):
                raise RuntimeError(f"{space.name}: {len(stored)} of {len(items)} items were stored.")
            ids += [memory["id"] for memory in stored]
        return ids

    def _post(self, route: str, space: Space, body: dict[str, Any]) -> Any:
        reply = self._client.post(f"/v1/{route}", json=body, headers={"X-User-ID": space.name})
        return reply.raise_for_status().json()


def as_json(item: Item) -> dict[str, Any]:
    fields = {"content": item.content, "type": "episodic", "speaker": item.speaker, "sessionId": item.session}
    if item.observed_at is not None:
        fields["observedAt"] = datetime.fromtimestamp(item.observed_at / 1000, UTC).isoformat()
    return {name: value for name, value in fields.items() if value is not None}
