"""Brings snapshots and the vector index in line with the store."""

import logging
from collections.abc import Collection

from everken.domain.errors import describe_failure
from everken.engine.core import Engine

log = logging.getLogger(__name__)


def reconcile(engine: Engine, space_keys: Collection[str]) -> set[str]:
    """Returns the keys to try again. Pass many at once: a tenant's vectors are then written together."""
    failures = engine.store.copies.reconcile(space_keys) if engine.store.copies else {}
    for key, error in failures.items():
        log.warning("Reconciling space %s failed: %s", key, describe_failure(error))
    return set(failures)
