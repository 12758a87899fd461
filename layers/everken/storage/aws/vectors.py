"""The vector index: one for each tenant and embedder, with a vector for each passage.

It holds no text. Its keyword search runs over the hashed terms that the working set uses too.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from everken.domain import lookup
from everken.domain.space import Indexed, digest
from everken.ports.vectors import FACT, Probe
from everken.search import entry
from everken.search.columns import labels_of
from everken.search.keywords import KIND, PHRASE
from everken.storage.aws.service import Absent, Service, Unmet, batches

Place = tuple[str, int, int]
"""A space's key, an epoch and a position."""

_AT_ONCE = 500
_QUERY_TERMS = 100
"""A query's text is at most 1,024 characters."""
_PASSAGE_TERMS = 2_000
_LABELS = 60
"""Filterable metadata is at most 2 KB. A memory with more labels is marked as having them all."""
_FILTER_LABELS = 20
_ANY, _NONE = "any", "none"


def vector_keys(space_key: str, epoch: int, record: Indexed) -> list[str]:
    passages = range(len(entry.vectors(record.entry)))
    return [f"{space_key}#{epoch}#{record.memory.position}#{number}" for number in passages]


class S3Vectors:
    def __init__(self, service: Service, bucket: str) -> None:
        self._service = service
        self._bucket = bucket

    def put(self, tenant_id: str, records: Iterable[tuple[str, int, Indexed]]) -> None:
        """Each record comes with its space's key and epoch, and each at most once."""
        by_index: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
        for space_key, epoch, record in records:
            if mark := entry.model_mark(record.entry):
                index = by_index[name := _index(tenant_id, mark)]
                index += _vectors_of(space_key, epoch, record)
                while len(index) >= _AT_ONCE:
                    self._put(name, index[:_AT_ONCE])
                    del index[:_AT_ONCE]
        for name, rest in by_index.items():
            if rest:
                self._put(name, rest)

    def delete(self, tenant_id: str, keys: Sequence[str]) -> None:
        """From the indexes of every embedder that the tenant has used."""
        for name in self._indexes(tenant_id) if keys else ():
            with suppress(Absent):  # Its tenant has just been deleted.
                for batch in batches(keys, _AT_ONCE):
                    self._call("delete_vectors", indexName=name, keys=batch)

    def drop_indexes(self, tenant_id: str) -> None:
        for name in self._indexes(tenant_id):
            with suppress(Absent):
                self._call("delete_index", indexName=name)

    def nearest(
        self, tenant_id: str, probe: Probe, count: int, within: tuple[str, int] | None = None
    ) -> list[Place]:
        request: dict[str, Any] = {}
        if probe.vector is not None and probe.vector.any():
            request["queryVector"] = {"float32": probe.vector.tolist()}
        if text := _text(probe.terms, _QUERY_TERMS):
            request["queryTexts"] = [{"text": text, "metadataKey": "terms"}]
        if not request:
            return []
        conditions: list[dict[str, Any]] = [{"space": {"$eq": "{}#{}".format(*within)}}] if within else []
        conditions += [
            {"labels": {"$in": [*group, _ANY]}} for group in probe.labels if len(group) <= _FILTER_LABELS
        ]
        if conditions:
            request["filter"] = {"$and": conditions} if len(conditions) > 1 else conditions[0]
        name = _index(tenant_id, entry.mark_of(probe.model))
        try:
            hits = list(self._pages("query_vectors", "vectors", indexName=name, topK=count, **request))
        except Absent:
            return []
        parts = (hit["key"].split("#") for hit in hits)
        return [(space_key, int(epoch), int(position)) for space_key, epoch, position, _ in parts]

    def _put(self, name: str, vectors: list[dict[str, Any]]) -> None:
        try:
            self._call("put_vectors", indexName=name, vectors=vectors)
        except Absent:
            with suppress(Unmet):  # Another worker has just made it.
                self._call(
                    "create_index",
                    indexName=name,
                    dataType="float32",
                    dimension=len(vectors[0]["data"]["float32"]),
                    distanceMetric="cosine",
                    metadataConfiguration={
                        "nonFilterableMetadataKeys": ["terms"],
                        "textSearchConfigurations": [{"metadataKey": "terms"}],
                    },
                )
            self._call("put_vectors", indexName=name, vectors=vectors)

    def _indexes(self, tenant_id: str) -> list[str]:
        return [
            each["indexName"] for each in self._pages("list_indexes", "indexes", prefix=digest(tenant_id))
        ]

    def _pages(self, operation: str, field: str, **request: Any) -> Iterator[dict[str, Any]]:
        while True:
            reply = self._call(operation, **request)
            yield from reply[field]
            if not reply.get("nextToken"):
                return
            request["nextToken"] = reply["nextToken"]

    def _call(self, operation: str, **request: Any) -> Any:
        return self._service.call(operation, vectorBucketName=self._bucket, **request)


def _index(tenant_id: str, model_mark: int) -> str:
    return f"{digest(tenant_id)}-{model_mark:08x}"


def _vectors_of(space_key: str, epoch: int, record: Indexed) -> Iterator[dict[str, Any]]:
    labels = sorted({lookup.label_key(*label) for label in labels_of(record.memory)})
    labels += [] if record.memory.is_record else [FACT]
    shared = {
        "space": f"{space_key}#{epoch}",
        "labels": [_ANY] if len(labels) > _LABELS else labels or [_NONE],
    }
    values = np.round(entry.vectors(record.entry).astype(np.float64), 5)  # They travel as JSON.
    passages = zip(
        vector_keys(space_key, epoch, record), values, entry.passage_keys(record.entry), strict=True
    )
    for key, vector, terms in passages:
        if vector.any():
            metadata = shared | {"terms": _text(terms, _PASSAGE_TERMS) or _NONE}
            yield {"key": key, "data": {"float32": vector.tolist()}, "metadata": metadata}


def _text(terms: Sequence[int], most: int) -> str:
    """A word for each term. It ends in a digit, which no stemmer touches."""
    return " ".join([f"{term:08x}0" for term in terms if term & KIND != PHRASE][:most])
