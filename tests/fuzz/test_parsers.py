"""Whatever stands in a filter, a cursor, a time or a line of an export, it is read or refused."""

import base64
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from everken.api.times import as_iso, read_time
from everken.domain import limits
from everken.domain.where import MISSING, OPERATORS, Comparison
from everken.language.passages import PASSAGE_BYTES, passages
from tests.fuzz.growth import FRAGMENTS, READERS
from tests.isolation.owner import new_owner
from tests.isolation.suite import OWNER
from tests.support.api import new_tenant

EDGES = [2**63, -(2**63) - 1, 10**400, 1e308, -1, limits.EARLIEST, limits.LATEST, limits.LATEST + 1]
TIMES = [
    "0001-01-01T00:00+23:59",
    "9999-12-31",
    "2027-02-30",
    "2027-W01-1",
    "²",
    "٣",
    "-",
    "9" * 5_000,
    "1e9",
]
WORDS = [*TIMES, "", "*", "a", "a.b", "\0", "\ud800", "mem_" + "0" * 32, "tension_" + "0" * 32, OWNER]
FIELDS = ["AND", "OR", "NOT", "a", "a.b", "", "\ud800", "metadata", "user_id", "agent_id", "app_id", "run_id"]
FIELDS += ["created_at", "updated_at", "categories", "keywords", "memory_ids", "icontains", *OPERATORS]

scalars = st.none() | st.booleans() | st.integers(-2, 2) | st.floats() | st.sampled_from(EDGES + WORDS)
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(FIELDS), inner, max_size=2),
    max_leaves=5,
)
operands = scalars | st.lists(scalars, max_size=3)
tests = operands | st.dictionaries(
    st.sampled_from([*OPERATORS, "icontains"]), operands, min_size=1, max_size=2
)
trees = st.recursive(
    st.dictionaries(st.sampled_from(FIELDS), tests | values, min_size=1, max_size=1),
    lambda inner: st.dictionaries(
        st.sampled_from(FIELDS[:3]), st.lists(inner, min_size=1, max_size=2), max_size=2
    ),
    max_leaves=3,
)
soup = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=20).map("".join)


@pytest.fixture
def owner(backend):
    """A user with a record of every kind."""
    api = new_owner(backend).tenant.user(OWNER)
    for value in (1, "a", [1, "a"], {"b": 1.5}, None):
        api.remember(f"The bird in cage {value} sings", metadata={"a": value})
    api.ok("PATCH", f"/v1/memories/{api.remember('I live in Oslo')['id']}", {"content": "I live in Bergen"})
    api.remember("I live in Lisbon")
    return api


def answer(api, method, path, body=None, **params):
    """The body is encoded here, since httpx would not send a lone surrogate or NaN."""
    response = api.request(method, path, content=body and json.dumps(body), params=params)
    assert response.status_code < 500, (method, path)
    return response


def test_any_tree_filters_or_is_refused(owner, seeded):
    @seeded(80)
    @given(trees)
    def check(tree):
        answer(owner, "POST", "/v1/recall", {"query": "bird", "where": tree})
        answer(owner, "GET", "/v1/memories", where=json.dumps(tree))
        answer(owner, "POST", "/mem0/v3/memories/", {"filters": tree})

    check()


def test_looking_a_value_up_agrees_with_trying_each_option(seeded):
    few = st.sampled_from([None, True, False, 0, 1, 1.0, "1", [], {}, [1], [True], {"a": [1]}, {"a": [1.0]}])

    @seeded(100)
    @given(few | st.just(MISSING), st.lists(few, max_size=4))
    def check(value, options):
        comparison = Comparison("a", "in", options)
        assert comparison.tester()(value) == comparison.holds(value)

    check()


def test_any_cursor_gives_a_page_or_is_refused(owner, seeded):
    forged = st.tuples(st.sampled_from(WORDS), st.sampled_from([0, 1, 7, 2**31, *EDGES])) | values

    @seeded(30)
    @given(forged.map(lambda value: base64.urlsafe_b64encode(json.dumps(value).encode()).decode()) | soup)
    def check(cursor):
        for name in ("memories", "tensions", "export", "users", "entities", "jobs"):
            answer(owner, "GET", f"/v1/{name}", cursor=cursor)

    check()


def test_a_changed_export_is_refused_or_can_be_read_in_every_dialect(owner, seeded):
    lines = [json.loads(line) for line in owner.request("GET", "/v1/export").text.splitlines()]
    ids = [line["id"] for line in lines if "id" in line]
    places = [(at, name) for at, line in enumerate(lines) for name in line]

    @seeded(40)
    @given(
        st.sampled_from(places), st.sampled_from(ids) | st.lists(st.sampled_from(ids), max_size=2) | operands
    )
    def check(place, value):
        api = new_tenant(owner.backend)
        at, name = place
        changed = [*lines[:at], lines[at] | {name: value}, *lines[at + 1 :]]
        response = api.request("POST", "/v1/import", content="\n".join(map(json.dumps, changed)))
        assert response.status_code < 500
        if response.is_success:
            for path in ("/v1/export", "/v1/tensions", "/v1/self-model", "/api/memories"):
                assert answer(api, "GET", path).is_success
            for path in ("/v1/context", "/mem0/v3/memories/"):
                assert api.request("POST", path, {}).is_success
            answer(api, "POST", "/api/recall", {"query": "which bird"})
            answer(api, "GET", f"/v1/memories/{lines[at].get('id')}/history")
            answer(api, "DELETE", f"/v1/memories/{lines[at].get('id')}")

    check()


def test_a_time_that_is_read_can_be_written_and_read_again(seeded):
    @seeded(200)
    @given(scalars | st.text("0129-:T+Z.W ", max_size=26) | st.datetimes(timezones=st.timezones()).map(str))
    def check(spelling):
        try:
            time = read_time(spelling)
        except ValueError as error:
            assert "ISO 8601" in str(error)
        else:
            assert read_time(as_iso(time)) == time

    check()


def test_every_reader_takes_any_mix_of_fragments(seeded):
    @seeded(150)
    @given(soup)
    def check(text):
        for read in READERS.values():
            read(text)

    check()


def test_passages_fit_and_lose_no_character(seeded):
    @seeded(50)
    @given(soup, st.integers(1, 100))
    def check(fragment, times):
        found = passages(fragment * times)
        assert all(len(passage.encode()) <= PASSAGE_BYTES for passage in found)
        kept = iter("".join(found))
        assert all(character in kept for character in "".join((fragment * times).split()))

    check()
