"""A real `everken serve`, with default settings, for a benchmark to call."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx


@dataclass(frozen=True)
class Server:
    url: str
    key: str
    """Empty when the home already had its tenant."""
    home: Path
    process: "subprocess.Popen[str]"

    def client(self, key: str = "", timeout: float = 120) -> httpx.Client:
        """With that key, or else the one that it printed."""
        headers = {"Authorization": f"Bearer {key or self.key}"}
        return httpx.Client(base_url=self.url, headers=headers, timeout=timeout, trust_env=False)

    def megabytes(self, field: str = "VmHWM") -> float:
        """Peak resident memory, or another field of the process's status. Linux only."""
        found = re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())
        return int(found[1]) / 1024 if found else float("nan")


def cpu_seconds(pid: int) -> float:
    """What a running process has used so far. Linux only."""
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


@contextmanager
def running_server(home: Path | None = None, **settings: str) -> Iterator[Server]:
    """On a free loopback port, and on an empty home unless one is given. `settings` are variables."""
    with tempfile.TemporaryDirectory() as scratch:
        home = home or Path(scratch)
        ambient = {name: value for name, value in os.environ.items() if not name.startswith("EVERKEN_")}
        command = [sys.executable, "-m", "everken", "serve", "--port", "0"]
        environment = ambient | {"EVERKEN_HOME": str(home)} | settings
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield _started(process, home)
            finally:
                process.terminate()


def _started(process: "subprocess.Popen[str]", home: Path) -> Server:
    key = ""
    for line in process.stdout or ():
        if found := re.search(r"evk_\w+", line):
            key = found[0]
        if found := re.search(r"http://[\d.]+:\d+", line):
            return Server(found[0], key, home, process)
    raise RuntimeError("The server did not start.")
