"""Many clients mix reads and writes over many spaces. Prints each minute's rate, latency and memory."""

import argparse
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np

from benchmarks import workload
from benchmarks.connection import Connection, Refused, timed
from benchmarks.server import Server, running_server

_FACTS_A_SPACE = 20
_SHARES = {"recall": 45, "context": 20, "list": 5, "turn": 10, "remember": 10, "erase": 10}


class _Client:
    """Erases as much as it writes, so that growth in the server's memory is a leak and not data."""

    def __init__(self, connection: Connection, number: int, spaces: int) -> None:
        self._connection, self._spaces = connection, spaces
        self._chance = random.Random(number)
        self._numbers = count(1_000_000 + number * 200_000)
        self._written: list[tuple[str, str]] = []

    def run(self, until: float) -> list[tuple[int, float]]:
        """Each call's status and milliseconds."""
        calls = []
        while time.monotonic() < until:
            verb = self._chance.choices(list(_SHARES), list(_SHARES.values()))[0]
            calls.append(timed(self._try, "erase" if len(self._written) > 10 else verb))
        return calls

    def _try(self, verb: str) -> int:
        try:
            self._call(verb)
        except Refused as refusal:
            return refusal.status
        return 200

    def _call(self, verb: str) -> None:
        space, call = self._chance.randrange(self._spaces), self._connection.call
        user = f"user-{space}"
        question = workload.question_about(space * _FACTS_A_SPACE + self._chance.randrange(_FACTS_A_SPACE))
        if verb == "erase" and self._written:
            user, id = self._written.pop(0)
            call("DELETE", f"/v1/memories/{id}?purge=true", user)
        elif verb in ("turn", "remember"):
            (fact,) = workload.facts(1, next(self._numbers))
            turn, items = {"userMessage": fact, "assistantResponse": "Noted."}, {"items": [{"content": fact}]}
            path, body = ("/v1/turns", turn) if verb == "turn" else ("/v1/memories", items)
            self._written += [(user, memory["id"]) for memory in call("POST", path, user, body)["stored"]]
        elif verb == "context":
            call("POST", "/v1/context", user, {"userMessage": question})
        elif verb == "list":
            call("GET", "/v1/memories?limit=20", user)
        else:
            call("POST", "/v1/recall", user, {"query": question})


def _jobs_waiting(server: Server) -> str:
    """Each erasure leaves a job, so this shows whether the workers keep up."""
    with server.client() as client:
        reply = client.get("/v1/jobs").json()
    return f"{len(reply['jobs'])}{'+' * reply['truncated']}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.soak", description=__doc__)
    parser.add_argument("--clients", type=int, default=64)
    parser.add_argument("--spaces", type=int, default=1_000)
    parser.add_argument("--minutes", type=int, default=10)
    options = parser.parse_args()
    with running_server() as server, ThreadPoolExecutor(options.clients) as pool:
        loader = Connection(server.url, server.key)
        for space in range(options.spaces):
            items = [{"content": fact} for fact in workload.facts(_FACTS_A_SPACE, space * _FACTS_A_SPACE)]
            loader.call("POST", "/v1/memories", f"user-{space}", {"items": items})
        clients = [
            _Client(Connection(server.url, server.key), number, options.spaces)
            for number in range(options.clients)
        ]
        print("| Minute | Calls a second | p50 ms | p99 ms | Resident MB | Jobs waiting | Statuses |")
        print("|--:|--:|--:|--:|--:|--:|---|")
        for minute in range(1, options.minutes + 1):
            running = [pool.submit(client.run, time.monotonic() + 60) for client in clients]
            statuses, times = zip(*(call for each in running for call in each.result()), strict=True)
            median, slow = np.percentile(times, [50, 99])
            cells = f"{len(times) / 60:.0f} | {median:.0f} | {slow:.0f} | {server.megabytes('VmRSS'):.0f}"
            print(f"| {minute} | {cells} | {_jobs_waiting(server)} | {dict(Counter(statuses))} |", flush=True)


if __name__ == "__main__":
    main()
