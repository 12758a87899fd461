"""Each way of calling Everken, as methods named after features. One that it lacks is not there."""

import json
import os
import subprocess
import sys
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import quote

from benchmarks.connection import Connection
from everken import Client

LIMIT = 10
PAGE = 50
WHERE = {"shelf": {"in": [3, 4]}}
NEWER_MCP = "2026-07-28"
_LINES_A_CALL = 1_000


class _Http:
    def __init__(self, url: str, key: str) -> None:
        self._call = Connection(url, key).call


class V1(_Http):
    def remember(self, user: str, text: str) -> Any:
        return self._call("POST", "/v1/memories", user, {"items": [{"content": text}]})["stored"][0]["id"]

    def turn(self, user: str, text: str) -> Any:
        return self._call("POST", "/v1/turns", user, {"userMessage": text, "assistantResponse": "Noted."})

    def recall(self, user: str, query: str) -> Any:
        return self._call("POST", "/v1/recall", user, {"query": query, "limit": LIMIT})

    def filtered(self, user: str, query: str) -> Any:
        return self._call("POST", "/v1/recall", user, {"query": query, "limit": LIMIT, "where": WHERE})

    def context(self, user: str, message: str) -> Any:
        return self._call("POST", "/v1/context", user, {"userMessage": message})

    def list(self, user: str) -> Any:
        return self._call("GET", f"/v1/memories?limit={PAGE}", user)

    def counts(self, user: str) -> Any:
        return self._call("GET", "/v1/stats", user)

    def entities(self, user: str) -> Any:
        return self._call("GET", "/v1/entities", user)

    def update(self, user: str, id: str, text: str) -> Any:
        return self._call("PATCH", f"/v1/memories/{id}", user, {"content": text})["memory"]["id"]

    def forget(self, user: str, id: str) -> Any:
        return self._call("DELETE", f"/v1/memories/{id}", user)

    def wipe(self, user: str) -> Any:
        return self._call("DELETE", f"/v1/users/{quote(user)}", user)


class Verbs(_Http):
    def remember(self, user: str, text: str) -> Any:
        return self._call("POST", "/api/remember", user, {"content": text})["memory_id"]

    def recall(self, user: str, query: str) -> Any:
        return self._call("POST", "/api/recall", user, {"query": query, "limit": LIMIT})

    def filtered(self, user: str, query: str) -> Any:
        body = {"query": query, "limit": LIMIT, "memory_type": "semantic"}
        return self._call("POST", "/api/recall", user, body)

    def list(self, user: str) -> Any:
        return self._call("GET", f"/api/memories?limit={PAGE}", user)

    def counts(self, user: str) -> Any:
        return self._call("GET", "/api/memories/counts", user)

    def update(self, user: str, id: str, text: str) -> Any:
        return self._call("POST", "/api/update", user, {"memory_id": id, "content": text})["new_memory_id"]

    def forget(self, user: str, id: str) -> Any:
        return self._call("POST", "/api/forget", user, {"memory_id": id})

    def wipe(self, user: str) -> Any:
        return self._call("DELETE", "/api/memories/wipe", user)


class Tools(_Http):
    def remember(self, user: str, text: str) -> Any:
        return self._tool(user, "memory_remember", content=text)["id"]

    def recall(self, user: str, query: str) -> Any:
        return self._tool(user, "memory_recall", query=query, limit=LIMIT)

    def filtered(self, user: str, query: str) -> Any:
        return self._tool(user, "memory_recall", query=query, limit=LIMIT, kinds=["fact"])

    def context(self, user: str, message: str) -> Any:
        return self._tool(user, "memory_context", userMessage=message)

    def update(self, user: str, id: str, text: str) -> Any:
        return self._tool(user, "memory_update", factId=id, content=text)["id"]

    def forget(self, user: str, id: str) -> Any:
        return self._tool(user, "memory_forget", factId=id)

    def _tool(self, user: str, name: str, **arguments: object) -> Any:
        return self._send(user, {"name": name, "arguments": arguments}, {})

    def _send(self, user: str, params: dict[str, Any], headers: dict[str, str]) -> Any:
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        return self._call("POST", "/mcp", user, body, headers)["result"]["structuredContent"]


