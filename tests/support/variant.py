"""A second service over a back end's data, with some of its engine's parts replaced."""

from contextlib import contextmanager
from dataclasses import dataclass

import httpx

from everken.api.app import create_app
from everken.api.service import all_dialects
from everken.engine.core import Engine
from tests.support.serving import served

_builders = [lambda engine: create_app(engine, all_dialects())]


@dataclass(frozen=True)
class Variant:
    """Stands in for the back end in `tests.support.api`."""

    engine: Engine
    http: httpx.Client


@contextmanager
def variants_from(builder):
    """While a back end runs, it may make each variant's app in its own way."""
    _builders.append(builder)
    try:
        yield
    finally:
        _builders.remove(builder)


@contextmanager
def variant(engine):
    with served(_builders[-1](engine)) as (_, http):
        yield Variant(engine, http)
    engine.store.close()
