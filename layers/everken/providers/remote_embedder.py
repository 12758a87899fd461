"""Embeddings from any OpenAI-compatible endpoint."""

from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, FiniteFloat

from everken.domain.errors import ModelFailure
from everken.language.secrets import redact
from everken.ports.models import Reading, Vectors
from everken.providers.endpoint import Endpoint

BATCH = 32
"""Texts in one request, which common servers take by default."""
TEXT_BYTES = 1_200
"""Twice a passage, so only a long query is cut. Servers refuse a text past their model's window."""
_WHO = "The embedding model"


class _Row(BaseModel):
    index: int = 0
    embedding: list[FiniteFloat]


class _Embeddings(BaseModel):
    data: list[_Row]


class RemoteEmbedder:
    def __init__(self, endpoint: Endpoint, model: str) -> None:
        self._endpoint = endpoint
        self._model = model
        self._width = 0

    @property
    def name(self) -> str:
        """Without the URL, so that a server can move. The prefix sets it apart from the local model."""
        return f"remote:{self._model}"

    def embed(self, texts: Sequence[str]) -> list[Reading]:
        """An endpoint tells nothing of single words."""
        sent = [_sendable(text) for text in texts]
        batches = [self._fetch(sent[start : start + BATCH]) for start in range(0, len(sent), BATCH)]
        return [Reading(vector) for batch in batches for vector in batch]

    def _fetch(self, texts: list[str]) -> Vectors:
        request = {"model": self._model, "input": texts, "encoding_format": "float"}
        reply = self._endpoint.call(_WHO, "/embeddings", request, _Embeddings)
        rows = [row.embedding for row in sorted(reply.data, key=lambda row: row.index)]
        if len(rows) != len(texts):
            raise ModelFailure(f"{_WHO} gave {len(rows)} vectors for {len(texts)} texts.")
        width = self._width or len(rows[0])
        if any(len(row) != width or not any(row) for row in rows):
            raise ModelFailure(f"{_WHO} gave a vector that is empty, or of another width than before.")
        self._width = width
        vectors = np.array(rows)
        unit: Vectors = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
        return unit


def _sendable(text: str) -> str:
    """Redacted even for a tenant that stores its secrets. Servers refuse an empty text."""
    return redact(text).text.encode(errors="replace")[:TEXT_BYTES].decode(errors="ignore").strip() or "."
