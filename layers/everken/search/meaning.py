"""Passages' vectors, held as int8: a quarter of the memory of floats, and three times as fast to scan."""

import numpy as np
import simsimd
from numpy.typing import NDArray

from everken.ports.models import Vectors
from everken.search.growing import Growing

Codes = NDArray[np.int8]


def quantise(exact: Vectors) -> tuple[Codes, Vectors]:
    """For each row a code and a scale, whose product is a unit vector."""
    codes = np.rint(exact * (127 / np.maximum(np.abs(exact).max(axis=1, keepdims=True), 1e-9)))
    return codes.astype(np.int8), 1 / np.maximum(np.sqrt((codes * codes).sum(axis=1)), 1)


class PassageVectors:
    """A passage that has no vector, or is discarded, has a cosine of 0 with everything."""

    def __init__(self, passages: int, width: int = 0) -> None:
        self.width = width
        self._codes = Growing(np.int8, passages, (width,))
        self._scales = Growing(np.float32, passages)

    @property
    def nbytes(self) -> int:
        return self._codes.nbytes + self._scales.nbytes

    def add(self, codes: Codes, scales: Vectors, to_come: int) -> None:
        self._codes.grow(len(codes), to_come)[:] = codes
        self._scales.grow(len(codes), to_come)[:] = scales

    def discard(self, passages: slice) -> None:
        self._codes.values[passages] = 0

    def cosines(self, vector: Vectors) -> Vectors:
        if len(vector) != self.width or not self.width:
            return np.zeros(len(self._scales.values), np.float32)
        code, scale = quantise(vector[None])
        products = simsimd.cdist(code, self._codes.values, "dot", out_dtype="float32")
        cosines: Vectors = np.asarray(products).ravel() * self._scales.values
        cosines *= scale
        return cosines

    def likeness(self, passages: NDArray[np.intp]) -> Vectors:
        """The cosine of each passage in the first row with the one below it in each further row."""
        if not self.width:
            return np.zeros(passages[1:].shape, np.float32)
        codes, scales = self._codes.values.take(passages, axis=0), self._scales.values.take(passages)
        products = np.array([simsimd.dot(codes[0], row) for row in codes[1:]], np.float32)
        cosines: Vectors = products.reshape(len(codes) - 1, -1) * scales[1:] * scales[0]
        return cosines

    def take(self, passages: NDArray[np.intp], width: int) -> Vectors:
        """Their unit vectors, or zeros if they are not of that width."""
        if width != self.width:
            return np.zeros((len(passages), width), np.float32)
        vectors: Vectors = self._codes.values.take(passages, axis=0).astype(np.float32)
        vectors *= self._scales.values.take(passages)[:, None]
        return vectors
