from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from everken.search.mix import fitted, input_names
from everken.search.ranking import fuse, rank
from everken.search.scan import scan
from everken.search.shortlist import shortlists
from everken.search.signals import measure


def day(month, number):
    return int(datetime(2026, month, number, 12, tzinfo=UTC).timestamp() * 1000)


@pytest.fixture(scope="module")
def facts(shelf, everyday):
    return shelf(*everyday)


def test_the_weights_were_fitted_on_todays_signals(facts):
    query = facts.query("bees")
    scans, corpus = scan(query, [facts.scope()])
    assert input_names(measure(query, shortlists(query, scans, corpus, 5), corpus)) == fitted().inputs


@pytest.mark.parametrize(
    ("question", "row"),
    [("Which instrument am I learning?", 5), ("Can I drink milk?", 3), ("Do I have siblings?", 1)],
)
def test_a_question_finds_a_fact_that_shares_no_word_with_it(facts, question, row):
    assert facts.hits(question)[0].row == row


def test_a_number_tells_look_alikes_apart(shelf):
    space = shelf(*(f"Locker {number} holds spare cables" for number in range(300, 330)))
    assert space.find("locker 318")[0] == "Locker 318 holds spare cables"


@pytest.mark.parametrize(
    ("query", "row"), [("陶艺", 0), ("自転車", 1), ("猫", 2), ("велосипед", 4), ("กาแฟ", 5), ("Zurich", 6)]
)
def test_a_word_is_found_in_any_script(shelf, everyday, query, row):
    texts = (
        "我周末喜欢去陶艺工作室做杯子",
        "毎朝自転車で会社に通っています",
        "我家有一只猫叫小白",
        "明天下午三点开会讨论预算",
        "Я купил новый велосипед",
        "ฉันชอบดื่มกาแฟตอนเช้า",
        "Wir wohnen in Zürich",
    )
    assert shelf(*texts, *everyday).hits(query)[0].row == row


@pytest.mark.parametrize(
    "name", ["QZ77-TR2", "QZ77-TR3", "db-7.acme.internal", "MAX_RETRY_COUNT", "src/pay.py"]
)
def test_an_identifier_finds_its_memory(shelf, everyday, name):
    space = shelf(
        "The build agent is QZ77-TR2",
        "The build agent is QZ77-TR3",
        "Reports read from db-7.acme.internal",
        "Reports read from db-8.acme.internal",
        "MAX_RETRY_COUNT is five",
        "Count each retry, to a max of five",
        "Refunds are handled in src/pay.py",
        *everyday,
    )
    assert name in space.find(f"what about {name}?")[0]


def test_the_last_sentence_of_a_very_long_memory_is_found(shelf, everyday):
    long = "The committee went through the accounts once more. " * 880 + "The ferry leaves from pier nine."
    first = shelf(*everyday, long).hits("ferry pier")[0]
    assert first.row == len(everyday)
    assert first.score > 0.5


def test_a_memorys_own_text_scores_high_and_the_unrelated_low(facts, everyday):
    for row, text in enumerate(everyday):
        first, *others = facts.hits(text, floor=False)
        assert (first.row, first.score > 0.9) == (row, True)
        assert max(hit.score for hit in others) < 0.5


def test_equal_evidence_puts_the_newer_first(shelf, memory):
    space = shelf(*(memory("Watered the ferns", observed_at=day(month, 1)) for month in (3, 9, 6)))
    assert [hit.row for hit in space.hits("ferns")] == [1, 2, 0]
    assert [hit.row for hit in shelf("Watered the ferns", "Watered the ferns").hits("ferns")] == [1, 0]


def test_an_answer_is_found_through_the_question_before_it(shelf, memory, everyday):
    turns = [("Ada", "Where did you go on holiday?"), ("Bo", "Tromsø, with my brother."), ("Ada", "Nice!")]
    chat = [memory(text, speaker=speaker, session_id="one") for speaker, text in turns]
    other = [memory(text, speaker="Bo", session_id="two") for text in everyday]
    assert shelf(*chat, *other).hits("Where did Bo go on holiday?")[0].row == 1


def test_a_named_speaker_is_preferred(shelf, memory):
    space = shelf(*(memory("I love rowing", speaker=name, session_id=name) for name in ("Ada", "Bo", "Cy")))
    assert [space.hits(f"What does {name} love?")[0].row for name in ("Ada", "Bo")] == [0, 1]


def test_a_date_in_the_query_prefers_that_day(shelf, memory):
    space = shelf(*(memory("Went swimming", observed_at=day(month, 4)) for month in (2, 5, 8)))
    assert space.hits("swimming on 4 May 2026")[0].row == 1


def test_a_hidden_row_is_not_returned_and_lends_nothing(shelf, memory):
    def hits(first):
        space = shelf(*(memory(text, session_id="one") for text in (first, "It was lovely", "Buy nails")))
        return space.hits("trip to Lisbon", hidden=[0], floor=False, explain=True)

    assert hits("Our trip to Lisbon") == hits("Rake the leaves")
    assert {hit.row for hit in hits("Our trip to Lisbon")} == {1, 2}


def test_several_spaces_score_as_one_would(shelf, facts, everyday):
    parts = [shelf(*everyday[:1]), shelf(), shelf(*everyday[1:])]
    split = rank(facts.query("my cat and bees"), [part.scope() for part in parts], 4, floor=False)
    whole = facts.hits("my cat and bees", 4, floor=False)
    assert [parts[hit.scope].memories[hit.row].content for hit in split] == [
        everyday[hit.row] for hit in whole
    ]
    assert [hit.score for hit in split] == pytest.approx([hit.score for hit in whole], abs=1e-4)


def test_explain_divides_the_credit_among_signals(facts):
    signals = facts.hits("trombone", explain=True)[0].signals
    assert sum(signals.values()) == pytest.approx(1, abs=0.01)
    assert signals["keywords"] > 0 == signals["date"]
    assert facts.hits("trombone")[0].signals is None


def test_a_limit_beyond_the_shortlist_is_met(shelf):
    space = shelf(*(f"Parcel {number} arrived" for number in range(130)))
    assert len(space.hits("parcel", 120)) == 120


def test_fusion_scores_one_for_the_first_by_both_measures(facts):
    first, second = fuse(facts.query("trombone"), [facts.scope()], 2)
    assert (first.row, first.score) == (5, pytest.approx(1))
    assert second.score < 0.5


def test_nothing_visible_gives_nothing(shelf, facts):
    assert (
        shelf().hits("bees") == facts.hits("bees", hidden=range(8)) == rank(facts.query("bees"), [], 5) == []
    )


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.text(max_size=30), st.integers(1, 40))
def test_any_query_gives_falling_scores_between_0_and_1(facts, text, times):
    scores = [hit.score for hit in facts.hits(text * times, floor=False)]
    assert len(scores) == 8
    assert scores == sorted(scores, reverse=True)
    assert 0 <= scores[-1] <= scores[0] <= 1


def test_the_question_at_the_end_of_a_long_query_is_understood(facts):
    preamble = "Well, so, as I was about to ask you before, and then did not. " * 150
    assert facts.hits(preamble + "Which musical instrument am I learning?", floor=False)[0].row == 5
