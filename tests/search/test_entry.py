import numpy as np
import pytest

from everken.search.entry import FORMAT, encode, is_current, is_readable, similarity, vectors


def test_stored_vectors_are_close_to_the_embedders(memory, embedder):
    text = "The greenhouse needs new glass"
    [stored] = vectors(encode(memory(text), embedder))
    assert stored @ embedder.embed([text])[0].vector > 0.999
    assert np.linalg.norm(stored) == pytest.approx(1, abs=1e-5)


def test_a_long_memory_has_a_vector_for_each_passage(memory, embedder):
    assert len(vectors(encode(memory("The tide comes in. " * 100), embedder))) > 2


def test_an_entry_is_current_only_for_its_embedder(memory, embedder):
    entry = encode(memory("Tea at four"), embedder)
    assert is_current(entry, embedder.name)
    assert not is_current(entry, "another model")


def test_an_entry_without_vectors_is_readable_but_not_current(memory, embedder):
    entry = encode(memory("Tea at four"), None)
    assert is_readable(entry)
    assert not is_current(entry, embedder.name)
    assert similarity(entry, entry) == 0


def test_an_entry_of_another_format_is_not_read(memory, embedder):
    entry = bytes([FORMAT - 1]) + encode(memory("Tea at four"), embedder)[1:]
    assert not is_readable(entry)
    assert not is_readable(b"")


def test_similarity_follows_meaning(memory, embedder):
    car, auto, soup = (
        encode(memory(text), embedder)
        for text in ("I bought a car", "I purchased an automobile", "Soup is hot")
    )
    assert similarity(car, car) == pytest.approx(1, abs=1e-4)
    assert similarity(car, auto) > 0.7 > 0.3 > similarity(car, soup)


def test_a_speakers_label_does_not_change_the_entry(memory, embedder):
    labelled, bare = memory("Ada: I row at dawn", speaker="Ada"), memory("I row at dawn", speaker="Ada")
    assert encode(labelled, embedder) == encode(bare, embedder)
