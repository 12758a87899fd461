"""The commands on memories, against a server and on the local store."""

import io
import subprocess
import sys

import pytest

from tests.support.commands import answer, run, said


def contents(*options):
    return [memory["content"] for memory in answer("list", *options)["memories"]]


def test_what_is_remembered_is_recalled_listed_counted_and_put_in_context_for_its_user_only(remote):
    stored = answer("remember", "I", "keep bees", "--user", "ana", "--metadata", '{"hives": 3}')["stored"][0]
    assert remote.memory(stored["id"])["metadata"] == {"hives": 3}
    assert "I keep bees" in said("recall", "bees", "--user", "ana")
    assert answer("recall", "bees", "--user", "ana", "--explain")["results"][0]["explain"]
    assert "why: " in said("recall", "bees", "--user", "ana", "--explain")
    assert "I keep bees" in said("context", "honey?", "--user", "ana")
    assert answer("stats", "--user", "ana")["memories"]["total"] == 1
    assert "1 memory" in said("stats", "--user", "ana")
    assert contents("--user", "ana") == ["I keep bees"]
    assert answer("recall", "bees", "--user", "bo") == {"results": [], "empty": True}


def test_a_conflict_names_the_command_that_shows_it(remote):
    said("remember", "My rent is 1450 euros", "--user", "ana b")
    assert "`everken tensions --user 'ana b'`" in said("remember", "My rent is 1480 euros", "--user", "ana b")


def test_as_of_recalls_what_held_then(remote):
    said("remember", "I live in Porto", "--topic", "home", "--at", "2020-01-01")
    assert "Now history" in said("remember", "I live in Oslo", "--topic", "home", "--at", "2024-01-01")
    then = said("recall", "where do I live", "--as-of", "2022-06-01")
    assert "Porto" in then
    assert "Oslo" not in then


def test_a_list_says_when_there_is_more(remote):
    for text in ("I keep bees", "The staging host is s1"):
        remote.remember(text)
    assert answer("list", "--limit", "1")["truncated"]
    assert len(contents("--limit", "0")) == 2


def test_forgetting_can_be_undone_until_it_is_a_purge(remote):
    id = remote.remember("I keep bees")["id"]
    said("forget", id)
    assert contents() == []
    said("forget", id, "--undo")
    assert contents() == ["I keep bees"]
    said("forget", id, "--purge")
    assert run("forget", id, "--undo").code == 3


def test_a_tension_is_listed_and_settled(remote):
    said("remember", "My rent is 1450 euros")
    assert "Conflict" in said("remember", "My rent is 1480 euros")
    (tension,) = answer("tensions")["tensions"]
    assert "1450" in said("tensions")
    said("tensions", tension["id"], "--keep", "b")
    assert contents() == ["My rent is 1480 euros"]


def test_standard_input_is_remembered(remote, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("First line\nsecond line\n"))
    said("remember", "-")
    assert contents() == ["First line\nsecond line"]


@pytest.mark.parametrize("command", [["list"], ["recall", "bees"], ["context"], ["list", "--json"]])
def test_text_is_never_markup_or_a_control_sequence(remote, command):
    remote.remember("I keep [bold]bees[/] :smile: \x1b]0;title\x07 \x9b2J")
    out = said(*command)
    assert "[bold]bees[/] :smile:" in out
    assert not set(out) & {"\x1b", "\x07", "\x9b"}


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["remember", " "], 2, "content"),
        (["remember", "x", "--metadata", "{"], 2, "--metadata"),
        (["recall", "x", "--as-of", "soon"], 2, "ISO 8601"),
        (["recall"], 2, "query"),
        (["tensions", "--keep", "a"], 2, "id"),
        (["forget", "mem_0"], 3, "No such memory"),
    ],
)
def test_a_mistake_gets_its_cause_and_its_exit_code(remote, arguments, code, cause):
    result = run(*arguments)
    assert (result.code, result.out) == (code, "")
    assert cause in result.err


def test_a_bad_key_and_a_stopped_server_have_codes_of_their_own(remote, monkeypatch, closed_url):
    monkeypatch.setenv("EVERKEN_KEY", "evk_wrong")
    assert run("list").code == 4
    monkeypatch.setattr("everken.client.wire._FIRST_WAIT", 0)
    monkeypatch.setenv("EVERKEN_URL", closed_url)
    result = run("list")
    assert result.code == 5
    assert "everken serve" in result.err


def test_with_no_url_the_local_store_is_used_as_the_tenant_of_the_key(monkeypatch):
    said("remember", "I keep bees")
    monkeypatch.setenv("EVERKEN_KEY", answer("tenants", "create", "acme")["key"])
    assert contents() == []
    monkeypatch.setenv("EVERKEN_KEY", "evk_of_another_server")
    result = run("list")
    assert (result.code, result.out) == (4, "")
    assert "EVERKEN_URL is not set" in result.err


def test_a_revoked_key_is_refused_by_the_local_store_and_does_not_open_the_default_tenant(monkeypatch):
    said("remember", "I keep bees")
    acme = answer("tenants", "create", "acme")
    answer("keys", "revoke", acme["key"])
    monkeypatch.setenv("EVERKEN_KEY", acme["key"])
    result = run("list")
    assert (result.code, result.out) == (4, "")


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "everken", "--help"]
    shown = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in shown.stderr.splitlines()}
    assert "recall" in shown.stdout
    assert "typer" in loaded
    assert not loaded & {"numpy", "pydantic", "httpx", "rich", "fastapi", "msgspec", "sqlite3", "dateutil"}
