"""Statements are compared with the real embedder's cosine, as a write compares them."""

from itertools import combinations

import pytest

from benchmarks.truth.pair_sets import read_pairs
from everken.language.claims import announces_change, canonical, claim_keys, compare, question
from everken.ports.models import vectors_of

KEPT_APART = ("compatible", "undecided")
RIGHT = {"conflict": ("conflicts",), "compatible": KEPT_APART, "duplicate": ("restates",)}


def displaces(comparison):
    return comparison.relation == "conflicts" and not comparison.doubtful


@pytest.fixture
def judge(embedder):
    def judged(old, new):
        first, second = vectors_of(embedder.embed([old, new]))
        return compare(old, new, float(first @ second))

    return judged


@pytest.mark.parametrize(("label", "old", "new"), read_pairs("pairs_cases.tsv"))
def test_each_case_gets_its_verdict(judge, label, old, new):
    assert judge(old, new).relation in RIGHT[label]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Alice manages Bob", "Bob manages Alice"),
        ("The flight goes from Oslo to Rome", "The flight goes from Rome to Oslo"),
        ("I have a dog", "I have a dog called Rex"),
        ("I have a dog", "I had a dog"),
        ("I report to Jo", "Jo reports to me"),
        ("I'm visiting my parents in May", "My parents are visiting me in May"),
        ("Ian is the son of Kay", "Ian's son is Kay"),
        ("I want to be a doctor", "I want a doctor"),
        ("I like fishing", "I like fish"),
        ("Sort by name", "Sort by date"),
        ("I manage Jo", "Jo is my manager"),
        ("Acme supplies us", "We supply Acme"),
        ("Acme is our supplier", "We supply Acme"),
        ("I cleaned the car", "I had the car cleaned"),
        ("I like fast cars", "I want fast cars"),
        ("I've worked at Acme for 3 years", "I worked at Acme for 3 years"),
        ("I am a nurse", "I have a nurse"),
        ("We run Python 3.1", "We run Python 3.10"),
        ("The link is 100 Mb", "The link is 100 MB"),
        ("The field is userId", "The field is userid"),
        ("Ana may sign contracts", "Ana must sign contracts"),
        ("My sister likes jazz", "Her sister likes jazz"),
    ],
)
def test_a_different_fact_is_not_folded(old, new):
    assert compare(old, new, 1).relation != "restates"


def test_a_word_with_two_senses_needs_its_cue_after_a_form_of_be_too():
    assert compare("I am teetotal", "I am sober", 1).relation != "restates"
    assert (
        compare("Al has been teetotal since 2019", "Al has been sober since 2019", 1).relation == "restates"
    )


@pytest.mark.parametrize(
    "series",
    [
        "Order {n} shipped",
        "Fact number {n} about the garden",
        "Note {n}: the value is {m}",
        "Invoice INV-{n} is for ${m}",
        "Room {n} has {m} chairs",
        "I fixed bug {n}",
    ],
)
def test_members_of_a_numbered_series_leave_each_other_alone(series):
    texts = [series.format(n=n, m=40 + n % 7) for n in (1, 2, 12, 1041, 1042, 2024)]
    assert {compare(old, new, 0.97).relation for old, new in combinations(texts, 2)} == {"compatible"}


def test_one_member_of_a_series_can_still_be_contradicted(judge):
    assert judge("Room 12 has 40 chairs", "Room 12 has 45 chairs").relation == "conflicts"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Ich wohne in Berlin", "Ich wohne jetzt in Lissabon"),
        ("Mi hermana vive en Madrid", "Mi hermana no vive en Madrid"),
        ("我住在北京", "我住在上海"),
        ("Я живу в Москве", "В Москве я живу"),
    ],
)
def test_other_languages_fold_only_when_equal_and_never_conflict(old, new):
    assert compare(old, new, 0.99).relation == "compatible"
    assert compare(old, f" {old.upper()}. ", 0.99).relation == "restates"


@pytest.mark.parametrize(
    "old", ["I live in Berlin and I have two cats", "I live in Berlin. My daughter is called Mia."]
)
def test_a_change_does_not_displace_a_statement_with_other_facts(judge, old):
    assert not displaces(judge(old, "I live in Lisbon now"))
    assert displaces(judge("I live in Berlin", "I live in Lisbon now"))


@pytest.mark.parametrize(
    "old",
    ["Petra is a dentist", "Petra is 52", "Petra is my cousin", "Petra keeps goats", "Petra likes opera"],
)
@pytest.mark.parametrize(
    "new",
    ["Petra moved to Graz", "Petra switched to oat milk", "Petra now teaches salsa", "Petra quit chess"],
)
def test_a_change_in_one_respect_leaves_the_subjects_other_facts(judge, old, new):
    assert not displaces(judge(old, new))


