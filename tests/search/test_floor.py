import numpy as np
import pytest

from benchmarks.recall import datasets
from everken.ports.models import Reading, vectors_of

UNRELATED = [
    "Who discovered penicillin?",
    "How deep is the Mariana Trench?",
    "glacier formation",
    "wxqz vrmp",
]


@pytest.mark.parametrize("size", [1, 2, 5, 8])
def test_an_unrelated_question_comes_back_empty(shelf, everyday, size):
    space = shelf(*everyday[:size])
    assert [question for question in UNRELATED if space.hits(question)] == []


@pytest.mark.parametrize(
    ("fact", "question"),
    [
        ("I am lactose intolerant", "Can I drink milk?"),
        ("Our cat is called Pepper", "Do we have a pet?"),
        ("The analytics warehouse is ClickHouse", "Which database holds the analytics?"),
        ("My sister Noor lives in Utrecht", "Where is my family?"),
        ("I play the trombone in a brass band", "music"),
    ],
)
def test_a_lone_fact_is_found_by_a_related_question(shelf, fact, question):
    assert shelf(fact).find(question) == [fact]


@pytest.mark.parametrize("question", ["Where does my sister live?", "What is our cat called?"])
def test_a_question_whose_answer_is_gone_comes_back_empty(shelf, question):
    assert shelf("The invoice service is written in Go").hits(question) == []


def test_a_question_in_japanese_is_tied_to_its_answer_by_ideographs(shelf):
    space = shelf("私は東京に住んでいます", "好きな食べ物は寿司です", "猫を二匹飼っています")
    assert space.hits("猫は何匹？")[0].row == 2
    assert space.hits("火山はなぜ噴火するの") == []


def test_unrelated_memories_do_not_pad_the_results(shelf, everyday):
    assert shelf(*everyday).find("analytics warehouse") == ["The analytics warehouse is ClickHouse"]


def test_a_question_about_the_user_in_general_returns_what_is_known(shelf, everyday):
    assert len(shelf(*everyday).find("What do you know about me?")) == len(everyday)


def test_without_the_floor_everything_is_ranked(shelf, everyday):
    assert len(shelf(*everyday).hits(UNRELATED[0], floor=False)) == len(everyday)


def test_among_a_hundred_facts_a_question_with_no_shared_word_finds_its_answer(shelf):
    [facts] = datasets.facts("report")
    space = shelf(*(item.content for item in facts.items))
    asked = [question for question in facts.questions if question.evidence]
    found = [each for each in asked if each.evidence & {hit.row for hit in space.hits(each.text, 5)}]
    assert len(found) >= 0.9 * len(asked)


class Narrow:
    """Another embedder, with vectors of another width."""

    name = "narrow"

    def __init__(self, embedder):
        self.embedder = embedder

    def embed(self, texts):
        vectors = vectors_of(self.embedder.embed(texts))[:, :256]
        return [Reading(vector / np.linalg.norm(vector)) for vector in vectors]


def test_the_floor_works_with_an_embedder_that_it_was_not_fitted_for(shelf, everyday, embedder):
    space = shelf(*everyday, embedder=Narrow(embedder))
    assert space.find("Can I drink milk?")[0] == "I am lactose intolerant"
    assert space.find("Who discovered penicillin?") == []
