"""Narrows the search for an exact name to the rows that could hold it."""

import numpy as np

from everken.language.tokens import terms
from everken.search.index import Mask, SearchIndex, Slots
from everken.search.keywords import word_key


def rows_with_terms(index: SearchIndex, text: str, mask: Mask) -> Slots:
    """The allowed rows that have every stem of the text, in order."""
    found = index.visible(mask)
    for key in set(map(word_key, terms(text))):
        _, passages, _ = index.postings.find(np.array([key], np.uint64))
        holds = np.zeros(len(found), np.bool_)
        holds[index.owner.values[passages]] = True
        found &= holds
    return found.nonzero()[0] - 1
