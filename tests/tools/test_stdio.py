"""`everken mcp` and `everken connect`, as an agent's host runs them."""

import asyncio
import json
import os
import subprocess
import sys

import httpx
import pytest
from mcp import Client, StdioServerParameters
from typer.testing import CliRunner

from everken.api.tools.relay import relay
from everken.cli.main import app
from everken.cli.project import project_name
from everken.client.errors import ClientError
from everken.domain.errors import InvalidRequest
from tests.tools.session import call, use_every_tool


def on_stdio(session, arguments, settings, folder=None, mode="auto"):
    async def run():
        server = StdioServerParameters(
            command=sys.executable, args=arguments, env=os.environ | settings, cwd=folder
        )
        async with Client(server, mode=mode) as client:
            return await session(client)

    return asyncio.run(run())


def repository(folder, remote=None):
    subprocess.run(["git", "init", "-q", folder], check=True)
    if remote:
        subprocess.run(["git", "-C", folder, "remote", "add", "origin", remote], check=True)
    return folder


def connect(*arguments, **settings):
    result = CliRunner().invoke(app, ["connect", *arguments], env=settings, catch_exceptions=False)
    return json.loads(result.stdout)["mcpServers"]["everken"]


def test_the_local_store_needs_no_server_and_a_project_also_reads_the_default_space(tmp_path):
    home = {"EVERKEN_HOME": str(tmp_path / "home")}
    on_stdio(use_every_tool, ["-m", "everken", "mcp"], home, mode="legacy")

    async def in_project(client):
        return (await call(client, "memory_recall", query="where do I live"))["memories"][0]["content"]

    (tmp_path / "mcp.py").write_text("raise SystemExit('The project shadowed the SDK.')")
    server = connect("claude", "--project", "shop", **home)
    assert on_stdio(in_project, server["args"], server["env"], tmp_path) == "I live in Berlin"


def test_with_a_url_calls_go_to_the_service_in_the_projects_space(api, backend, tmp_path):
    api.remember("I prefer tabs to spaces")

    async def session(client):
        await use_every_tool(client)
        assert (await call(client, "memory_recall", query="tabs or spaces"))["memories"]

    settings = {"EVERKEN_URL": backend.url, "EVERKEN_KEY": api.key, "EVERKEN_HOME": str(tmp_path / "home")}
    folder = repository(tmp_path / "clone", "git@git.example:acme/shop.git")
    on_stdio(session, ["-m", "everken", "mcp", "--project"], settings, folder)
    assert api.user("project:git.example/acme/shop").contents() == ["I live in Berlin"]
    assert api.contents() == ["I prefer tabs to spaces"]
    assert not (tmp_path / "home").exists()


def test_a_wrong_key_or_address_is_a_tool_error_that_names_the_setting(backend, closed_url):
    for url, expected in [
        (backend.url, "Check EVERKEN_KEY"),
        (f"{backend.url}/v1", "not as Everken does"),
        (closed_url, "Check EVERKEN_URL"),
    ]:
        with httpx.Client(base_url=url, headers={"Authorization": "Bearer evk_wrong"}) as http:
            result = relay(http, "memory_recall", {"query": "bees"})
        assert result["isError"] and expected in result["content"][0]["text"]


@pytest.mark.parametrize(
    ("settings", "name"),
    [({"EVERKEN_URL": "http://127.0.0.1"}, "KEY"), ({"EVERKEN_URL": "nowhere", "EVERKEN_KEY": "k"}, "URL")],
)
def test_a_bad_setting_stops_the_start(settings, name):
    with pytest.raises((InvalidRequest, ClientError), match=name):
        CliRunner().invoke(app, ["mcp"], env=settings, catch_exceptions=False)


@pytest.mark.parametrize(
    ("remote", "name"),
    [
        ("git@git.example:Acme/Shop.git", "git.example/acme/shop"),
        ("https://kim:p@ssword@git.example/acme/shop/", "git.example/acme/shop"),
        ("ssh://git@git.example:2222/acme/shop.git", "git.example/acme/shop"),
        ("/srv/git/shop.git", "clone"),
        ("../shop.git", "clone"),
        (None, "clone"),
    ],
)
def test_every_clone_names_the_same_project_and_no_password(tmp_path, monkeypatch, remote, name):
    (inner := repository(tmp_path / "clone", remote) / "src").mkdir()
    monkeypatch.chdir(inner)
    assert project_name("") == name


@pytest.mark.parametrize(("agent", "key"), [("claude", "${EVERKEN_KEY}"), ("cursor", "${env:EVERKEN_KEY}")])
def test_connect_refers_to_keys_and_never_prints_them(agent, key):
    settings = {"EVERKEN_URL": "https://memory.example/", "EVERKEN_KEY": "evk_secret"}
    server = connect(agent, **settings)
    assert (server["url"], server["headers"]) == (
        "https://memory.example/mcp",
        {"Authorization": f"Bearer {key}"},
    )
    assert connect(agent, "--project", **settings)["env"]["EVERKEN_KEY"] == key
    assert "hush" not in json.dumps(connect(agent, EVERKEN_MODEL_KEY="hush", EVERKEN_SESSION_SECRET="hush"))
