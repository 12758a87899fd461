"""The default embedder with its vectors kept on disk, so that fitting again does not embed again."""

import hashlib
import sqlite3
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from everken.ports.models import Reading
from everken.providers.onnx import WIDTH, OnnxEmbedder

DEFAULT_PATH = Path.home() / ".cache" / "everken" / "benchmark-vectors.sqlite"


class CachedEmbedder:
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._embedder = OnnxEmbedder()
        self._db = sqlite3.connect(path, isolation_level=None, timeout=60)
        self._db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS readings (key BLOB PRIMARY KEY, words TEXT, vectors BLOB)"
        )

    @property
    def name(self) -> str:
        return self._embedder.name

    def embed(self, texts: Sequence[str]) -> list[Reading]:
        return [self._reading(text) for text in texts]

    def _reading(self, text: str) -> Reading:
        key = hashlib.sha256(f"{self.name}\n{text}".encode()).digest()
        if found := self._db.execute("SELECT words, vectors FROM readings WHERE key = ?", (key,)).fetchone():
            vectors = np.frombuffer(found[1], np.float32).reshape(-1, WIDTH)
            return Reading(vectors[0], found[0].split(), vectors[1:])
        [reading] = self._embedder.embed([text])
        packed = reading.vector.tobytes() + reading.word_vectors.tobytes()
        self._db.execute(
            "INSERT OR IGNORE INTO readings VALUES (?, ?, ?)", (key, " ".join(reading.words), packed)
        )
        return reading
