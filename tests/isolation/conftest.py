import pytest

from tests.isolation.owner import new_owner


@pytest.fixture(scope="session")
def owner(running_backend):
    """Shared, since no test that uses it may change it."""
    return new_owner(running_backend)


@pytest.fixture
def fresh_owner(backend):
    return new_owner(backend)