class NewerTools(Tools):
    """The revision of MCP that has no handshake, and so sends an envelope with each call."""

    def _tool(self, user: str, name: str, **arguments: object) -> Any:
        envelope = {
            "io.modelcontextprotocol/protocolVersion": NEWER_MCP,
            "io.modelcontextprotocol/clientCapabilities": {},
        }
        headers = {"MCP-Protocol-Version": NEWER_MCP, "Mcp-Method": "tools/call", "Mcp-Name": name}
        return self._send(user, {"name": name, "arguments": arguments, "_meta": envelope}, headers)


class Mem0(_Http):
    def remember(self, user: str, text: str) -> Any:
        return self._post(user, "add/", messages=text, infer=False)["results"][0]["id"]

    def turn(self, user: str, text: str) -> Any:
        return self._post(user, "add/", messages=text)

    def recall(self, user: str, query: str) -> Any:
        return self._post(user, "search/", query=query, top_k=LIMIT)

    def filtered(self, user: str, query: str) -> Any:
        return self._post(user, "search/", query=query, top_k=LIMIT, metadata={"shelf": 3})

    def list(self, user: str) -> Any:
        return self._post(user, f"?page_size={PAGE}")

    def update(self, user: str, id: str, text: str) -> Any:
        return self._call("PUT", f"/mem0/v1/memories/{id}/", user, {"text": text})["id"]

    def forget(self, user: str, id: str) -> Any:
        return self._call("DELETE", f"/mem0/v1/memories/{id}/", user)

    def wipe(self, user: str) -> Any:
        return self._call("DELETE", f"/mem0/v1/memories/?user_id={quote(user)}", user)

    def _post(self, user: str, path: str, **body: object) -> Any:
        return self._call("POST", f"/mem0/v3/memories/{path}", user, body | {"user_id": user})


class PythonClient:
    def __init__(self, client: Client) -> None:
        self._client = client

    def remember(self, user: str, text: str) -> Any:
        return self._client.remember(text, user=user).stored[0].id

    def turn(self, user: str, text: str) -> Any:
        return self._client.learn(text, "Noted.", user=user)

    def recall(self, user: str, query: str) -> Any:
        return self._client.recall(query, limit=LIMIT, user=user)

    def filtered(self, user: str, query: str) -> Any:
        return self._client.recall(query, limit=LIMIT, where=WHERE, user=user)

    def context(self, user: str, message: str) -> Any:
        return self._client.context(message, user=user)

    def list(self, user: str) -> Any:
        return [*islice(self._client.memories(user=user), PAGE)]

    def counts(self, user: str) -> Any:
        return self._client.stats(user=user)

    def update(self, user: str, id: str, text: str) -> Any:
        return self._client.update(id, content=text, user=user).id

    def forget(self, user: str, id: str) -> Any:
        return self._client.forget(id, user=user)

    def wipe(self, user: str) -> Any:
        return self._client.erase_user(user)

    def export(self, user: str, path: Path) -> None:
        with path.open("wb") as file:
            file.writelines(line + b"\n" for line in self._client.export(user=user))

    def load(self, user: str, path: Path) -> None:
        with path.open("rb") as file:
            while lines := [line.rstrip() for line in islice(file, _LINES_A_CALL)]:
                self._client.import_lines(lines, user=user)


class CommandLine:
    """A new process for each call, which talks to the server."""

    def __init__(self, url: str, key: str) -> None:
        self._environment = os.environ | {"EVERKEN_URL": url, "EVERKEN_KEY": key}

    def remember(self, user: str, text: str) -> Any:
        return self._run(user, "remember", text)["stored"][0]["id"]

    def recall(self, user: str, query: str) -> Any:
        return self._run(user, "recall", query)

    def context(self, user: str, message: str) -> Any:
        return self._run(user, "context", message)

    def list(self, user: str) -> Any:
        return self._run(user, "list", f"--limit={PAGE}")

    def counts(self, user: str) -> Any:
        return self._run(user, "stats")

    def forget(self, user: str, id: str) -> Any:
        return self._run(user, "forget", id)

    def export(self, user: str, path: Path) -> None:
        self._run(user, "export", f"--output={path}")

    def load(self, user: str, path: Path) -> None:
        self._run(user, "import", str(path))

    def _run(self, user: str, *arguments: str) -> Any:
        command = [sys.executable, "-m", "everken", *arguments, f"--user={user}", "--json"]
        return json.loads(subprocess.check_output(command, env=self._environment))
