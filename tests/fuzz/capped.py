"""A real server whose memory and CPU time the kernel caps. Past a cap it fails or is killed."""

import json
import math
import resource
from contextlib import contextmanager
from dataclasses import dataclass

import httpx

from benchmarks.server import Server, cpu_seconds, running_server
from tests.support.tools import message


@dataclass(frozen=True)
class Capped:
    server: Server
    http: httpx.Client

    def cpu_seconds(self):
        return cpu_seconds(self.server.process.pid)

    def allow(self, *, seconds, megabytes):
        """On top of what it has used so far."""
        for kind, cap in (
            (resource.RLIMIT_CORE, 0),
            (resource.RLIMIT_CPU, math.ceil(self.cpu_seconds() + seconds)),
            (resource.RLIMIT_DATA, int((self.server.megabytes("VmData") + megabytes) * 2**20)),
        ):
            resource.prlimit(self.server.process.pid, kind, (cap, resource.getrlimit(kind)[1]))

    def send(self, route, body=None, **options):
        """`route` is a method and a path, or a tool's name. A body that is not bytes is sent as JSON."""
        if route.startswith("memory_"):
            route, body = "POST /mcp", message("tools/call", name=route, arguments=body)
        if isinstance(body, dict):
            body = json.dumps(body, separators=(",", ":")).encode()
        return self.http.request(*route.split(), content=body, **options)


def succeeded(response):
    return response.is_success and '"isError":true' not in response.text


@contextmanager
def capped_server():
    with running_server() as server, server.client(timeout=300) as http:
        capped = Capped(server, http)
        # What is loaded on first use is not charged to a test.
        assert succeeded(capped.send("POST /v1/turns", {"userMessage": "I moved to Oslo in May"}))
        assert succeeded(capped.send("memory_recall", {"query": "Where did I move?"}))
        yield capped
