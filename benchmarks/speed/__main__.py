"""Times every feature through every interface, and prints a Markdown table for each size."""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import workload
from benchmarks.connection import Connection, timed
from benchmarks.server import running_server
from benchmarks.speed.interfaces import (
    NEWER_MCP,
    V1,
    CommandLine,
    Mem0,
    NewerTools,
    PythonClient,
    Tools,
    Verbs,
)
from benchmarks.speed.laps import Laps, fill
from everken import Client

_FACTS_A_SPACE = 5
_COMMAND_EVERY = 10


def interfaces_at(url: str, key: str) -> dict[str, object]:
    dialects = {"v1": V1, "verbs": Verbs, "MCP": Tools, f"MCP {NEWER_MCP}": NewerTools, "mem0": Mem0}
    others = {"Client": PythonClient(Client(url, key)), "CLI": CommandLine(url, key)}
    return {name: dialect(url, key) for name, dialect in dialects.items()} | others


def everyday(laps: Laps, interfaces: dict[str, object], rounds: int, spaces: int, size: int) -> None:
    """Interfaces take turns, each time in a random space."""
    for lap in range(rounds):
        for name, interface in interfaces.items():
            if name != "CLI" or lap % _COMMAND_EVERY == 0:
                space = random.randrange(spaces)
                pick = partial(random.randrange, space * size, (space + 1) * size)
                laps.read_and_write(name, interface, f"user-{space}", pick)


def on_one_machine(home: Path, spaces: int, size: int, rounds: int, copies: int) -> None:
    key_file = home / "benchmark-key"
    with running_server(home) as server:
        if server.key:
            key_file.write_text(server.key)
        connection = Connection(server.url, key := key_file.read_text())
        for space in range(spaces):
            fill(connection, f"user-{space}", size, space * size)
    began = time.perf_counter()
    with running_server(home) as server:
        started, laps, v1 = time.perf_counter() - began, Laps(), V1(server.url, key)
        _, first = timed(v1.recall, "user-0", workload.question_about(0))
        everyday(laps, interfaces := interfaces_at(server.url, key), rounds, spaces, size)
        print(f"\n### {spaces:,} × {size:,} memories\n")
        print(f"A restart took {started:.1f} s, and the first recall {first:,.0f} ms.", end=" ")
        print(f"The server's peak was {server.megabytes():,.0f} MB.\n")
        for _ in range(5 * (spaces > 1)):
            laps.run("v1, every user", v1, "recall", "*", workload.question_about(random.randrange(spaces)))
            laps.run("v1, every user", v1, "list", "*")
        laps.copy_and_wipe(interfaces, "user-0", copies)
        print(laps.table(), flush=True)


def on_lambda(size: int, rounds: int) -> None:
    """The emulators' own latency says nothing of AWS, so this counts the handlers' CPU time alone."""
    from everken.providers.onnx import OnnxEmbedder
    from tests.support.api import new_tenant
    from tests.support.aws_backend import start

    with tempfile.TemporaryDirectory() as folder, start(Path(folder), OnnxEmbedder()) as backend:
        invocations = backend.functions.invocations

        def handlers_time(work: Callable[..., Any], *arguments: object) -> tuple[Any, float]:
            invocations.clear()
            return work(*arguments), sum(each.cpu_seconds for each in invocations) * 1000

        key, laps = new_tenant(backend).key, Laps(handlers_time)
        fill(Connection(backend.url, key), "user-0", size)
        backend.drain()
        interfaces = interfaces_at(backend.url, key)
        everyday(laps, {name: interfaces[name] for name in ("v1", "verbs", "MCP", "mem0")}, rounds, 1, size)
        laps.copy_and_wipe(interfaces, "user-0", 1)
        print(
            f"\n### Lambda handlers and authorizer, CPU time, {size:,} memories\n\n{laps.table()}", flush=True
        )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[100, 10_000, 100_000])
    parser.add_argument("--spaces", type=int, nargs="*", default=[10_000], help="runs with many small spaces")
    parser.add_argument("--lambda-sizes", type=int, nargs="*", default=[100, 10_000])
    parser.add_argument("--rounds", type=int, default=30)
    parser.add_argument("--copies", type=int, default=4, help="how often to export, import and wipe")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the stores for the next run")
    options = parser.parse_args()
    random.seed(0)
    shapes = [(1, size) for size in options.sizes] + [(spaces, _FACTS_A_SPACE) for spaces in options.spaces]
    with tempfile.TemporaryDirectory() as scratch:
        for spaces, size in shapes:
            home = (options.keep or Path(scratch)) / f"{spaces}x{size}"
            on_one_machine(home, spaces, size, options.rounds, options.copies)
    for size in options.lambda_sizes:
        on_lambda(size, options.rounds)


if __name__ == "__main__":
    main()
