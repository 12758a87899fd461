"""Minting, listing, rotating and revoking a tenant's keys."""

import secrets
from dataclasses import dataclass, replace

from everken.domain import limits
from everken.domain.errors import Conflict, Forbidden, InvalidRequest, NotFound
from everken.domain.memory import new_id
from everken.domain.outcome import RECEIPT_LIFE
from everken.domain.space import digest
from everken.domain.tenancy import DEFAULT_SCOPES, Key, Scope
from everken.engine.access import hash_secret
from everken.engine.core import Call, Engine
from everken.engine.reach import check_user, require_scope, require_session

_MOST_DAYS = 36_500
_ID_LENGTH = 12


@dataclass(frozen=True, slots=True, kw_only=True)
class KeyRequest:
    name: str
    scopes: tuple[Scope, ...] = DEFAULT_SCOPES
    expires_in_days: float | None = None
    user_id: str | None = None
    also_from: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Minted:
    key: Key
    token: str
    """The only time that the secret is known."""


def mint_key(engine: Engine, call: Call, request: KeyRequest) -> Minted:
    require_session(call.caller)
    limits.check_text("name", request.name, limits.LABEL)
    limits.check_count("scopes", len(set(request.scopes)), 1, limits.LABELS)
    limits.check_count("alsoFrom", len(request.also_from), 0, limits.ALSO_FROM)
    if request.user_id is not None:
        check_user("userId", request.user_id)
    elif request.also_from:
        raise InvalidRequest("alsoFrom: is for a key that is bound to a userId")
    for other in request.also_from:
        check_user("alsoFrom", other)
    days, now = request.expires_in_days, engine.clock()
    if days is not None and not 0 < days <= _MOST_DAYS:
        raise InvalidRequest(f"expiresInDays: must be over 0 and at most {_MOST_DAYS:,}")
    key = Key(
        id="",
        secret_hash="",
        tenant_id=call.caller.tenant.id,
        name=request.name,
        scopes=tuple(dict.fromkeys(request.scopes)),
        created_at=now,
        user_id=request.user_id,
        also_from=request.also_from,
        expires_at=None if days is None else now + int(days * limits.DAY),
    )
    return _issue(engine, call, key)


def list_keys(engine: Engine, call: Call) -> list[Key]:
    require_session(call.caller)
    return sorted(engine.store.directory.entries(Key, call.caller.tenant.id), key=lambda key: key.created_at)


def revoke_key(engine: Engine, call: Call, key_id: str) -> Key:
    require_session(call.caller)
    key, now = _own_key(engine, call, key_id), engine.clock()
    revoked = engine.store.directory.update(
        Key, key.id, lambda it: replace(it, revoked_at=it.revoked_at or now)
    )
    return revoked or key


def rotate_key(engine: Engine, call: Call, key_id: str) -> Minted:
    """The new key has the old one's scopes, binding and expiry."""
    require_scope(call.caller, "keys:manage")
    old, now = _own_key(engine, call, key_id), engine.clock()
    if (mine := call.caller.key) and not _covers(mine, old):
        raise Forbidden("A key can only rotate one whose scopes and binding are within its own.")
    if (status := old.status_at(now)) != "active":
        raise Conflict(f"That key is {status}. Mint a new one.")
    minted = _issue(engine, call, replace(old, created_at=now, last_used_at=None))

    def retire(it: Key) -> Key:
        if it.revoked_at is not None:
            raise Conflict("That key was revoked or rotated meanwhile.")
        return replace(it, revoked_at=now)

    try:
        engine.store.directory.update(Key, old.id, retire)
    except Conflict:
        engine.store.directory.remove(Key, minted.key.id)
        raise
    return minted


def _covers(mine: Key, other: Key) -> bool:
    bound_alike = mine.user_id == other.user_id and set(mine.also_from) >= set(other.also_from)
    return set(mine.scopes) >= set(other.scopes) and (mine.user_id is None or bound_alike)


def _issue(engine: Engine, call: Call, key: Key) -> Minted:
    """A secret is never stored, so a replay cannot repeat the reply. It is refused, and mints nothing."""
    directory, secret = engine.store.directory, secrets.token_hex(24)
    id = digest(key.tenant_id, call.idempotency_key or new_id())
    while not directory.add(key := replace(key, id=id[:_ID_LENGTH], secret_hash=hash_secret(secret))):
        earlier = directory.get(Key, key.id)
        if earlier is None or key.created_at < earlier.created_at + RECEIPT_LIFE:
            raise Conflict(f"This request already minted {key.prefix}. If its secret was lost, rotate it.")
        id = digest(id)  # The idempotency key has lapsed, and its next use has the next id.
    return Minted(key, f"{key.prefix}_{secret}")


def _own_key(engine: Engine, call: Call, key_id: str) -> Key:
    key = engine.store.directory.get(Key, key_id.removeprefix("evk_"))
    if key is None or key.tenant_id != call.caller.tenant.id:
        raise NotFound("key", key_id)
    return key
