"""`everken mcp` and `everken connect`."""

import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import quote

import typer

from everken.cli.opening import settings_in_use
from everken.cli.project import project_name
from everken.domain.errors import EverkenError, InvalidRequest

if TYPE_CHECKING:
    from everken.api.tools.results import Result
    from everken.api.tools.server import Runner

Project = Annotated[
    str | None,
    typer.Option(
        metavar="[NAME]",
        help="Write to this project's space, and also read @default. With no name, the git remote's.",
    ),
]

_TIMEOUT_SECONDS = 60


class Agent(StrEnum):
    claude = "claude"
    cursor = "cursor"


_FILES = {Agent.claude: ".mcp.json", Agent.cursor: ".cursor/mcp.json"}
_VARIABLE = {Agent.claude: "${%s}", Agent.cursor: "${env:%s}"}


def mcp(project: Project = None) -> None:
    """Serve the MCP tools on stdio, from the store under EVERKEN_HOME, or from EVERKEN_URL if it is set."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from everken.api.tools.server import serve_stdio
    from everken.domain.space import DEFAULT_USER

    user, also_from = (None, ()) if project is None else (f"project:{project_name(project)}", (DEFAULT_USER,))
    url, key = os.environ.get("EVERKEN_URL"), os.environ.get("EVERKEN_KEY", "").strip()
    with _remote(url, key, user, also_from) if url else _local(key, user, also_from) as run:
        serve_stdio(run)


def connect(agent: Agent, project: Project = None) -> None:
    """Print the configuration that gives Claude Code or Cursor these memory tools."""
    from everken.client.clients import base_url

    given = os.environ.get("EVERKEN_URL")
    url = str(base_url(given)) if given else ""
    server: dict[str, object]
    if url and project is None:
        key = _VARIABLE[agent] % "EVERKEN_KEY"
        server = {"type": "http", "url": f"{url}/mcp", "headers": {"Authorization": f"Bearer {key}"}}
    else:
        # -P keeps the modules of the project that the agent works in from shadowing ours.
        arguments = ["-P", "-m", "everken", "mcp"]
        arguments += [] if project is None else [f"--project={project_name(project)}"]
        server = {"type": "stdio", "command": sys.executable, "args": arguments, "env": _settings(agent, url)}
    print(json.dumps({"mcpServers": {"everken": server}}, indent=2))
    print(f"Save this as {_FILES[agent]} in your project, or merge it into that file.", file=sys.stderr)


def _settings(agent: Agent, url: str) -> dict[str, str]:
    """Keys and secrets are referred to, never printed: the file is often committed."""
    if url:
        return {"EVERKEN_URL": url, "EVERKEN_KEY": _VARIABLE[agent] % "EVERKEN_KEY"}
    settings = {
        name: _VARIABLE[agent] % name if name.endswith(("KEY", "SECRET")) else value
        for name, value in sorted(os.environ.items())
        if name.startswith("EVERKEN_") and value
    }
    if home := settings.get("EVERKEN_HOME"):
        settings["EVERKEN_HOME"] = str(Path(home).expanduser().absolute())
    return settings


@contextmanager
def _local(key: str, user: str | None, also_from: tuple[str, ...]) -> Iterator["Runner"]:
    from everken.api.tools.results import failure, run_tool
    from everken.engine.core import Call
    from everken.local import local_caller, running

    with running(settings_in_use()[0]) as engine:

        def run(name: str, arguments: Mapping[str, Any]) -> "Result":
            try:
                call = Call(local_caller(engine, key), user, also_from)
            except EverkenError as error:
                return failure(str(error))
            return run_tool(engine, call, name, arguments)

        yield run


@contextmanager
def _remote(url: str, key: str, user: str | None, also_from: tuple[str, ...]) -> Iterator["Runner"]:
    import httpx

    from everken.api.tools.relay import relay
    from everken.client.clients import base_url

    if not (key and key.isascii() and key.isprintable()):
        raise InvalidRequest("EVERKEN_KEY: must hold a key, since EVERKEN_URL is set")
    headers = {"Authorization": f"Bearer {key}"}
    if user:
        headers |= {"X-User-ID": quote(user, safe=""), "X-Also-From": ",".join(also_from)}
    with httpx.Client(base_url=base_url(url), headers=headers, timeout=_TIMEOUT_SECONDS) as http:
        yield partial(relay, http)