def test_a_doubtful_conflict_opens_a_tension_and_keeps_both(api):
    api.write("The rent is 900 a month, and it includes water")
    reply = api.write("The rent is 950 a month now")
    assert (len(reply["tensions"]), reply["superseded"]) == (1, [])


def test_a_change_supersedes_though_its_tense_moves_the_date(api):
    api.write("The marketing budget for Q3 is $40,000")
    assert len(api.write("Q3 marketing budget got cut to $25,000")["superseded"]) == 1


def test_a_long_passage_folds_only_when_equal():
    passage = "The rent is 1450 a month. " * 2000
    assert compare(passage, passage.lower(), 1).relation == "restates"
    assert compare(passage, passage + "The rent is 1480 a month.", 1).relation == "compatible"


@pytest.mark.parametrize(
    ("text", "announced"),
    [
        ("I no longer drink coffee", True),
        ("Standup has moved to 10:15", True),
        ("Actually, I was born in 1991", True),
        ("I live in Lisbon", False),
        ("Logs are deleted after a week", False),
        ("I never moved house", False),
    ],
)
def test_a_change_is_announced_in_words(text, announced):
    assert announces_change(text) is announced


@pytest.mark.parametrize(
    ("old", "new"),
    [("I'm based in Toronto", "I just moved to Nairobi"), ("My manager is Tobias", "I report to Hana now")],
)
def test_rivals_with_no_word_in_common_share_a_key(old, new):
    assert set(claim_keys(old)) & set(claim_keys(new))
    assert not set(claim_keys(old)) & set(claim_keys("My sister lives in Ghent"))


def test_the_canonical_form_ignores_typing_but_not_meaning():
    assert canonical("  Ｉ  like “Tea”! ") == canonical('i like "tea"')
    assert canonical("The area is 10²") != canonical("The area is 102")
    assert canonical("Set API_KEY") != canonical("Set api_key")


def test_the_question_quotes_both_sides_on_one_short_line():
    asked = question("I live in\nBerlin.", "I live in Lisbon " * 100)
    assert "“I live in Berlin”" in asked and "I live in Lisbon" in asked
    assert "\n" not in asked and len(asked) < 320


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Max is my brother", "Cap is my brother"),
        ("my dog is called buddy", "my dog is called pal"),
        ("I work at Target", "I work at Goal"),
        ("The default branch is main", "The default branch is primary"),
        ("I drink water", "I drink still water"),
        ("I play LoL on weekends", "I play WoW on weekends"),
        ("I like animals", "I like animation"),
        ("The file size is 40", "The file count is 40"),
        ("Ana is 7 and Ben is 9", "Ana is 9 and Ben is 7"),
    ],
)
def test_a_name_or_a_meant_word_is_not_folded_into_its_lookalike(old, new):
    assert compare(old, new, 0.95).relation != "restates"
    assert compare(new, old, 0.95).relation != "restates"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The rent is 900", "The garage rent is now 60"),
        ("My dentist is Dr Lee", "My son's dentist is now Dr Okafor"),
        ("I eat meat", "I no longer eat red meat"),
        ("I wake at 6", "I now wake at 9 on Sundays"),
        ("My manager is Dana", "My manager is now on leave"),
    ],
)
def test_a_change_to_something_narrower_or_else_replaces_nothing(old, new):
    found = compare(old, new, 0.85)
    assert found.relation != "conflicts" or found.doubtful


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The client retries 3 times", "The customer retries 3 times"),
        ("I have a tablet", "I have a pill"),
        ("Doc is my horse", "Doctor is my horse"),
        ("My application was rejected", "My app was rejected"),
        ("I visit the site every Monday", "I visit the website every Monday"),
        ("I look after my mum", "I manage my mum"),
        ("The salad contains nuts", "The salad comes with nuts"),
        ("I have a gardener", "I have a garden"),
        ("The booking is in my bag", "The book is in my bag"),
        ("I'm a nurse", "I'm nursing"),
        ("I have fish", "I eat fish"),
        ("I pay 20 an hour", "I earn 20 an hour"),
        ("I offer refunds", "I accept refunds"),
    ],
)
def test_a_synonym_with_a_second_sense_does_not_fold_by_itself(old, new):
    assert compare(old, new, 0.95).relation != "restates"
    assert compare(new, old, 0.95).relation != "restates"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Acme is our biggest client", "Acme is our biggest customer"),
        ("I take two tablets a day", "I take two pills a day"),
        ("I have porridge for breakfast", "I eat porridge for breakfast"),
        ("The train leaves at quarter to eight", "The train leaves at 7:45"),
        ("Dinner is at 7pm", "Dinner is at 7 in the evening"),
        ("Tom is older than Ana", "Ana is younger than Tom"),
        ("I'm scared of spiders", "Spiders scare me."),
        ("I'm flying to Rome on Monday", "I fly to Rome on Monday"),
        ("I gave Mia the keys", "I gave the keys to Mia"),
        ("Expense reports go to Marta", "Send expense reports to Marta"),
        ("Jo is my colleague", "Jo is one of my coworkers"),
        ("I've lived here for five years", "I have been living here for 5 years"),
    ],
)
def test_a_rewording_folds_where_its_sense_is_clear(old, new):
    assert compare(old, new, 0.9).relation == "restates"


