"""Items and transactions on the two DynamoDB tables. Every read is strongly consistent."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from everken.domain.errors import StorageFailure
from everken.domain.memory import new_id
from everken.storage.aws.keys import Key
from everken.storage.aws.service import Service, attempts, batches, in_parallel
from everken.storage.codec import FORMAT_VERSION

Item = dict[str, Any]
Action = dict[str, dict[str, Any]]
"""One write, as TransactWriteItems takes it."""

LAST = "\x7f"
"""Sorts after every character of a key."""

_NAME = re.compile(r"#(\w+)")
_ALONE = {"Put": "put_item", "Update": "update_item", "Delete": "delete_item"}


class Table:
    """In an expression, `#name` is the attribute of that name and `:name` is the keyword argument."""

    def __init__(self, service: Service, name: str) -> None:
        self._service = service
        self._name = name

    def get(self, key: Key) -> Item | None:
        reply = self._service.call("get_item", TableName=self._name, Key=_key(key), ConsistentRead=True)
        return _plain(reply["Item"]) if "Item" in reply else None

    def get_all(self, keys: Iterable[Key]) -> dict[Key, Item]:
        found = in_parallel(self._get_batch, batches(list(dict.fromkeys(keys)), 100))
        return {key_of(item): item for batch in found for item in batch}

    def get_together(self, *keys: Key) -> list[Item | None]:
        """Unlike other reads, it never sees part of a transaction."""
        gets = [{"Get": {"TableName": self._name, "Key": _key(key)}} for key in keys]
        replies = self._service.call("transact_get_items", TransactItems=gets)["Responses"]
        return [_plain(reply["Item"]) if reply and reply.get("Item") else None for reply in replies]

    def between(
        self, pk: str, first: str = "!", last: str = LAST, *, descending: bool = False, page: int = 0
    ) -> Iterator[Item]:
        """Both ends are included. A page is fetched only when the one before it is used up."""
        request: dict[str, Any] = {
            "TableName": self._name,
            "KeyConditionExpression": "pk = :pk AND sk BETWEEN :first AND :last",
            "ExpressionAttributeValues": _typed({":pk": pk, ":first": first, ":last": last}),
            "ConsistentRead": True,
            "ScanIndexForward": not descending,
        } | ({"Limit": page} if page else {})
        while True:
            reply = self._service.call("query", **request)
            yield from map(_plain, reply["Items"])
            if "LastEvaluatedKey" not in reply:
                return
            request["ExclusiveStartKey"] = reply["LastEvaluatedKey"]

    def under(self, pk: str, prefix: str, *, page: int = 0) -> Iterator[Item]:
        return self.between(pk, prefix, prefix + LAST, page=page)

    def put(self, key: Key, item: Item, when: str = "", **values: object) -> Action:
        return {"Put": {"Item": _whole(key, item), **self._expressions("", when, values)}}

    def update(self, key: Key, change: str, when: str = "", **values: object) -> Action:
        return {"Update": {"Key": _key(key), **self._expressions(change, when, values)}}

    def delete(self, key: Key, when: str = "", **values: object) -> Action:
        return {"Delete": {"Key": _key(key), **self._expressions("", when, values)}}

    def write(self, action: Action, *, landed: Callable[[], bool] | None = None) -> None:
        ((verb, request),) = action.items()
        self._service.call(_ALONE[verb], landed=landed, **request)

    def put_all(self, items: dict[Key, Item]) -> None:
        puts = [{"PutRequest": {"Item": _whole(key, item)}} for key, item in items.items()]
        in_parallel(self._write_batch, batches(puts, 25))

    def delete_all(self, keys: Iterable[Key]) -> None:
        deletes = [{"DeleteRequest": {"Key": _key(key)}} for key in dict.fromkeys(keys)]
        in_parallel(self._write_batch, batches(deletes, 25))

    def _get_batch(self, keys: Sequence[Key]) -> list[Item]:
        """A reply holds at most 16 MB, so only attempts that read nothing count as failures."""
        items: list[Item] = []
        left = list(map(_key, keys))
        while left:
            for _ in attempts():
                request = {self._name: {"Keys": left, "ConsistentRead": True}}
                reply = self._service.call("batch_get_item", RequestItems=request)
                items += map(_plain, reply["Responses"].get(self._name, ()))
                if (unread := reply.get("UnprocessedKeys", {}).get(self._name, {}).get("Keys", [])) != left:
                    left = unread
                    break
            else:
                raise StorageFailure("DynamoDB keeps leaving keys unread.")
        return items

    def _write_batch(self, requests: Sequence[Any]) -> None:
        left = {self._name: requests}
        for _ in attempts():
            left = self._service.call("batch_write_item", RequestItems=left).get("UnprocessedItems")
            if not left:
                return
        raise StorageFailure("DynamoDB keeps leaving items unwritten.")

    def _expressions(self, change: str, when: str, values: dict[str, object]) -> dict[str, Any]:
        parts = {
            "TableName": self._name,
            "UpdateExpression": change,
            "ConditionExpression": when,
            "ExpressionAttributeNames": {f"#{name}": name for name in _NAME.findall(f"{change} {when}")},
            "ExpressionAttributeValues": _typed({f":{name}": value for name, value in values.items()}),
        }
        return {name: value for name, value in parts.items() if value}


@dataclass(frozen=True, slots=True)
class Database:
    service: Service
    main: Table
    passing: Table
    """What lives a day or less: receipts, and usage that is not folded yet."""

    def transact(self, actions: Sequence[Action], *, landed: Callable[[], bool] | None = None) -> None:
        """Raises `Unmet` if a condition fails. Retries share a token, so DynamoDB applies one of them."""
        if len(actions) == 1:
            self.main.write(actions[0], landed=landed)
        else:
            self.service.call(
                "transact_write_items", landed=landed, TransactItems=actions, ClientRequestToken=new_id()
            )


def key_of(item: Item) -> Key:
    return item["pk"], item["sk"]


def _key(key: Key) -> dict[str, Any]:
    return {"pk": {"S": key[0]}, "sk": {"S": key[1]}}


def _whole(key: Key, item: Item) -> dict[str, Any]:
    return _typed(item | {"format": FORMAT_VERSION}) | _key(key)


def _typed(item: Item) -> dict[str, Any]:
    """Attributes are text, bytes or whole numbers. One that is None is left out."""
    return {
        name: {"N": str(int(value))}
        if isinstance(value, int)
        else {"S" if isinstance(value, str) else "B": value}
        for name, value in item.items()
        if value is not None
    }


def _plain(typed: dict[str, dict[str, Any]]) -> Item:
    item = {
        name: int(value) if kind == "N" else value
        for name, attribute in typed.items()
        for kind, value in attribute.items()
    }
    if item.get("format", 0) > FORMAT_VERSION:
        raise StorageFailure(
            f"The table has format {item['format']}, and this release reads up to {FORMAT_VERSION}. "
            "Upgrade Everken."
        )
    return item
