import numpy as np

from everken.search.entry import encode
from everken.search.index import SearchIndex
from everken.search.senses import sense_of

MESSAGE = "After the meeting we fixed the gutter, paid the rent, walked the {} and booked a train to Leeds."


def nearness(index, embedder, word):
    """For each row, how near its first passage comes to the word."""
    [near], _ = index.senses.nearness(
        sense_of(embedder.embed([word])[0].word_vectors[0]), index.first_passage.values[1:]
    )
    return near.tolist()


def test_one_kindred_word_among_many_is_noticed(shelf, embedder):
    index = shelf(MESSAGE.format("puppy"), MESSAGE.format("ridge")).index
    puppy, ridge = nearness(index, embedder, "dog")
    assert puppy > ridge + 0.1


def test_each_memory_of_a_load_keeps_its_own_senses(shelf, memory, embedder):
    contents = [
        "The tide comes in. " * 100,
        "猫を二匹",
        "I keep bees",
        "Not embedded yet",
        "We sold the boat",
    ]
    entries = [encode(memory(text), None if text.startswith("Not") else embedder) for text in contents]
    together = SearchIndex(embedder.name)
    together.extend(list(zip(map(memory, contents), entries, strict=True)))
    alone = [nearness(shelf(text).index, embedder, "honey")[0] for text in contents]
    assert nearness(together, embedder, "honey") == [alone[0], 0, alone[2], 0, alone[4]]
    assert np.argmax(alone) == 2


def test_a_removed_memory_leaves_no_senses(shelf, embedder):
    index = shelf("I keep bees", "We sold the boat").index
    index.remove(0)
    assert nearness(index, embedder, "bees")[0] == 0
