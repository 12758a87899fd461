"""What each word means where it stands, as a few bits, so that "puppy" answers a question about dogs.

A sense is the signs of the start of a word's vector. A passage's one vector blurs all that it says, while
its senses let each word of a query find its own nearest word.
"""

import numpy as np
from numpy.typing import NDArray

from everken.language.tokens import STOP_WORDS
from everken.ports.models import Reading, Vectors
from everken.search.growing import Growing

BITS = 192
"""Few enough that a count of them fits a byte."""
SENSE_BYTES = BITS // 8
_LANES = BITS // 64
_MOST_IN_PASSAGE = 40
_BLANK = bytes(SENSE_BYTES)


def topical_words(reading: Reading) -> dict[str, int]:
    """A place of each distinct word that has a sense. The embedder knows none in other scripts."""
    return {word: at for at, word in enumerate(reading.words) if word not in STOP_WORDS and word.isascii()}


def sense_of(vectors: Vectors) -> bytes:
    """Of one vector, or of each row in turn."""
    return np.packbits(vectors[..., :BITS] > 0).tobytes()


def passage_senses(reading: Reading) -> bytes:
    places = list(topical_words(reading).values())[:_MOST_IN_PASSAGE]
    return sense_of(reading.word_vectors.take(places, axis=0))


class PassageSenses:
    """They are read in place from the entries, which a working set holds anyway."""

    def __init__(self, passages: int) -> None:
        self._entries = Growing(np.object_, passages)
        self._spans = Growing(np.int32, passages, (2,))

    @property
    def nbytes(self) -> int:
        return self._entries.nbytes + self._spans.nbytes

    def add(self, entries: NDArray[np.object_], spans: NDArray[np.intp]) -> None:
        """For each passage, its entry and where in it the senses start and end."""
        self._entries.grow(len(spans))[:] = entries
        self._spans.grow(len(spans))[:] = spans

    def discard(self, passages: slice) -> None:
        self._entries.values[passages] = None
        self._spans.values[passages] = 0

    def nearness(self, senses: bytes, passages: NDArray[np.intp]) -> tuple[Vectors, Vectors]:
        """By sense and passage, how near its nearest word is, up to 1. Then whether each passage has any."""
        starts, ends = self._spans.values.take(passages, axis=0).T
        spans = zip(self._entries.values.take(passages).tolist(), starts.tolist(), ends.tolist(), strict=True)
        held = b"".join([entry[start:end] if end > start else _BLANK for entry, start, end in spans])
        counts = np.maximum((ends - starts) // SENSE_BYTES, 1)
        known = (ends > starts).astype(np.float32)
        lanes = np.bitwise_count(_lanes(senses)[:, :, None] ^ _lanes(held)[:, None, :])
        differing = lanes.sum(axis=0, dtype=np.uint8)
        least = np.minimum.reduceat(differing, counts.cumsum() - counts, axis=1)
        return (np.float32(BITS / 2) - least) * (known * (2 / BITS)), known


def _lanes(senses: bytes) -> NDArray[np.uint64]:
    return np.frombuffer(senses, np.uint64).reshape(-1, _LANES).T.copy()
