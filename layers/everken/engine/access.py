"""The one way from a credential to a caller."""

import hashlib
import hmac
import re
from contextlib import suppress
from dataclasses import replace

from everken.domain.errors import Forbidden, NotFound, StorageFailure, Unauthorized
from everken.domain.plans import BUILT_IN_PLANS, Plan
from everken.domain.tenancy import ALL_SCOPES, Caller, Key, Tenant
from everken.domain.times import day_of
from everken.engine.accounts import account_signed_in, live_tenant, organisation_ids
from everken.engine.core import Engine

_KEY = re.compile(r"(?:evk|icog)_([0-9a-f]{12})_([0-9A-Za-z]{1,128})")
_LAST_USED_STEP = 60_000
_BAD_KEY = "This key is revoked, expired or unknown."


def hash_secret(secret: str) -> str:
    """Secrets are long and random, so a fast hash is enough."""
    return hashlib.sha256(secret.encode()).hexdigest()


def is_key(credential: str) -> bool:
    return credential.startswith(("evk_", "icog_"))


def authenticate(engine: Engine, credential: str | None, organisation: str | None = None) -> Caller:
    caller = identify(engine, credential, organisation)
    if key := key_to_stamp(engine, caller):
        stamp(engine, key)
    return caller


def identify(engine: Engine, credential: str | None, organisation: str | None = None) -> Caller:
    """Read afresh on every call, so that a revocation or a suspension holds at once."""
    if not credential:
        raise Unauthorized("Send a key as `Authorization: Bearer <key>` or `X-API-Key`.")
    key = _key(engine, credential) if is_key(credential) else None
    tenant = live_tenant(engine, key.tenant_id if key else _session_tenant(engine, credential))
    if tenant is None:
        raise Unauthorized("This credential's tenant no longer exists.")
    # A bound key is in an end user's hands, so it does not stand for the tenant's owner.
    account_id = None if key and key.user_id is not None else tenant.account_id
    if organisation and organisation != tenant.id:
        _require_active(tenant)
        tenant = _organisation(engine, account_id, organisation)
    return caller_for(engine, tenant, key, account_id)


def caller_for(
    engine: Engine, tenant: Tenant, key: Key | None = None, account_id: str | None = None
) -> Caller:
    """With no key, the tenant's owner: a session, or a program that holds the store itself."""
    _require_active(tenant)
    plan = find_plan(engine, tenant.plan_id)
    month = day_of(engine.clock())[:7] if plan.monthly_calls is not None else None
    calls = engine.store.ledger.calls_in_month(tenant.id, month) if month else 0
    return Caller(
        tenant=tenant,
        plan=plan,
        scopes=key.scopes if key else ALL_SCOPES,
        key=key,
        calls_this_month=calls,
        account_id=account_id,
    )


def key_to_stamp(engine: Engine, caller: Caller) -> Key | None:
    """The caller's key, unless its use was noted in the last minute."""
    key = caller.key
    is_recent = key and key.last_used_at and engine.clock() - key.last_used_at <= _LAST_USED_STEP
    return None if is_recent else key


def stamp(engine: Engine, key: Key) -> None:
    with suppress(StorageFailure):  # A full disk must not stop reads.
        engine.store.directory.update(Key, key.id, lambda it: replace(it, last_used_at=engine.clock()))


def find_plan(engine: Engine, plan_id: str) -> Plan:
    plan = engine.store.directory.get(Plan, plan_id) or BUILT_IN_PLANS.get(plan_id)
    if plan is None:
        raise NotFound("plan", plan_id)
    return plan


def _require_active(tenant: Tenant) -> None:
    if tenant.status != "active":
        raise Forbidden("This tenant is suspended. Ask its operator.")


def _key(engine: Engine, credential: str) -> Key:
    parts = _KEY.fullmatch(credential)
    key = engine.store.directory.get(Key, parts[1]) if parts else None
    if not (parts and key and hmac.compare_digest(key.secret_hash, hash_secret(parts[2]))):
        raise Unauthorized(_BAD_KEY)
    if key.status_at(engine.clock()) != "active":
        raise Unauthorized(_BAD_KEY)
    return key


def _session_tenant(engine: Engine, token: str) -> str:
    identity = engine.sessions.verify(token)
    return identity.tenant_id or account_signed_in(engine, identity).tenant_id


def _organisation(engine: Engine, account_id: str | None, organisation: str) -> Tenant:
    is_member = organisation in organisation_ids(engine, account_id)
    tenant = live_tenant(engine, organisation) if is_member else None
    if tenant is None:
        raise NotFound("organization", organisation)
    return tenant