@pytest.mark.parametrize(
    ("vague", "owned"),
    [
        ("The car is red", "My car is red"),
        ("The flat has two bedrooms", "Our flat has two bedrooms"),
        ("I have a house in Leeds", "I own a house in Leeds"),
    ],
)
def test_saying_whose_it_is_adds_something(vague, owned):
    assert compare(vague, owned, 0.95).relation != "restates"
    assert compare(owned, vague, 0.95).relation == "restates"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I'm a nurse", "I'm now a volunteer firefighter"),
        ("I'm a teacher", "I'm now a student"),
        ("I'm Irish", "I'm now Canadian"),
        ("I work at Tesco", "I started a second job at Costa"),
        ("I work at Acme", "I joined Greenpeace"),
        ("I swim on Mondays", "I now swim on Fridays"),
        ("I live in Leeds", "I'm in Paris now"),
        ("We ship to Canada", "We now ship to Mexico"),
        ("The app is available in English", "The app is now available in German"),
        ("My boss is Greg", "My boss is actually Scottish"),
        ("I'm allergic to peanuts", "Actually I'm allergic to cats"),
    ],
)
def test_a_new_value_replaces_nothing_where_both_may_hold(judge, old, new):
    assert not displaces(judge(old, new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("My manager is Dana", "My manager is now Luis"),
        ("I work at Acme", "I now work at Globex"),
        ("I keep notes in Notion", "I keep notes in Obsidian now"),
        ("Reply in English", "Reply in Spanish from now on"),
        ("We release on Tuesdays", "We release on Thursdays now"),
        ("Lena owns the billing service", "Piotr owns the billing service now"),
    ],
)
def test_a_new_value_replaces_the_old_where_there_is_room_for_one(judge, old, new):
    assert displaces(judge(old, new))


@pytest.mark.parametrize(
    "frame",
    [
        "Run the linter before deploying {name}",
        "Tell Sam when {name} fails",
        "Anna owns project {name}",
        "We decided that the billing team owns project {name}",
        "I meet {name} every {day}",
        "We charge {name} {number} an hour",
        "The {name} service listens on port {number}",
        "I first tried sailing with {name} on a trip to Porto",
        "{name} is older than me",
    ],
)
def test_facts_about_differently_named_things_leave_each_other_alone(judge, frame):
    first = frame.format(name="Atlas", day="Monday", number=90)
    assert judge(first, frame.format(name="Hermes", day="Friday", number=120)).relation in KEPT_APART


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I meet Priya every Monday", "I meet Priya every Thursday now"),
        ("We charge Acme 90 an hour", "We charge Acme 120 an hour"),
        ("Run the linter before deploying Atlas", "Don't run the linter before deploying Atlas"),
        ("Tom is older than Ana", "Tom is younger than Ana"),
    ],
)
def test_one_named_thing_can_still_be_contradicted(judge, old, new):
    assert judge(old, new).relation == "conflicts"


def test_an_unknown_frame_stops_opening_tensions_once_it_is_a_list(api):
    for name in ("Lou", "Bea", "Omar", "Ida", "Kit", "Noor"):
        api.remember(f"Send the weekly report to {name}")
    assert 0 < len(api.tensions()) <= 3


def test_a_fact_that_contradicts_several_unlike_ones_is_no_list(api):
    for fact in ("I have a dog called Rex", "My cat is called Miso", "Our rabbit is called Clover"):
        api.remember(fact)
    assert len(api.write("I don't have any pets")["tensions"]) == 3


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I sold Tesla shares", "I sold shares to Tesla"),
        ("I bought Acme shares", "I bought shares for Acme"),
        ("The bus leaves at quarter to one am", "The bus leaves at 12:45pm"),
        ("Jo is one of my s", "Jo is my friend"),
    ],
)
def test_what_only_looks_like_a_rephrasing_is_not_folded(old, new):
    assert compare(old, new, 0.95).relation != "restates"
