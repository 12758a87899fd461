"""Fixtures for the tests that run on either back end, chosen with --backend."""

import os
import socket
from importlib import import_module

import pytest

os.environ.update(
    AWS_ACCESS_KEY_ID="testing",
    AWS_SECRET_ACCESS_KEY="testing",
    AWS_DEFAULT_REGION="us-east-1",
    AWS_EC2_METADATA_DISABLED="true",
    OPENBLAS_NUM_THREADS="1",
)
for name in [name for name in os.environ if name.startswith("EVERKEN_")]:
    del os.environ[name]


def pytest_addoption(parser):
    parser.addoption("--backend", choices=("sqlite", "aws"), default="sqlite")


@pytest.fixture(scope="session")
def embedder():
    from everken.providers.onnx import OnnxEmbedder

    return OnnxEmbedder()


@pytest.fixture(scope="session")
def running_backend(request, tmp_path_factory, embedder):
    module = import_module(f"tests.support.{request.config.getoption('--backend')}_backend")
    with module.start(tmp_path_factory.mktemp("backend"), embedder) as backend:
        yield backend


@pytest.fixture
def backend(running_backend):
    """See `tests.support.sqlite_backend.Backend`. It is shared, so each test makes tenants of its own."""
    yield running_backend
    running_backend.clock.offset = 0


@pytest.fixture
def api(backend):
    """A new tenant's client."""
    from tests.support.api import new_tenant

    return new_tenant(backend)


@pytest.fixture
def remote(api, monkeypatch):
    """A new tenant's client, with `everken` commands pointed at that tenant."""
    from tests.support.commands import connect

    return connect(monkeypatch, api)


@pytest.fixture
def closed_url():
    """A loopback address where nothing listens. Its port is held, so that nothing else can start to."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{closed.getsockname()[1]}"
