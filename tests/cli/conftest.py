from types import SimpleNamespace

import pytest

from tests.support import sqlite_backend
from tests.support.api import Api
from tests.support.commands import answer


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("EVERKEN_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def site(home, embedder):
    """A server on the home that an operator's commands open, and one tenant's client."""
    with sqlite_backend.start(home, embedder) as backend:
        created = answer("tenants", "create", "acme")
        api = Api(backend, created["tenantId"], created["key"])
        yield SimpleNamespace(backend=backend, api=api, tenant=api.tenant_id)
