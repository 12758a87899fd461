"""Calls to one AWS service: its client, retries, and its errors as ours.

botocore's own retries are off. They would hide that an earlier attempt may have landed, and they
cover neither transaction conflicts nor unprocessed keys.
"""

import random
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, TypeVar

from everken.domain.errors import StorageFailure

if TYPE_CHECKING:
    from boto3 import Session

T = TypeVar("T")
R = TypeVar("R")

RACES = 30
"""Attempts at changing an item that other writers are changing too."""
_ATTEMPTS = 10
_FIRST_PAUSE = 0.01
_LONGEST_PAUSE = 1.0
_THREADS = 16
_BUSY = frozenset(
    {
        "ConditionalRequestConflict",
        "ProvisionedThroughputExceeded",
        "ProvisionedThroughputExceededException",
        "RequestLimitExceeded",
        "SlowDown",
        "ThrottlingError",
        "ThrottlingException",
        "TooManyRequestsException",
        "TransactionConflict",
        "TransactionConflictException",
    }
)
_UNFINISHED = frozenset({"RequestTimeout", "RequestTimeoutException", "TransactionInProgressException"})

_creating = threading.Lock()
"""A boto3 session is not thread-safe, though its clients are."""


class Unmet(StorageFailure):
    """A write's condition did not hold, so this attempt wrote nothing."""


class Absent(StorageFailure):
    """There is no such object or vector index."""


_OUTCOMES = {
    "ConditionalCheckFailed": Unmet,
    "ConditionalCheckFailedException": Unmet,
    "ConflictException": Unmet,
    "PreconditionFailed": Unmet,
    "NoSuchKey": Absent,
    "NotFoundException": Absent,
}


class Service:
    def __init__(self, name: str, session: "Session | None") -> None:
        self._name = name
        self._session = session
        self._client: Any = None

    def call(self, operation: str, *, landed: Callable[[], bool] | None = None, **request: Any) -> Any:
        """`landed` is asked after an attempt whose outcome is unknown, for a write not safe to repeat."""
        from botocore import exceptions

        for _ in attempts():
            try:
                reply = getattr(self._connected(), operation)(**request)
                return reply | {"Body": reply["Body"].read()} if "Body" in reply else reply
            except exceptions.ClientError as error:
                failure: Exception = error
                codes = {error.response.get("Error", {}).get("Code", "")}
                codes |= {each.get("Code", "") for each in error.response.get("CancellationReasons", ())}
                message = f"{self._name} refused {operation}: {', '.join(sorted(codes - {'None'}))}."
                status = error.response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0)
                if known := codes & _OUTCOMES.keys():
                    raise _OUTCOMES[known.pop()](message) from error
                if codes & _BUSY:
                    continue
                if status < 500 and not codes & _UNFINISHED:
                    raise StorageFailure(message) from error
            except (
                exceptions.ConnectionError,
                exceptions.HTTPClientError,
                exceptions.IncompleteReadError,
            ) as error:
                failure, message = error, f"{self._name} did not answer {operation}: {type(error).__name__}."
            except exceptions.BotoCoreError as error:
                raise StorageFailure(f"Cannot call {self._name}: {type(error).__name__}.") from error
            if landed and landed():
                return {}
        raise StorageFailure(message) from failure

    def close(self) -> None:
        if self._client:
            self._client.close()

    def _connected(self) -> Any:
        if self._client is None:
            import boto3
            from botocore.config import Config

            config = Config(
                retries={"mode": "standard", "total_max_attempts": 1},
                connect_timeout=2,
                read_timeout=10,
                max_pool_connections=4 * _THREADS,
                tcp_keepalive=True,
            )
            with _creating:
                source: Any = self._session or boto3
                self._client = self._client or source.client(self._name, config=config)
        return self._client


def attempts(count: int = _ATTEMPTS) -> Iterator[int]:
    """Counts attempts, with a growing and random pause between them."""
    for attempt in range(count):
        if attempt:
            time.sleep(random.uniform(0, min(_LONGEST_PAUSE, _FIRST_PAUSE * 2**attempt)))
        yield attempt


def in_parallel(task: Callable[[T], R], inputs: Sequence[T]) -> list[R]:
    if len(inputs) < 2:
        return [task(each) for each in inputs]
    with ThreadPoolExecutor(_THREADS) as pool:
        return list(pool.map(task, inputs))


def batches(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
