"""How `everken import` grows with its file: python -m benchmarks.importing 20000 100000

Each size is a CSV of short memories about one user, imported into a new `everken serve`. Linux only.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import workload
from benchmarks.server import Server, cpu_seconds, running_server


def write_table(path: Path, size: int) -> None:
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(("content", "date", "batch"))
        for number, fact in enumerate(workload.facts(size)):
            table.writerow((fact, f"2025-{number % 12 + 1:02}-{number % 28 + 1:02}", number // 100))


def measure(server: Server, path: Path) -> dict[str, float]:
    command = [sys.executable, "-m", "everken", "import", str(path), "--json"]
    environment = os.environ | {"EVERKEN_URL": server.url, "EVERKEN_KEY": server.key}
    began, spent = time.monotonic(), cpu_seconds(server.process.pid)
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
        output = process.stdout.read() if process.stdout else b""
        _, _, usage = os.wait4(process.pid, 0)
    tally = json.loads(output)
    return {name: tally[name] for name in ("imported", "skipped", "failed")} | {
        "seconds": round(time.monotonic() - began, 1),
        "serverCpuSeconds": round(cpu_seconds(server.process.pid) - spent, 1),
        "commandCpuSeconds": round(usage.ru_utime + usage.ru_stime, 1),
        "serverMegabytes": round(server.megabytes()),
        "commandMegabytes": round(usage.ru_maxrss / 1024),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="+")
    parser.add_argument("--again", action="store_true", help="Then import each file a second time.")
    arguments = parser.parse_args()
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as scratch, running_server() as server:
            write_table(path := Path(scratch, "memories.csv"), size)
            for _ in range(1 + arguments.again):
                print(json.dumps({"rows": size} | measure(server, path)), flush=True)


if __name__ == "__main__":
    main()
