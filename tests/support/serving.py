"""Servers on loopback, run from a thread of the test process."""

import socket
import threading
import time
from contextlib import contextmanager

import httpx
import uvicorn

from everken.engine.core import system_clock


class Clock:
    """The real time, plus what a test has skipped."""

    offset = 0

    def __call__(self):
        return system_clock() + self.offset

    def advance(self, *, days=0, seconds=0):
        self.offset += int((days * 86_400 + seconds) * 1000)


@contextmanager
def serving(app):
    """Yields the base URL."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        config = uvicorn.Config(app, log_level="warning", timeout_keep_alive=600, timeout_graceful_shutdown=2)
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        while thread.is_alive() and not server.started:
            time.sleep(0.005)
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def served(app):
    """Yields the base URL, and a client for it."""
    with serving(app) as url, httpx.Client(base_url=url, timeout=120) as http:
        yield url, http


@contextmanager
def in_background(server):
    """Runs a server of the standard library's kind, and yields its base URL."""
    with server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
