"""What search derives from a memory's text, packed as bytes to be stored beside it.

An entry is a header, then for each passage a length, a scale and the size of its senses, then postings,
then senses, then int8 vectors.
"""

import struct
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from everken.domain.memory import Memory
from everken.language.passages import passages
from everken.ports.models import Embedder, Vectors, vectors_of
from everken.search.cues import MEMORY_CUES, ROLES, memory_cues
from everken.search.keywords import keywords
from everken.search.meaning import quantise
from everken.search.postings import posting
from everken.search.senses import passage_senses

FORMAT = 4
"""The first byte. Raise it whenever the same memory would be encoded differently."""

_HEADER = np.dtype(
    [
        ("format", "u1"),
        ("model", "<u4"),
        ("width", "<u4"),
        ("passages", "<u4"),
        ("postings", "<u4"),
        ("cues", "u1", len(MEMORY_CUES)),
    ]
)
_COUNTS = struct.Struct("<BIIII")
_PASSAGE = np.dtype([("length", "<f4"), ("scale", "<f4"), ("senses", "<u2")])


@dataclass(frozen=True, slots=True)
class Entries:
    """Many entries as columns. Passages are numbered across all of them."""

    cues: NDArray[np.uint8]
    passage_counts: NDArray[np.intp]
    embedded: NDArray[np.bool_]
    """For each entry, whether it has vectors of the wanted model."""
    lengths: NDArray[np.float32]
    postings: NDArray[np.uint64]
    codes: NDArray[np.int8]
    scales: NDArray[np.float32]
    """A passage's vector is its code times its scale: zero if it is not embedded."""
    sources: NDArray[np.object_]
    """For each passage, its entry."""
    sense_spans: NDArray[np.intp]
    """For each passage, where in its entry its senses start and end."""


def encode(memory: Memory, embedder: Embedder | None) -> bytes:
    """Without an embedder the entry has no vectors, and only keywords find the memory."""
    text = _spoken(memory)
    parts = passages(text)
    speaker = memory.speaker or ""
    signature = [] if speaker.lower() in ROLES else keywords(speaker).keys
    table = np.zeros(len(parts), _PASSAGE)
    postings: list[int] = []
    for number, part in enumerate(parts):
        found = keywords(part)
        table["length"][number] = found.length
        postings += [posting(key, number, count) for key, count in Counter(found.keys + signature).items()]
    codes = np.zeros((len(parts), 0), np.int8)
    senses: list[bytes] = []
    if embedder is not None:
        readings = embedder.embed(parts)
        codes, table["scale"] = quantise(vectors_of(readings))
        senses = [passage_senses(each) for each in readings]
        table["senses"] = [len(each) for each in senses]
    model = mark_of(embedder.name) if embedder is not None else 0
    counts = _COUNTS.pack(FORMAT, model, codes.shape[1], len(parts), len(postings))
    packed = np.array(postings, "<u8")
    return b"".join((counts, memory_cues(text), table.tobytes(), packed.tobytes(), *senses, codes.tobytes()))


def is_readable(entry: bytes) -> bool:
    return len(entry) >= _HEADER.itemsize and entry[0] == FORMAT


def is_current(entry: bytes, model: str) -> bool:
    """Whether it is in today's format and has vectors of that embedder."""
    return model_mark(entry) == mark_of(model)


def mark_of(model: str) -> int:
    """The number by which entries name an embedder."""
    return crc32(model.encode()) or 1


def model_mark(entry: bytes) -> int:
    """`mark_of` the embedder that made its vectors, or 0 if it has none."""
    return int(_COUNTS.unpack_from(entry)[1]) if is_readable(entry) else 0


def passage_keys(entry: bytes) -> list[list[int]]:
    """The distinct keyword keys of each passage of a readable entry."""
    entries = unpack([entry], "", 0)
    found: list[list[int]] = [[] for _ in entries.lengths]
    for each in entries.postings.tolist():
        key, rest = divmod(each, posting(1, 0, 0))
        found[rest // posting(0, 1, 0)].append(key)
    return found


def vectors(entry: bytes) -> Vectors:
    """One unit vector for each passage, or no rows if it has none."""
    if not model_mark(entry):
        return np.zeros((0, 0), np.float32)
    _, _, width, count, _ = _COUNTS.unpack_from(entry)
    scales: Vectors = np.frombuffer(entry, _PASSAGE, count, _HEADER.itemsize)["scale"]
    codes = np.frombuffer(entry, np.int8, offset=len(entry) - count * width).reshape(count, width)
    return codes.astype(np.float32) * scales[:, None]


@lru_cache(maxsize=256)  # A write compares one entry with several, and a batch the same ones again.
def direction(entry: bytes) -> Vectors:
    """One unit vector for the whole memory, which is empty if it has no vectors."""
    total: Vectors = vectors(entry).sum(axis=0)
    return total / np.float32(np.sqrt(total @ total) or 1)


def similarity(a: bytes, b: bytes) -> float:
    """The cosine of two memories, or 0 unless one embedder made both."""
    first, second = direction(a), direction(b)
    if not len(first) or len(first) != len(second) or model_mark(a) != model_mark(b):
        return 0.0
    return min(1.0, float(first @ second))


def unpack(entries: Sequence[bytes], model: str, width: int) -> Entries:
    """Reads readable entries in bulk. A `width` of 0 takes that of the first vectors of `model`."""
    headers = np.frombuffer(b"".join([entry[: _HEADER.itemsize] for entry in entries]), _HEADER)
    counts, posting_counts = headers["passages"].astype(np.intp), headers["postings"].astype(np.intp)
    embedded = headers["model"] == mark_of(model)
    width = width or int(headers["width"][embedded.argmax()] * embedded.any())
    embedded &= headers["width"] == width
    table_ends = _HEADER.itemsize + counts * _PASSAGE.itemsize
    posting_ends = table_ends + posting_counts * 8
    starts, ends = table_ends.tolist(), posting_ends.tolist()
    firsts = counts.cumsum() - counts

    tables = [entry[_HEADER.itemsize : start] for entry, start in zip(entries, starts, strict=True)]
    table = np.frombuffer(b"".join(tables), _PASSAGE)
    lists = [entry[start:end] for entry, start, end in zip(entries, starts, ends, strict=True)]
    postings = np.repeat(posting(0, 1, 0) * firsts, posting_counts).view(np.uint64)
    postings += np.frombuffer(b"".join(lists), "<u8")
    blocks = [
        entry[len(entry) - size :] if usable else bytes(size)
        for entry, usable, size in zip(entries, embedded.tolist(), (counts * width).tolist(), strict=True)
    ]
    codes = np.frombuffer(b"".join(blocks), np.int8).reshape(len(table), width)
    sources = np.array(entries, np.object_).repeat(counts)
    sizes = table["senses"] * embedded.repeat(counts)
    spans = sizes.cumsum(dtype=np.intp).repeat(2).reshape(-1, 2)
    spans[:, 0] -= sizes
    spans += (posting_ends - spans[firsts, 0]).repeat(counts)[:, None]
    return Entries(
        headers["cues"], counts, embedded, table["length"], postings, codes, table["scale"], sources, spans
    )


def _spoken(memory: Memory) -> str:
    """The content without a leading "speaker:" label, which would pull a speaker's vectors together."""
    label = f"{memory.speaker}:"
    return (memory.speaker and memory.content.removeprefix(label).strip()) or memory.content
