"""An operator's work on tenants and plans. Whoever holds the store may do it, so there is no caller."""

import secrets
from dataclasses import replace

from everken.domain import limits
from everken.domain.errors import InvalidRequest, NotFound
from everken.domain.jobs import Job
from everken.domain.memory import new_id
from everken.domain.plans import BUILT_IN_PLANS, Plan
from everken.domain.tenancy import ALL_SCOPES, DEFAULT_TENANT, Caller, Key, Tenant
from everken.engine.access import find_plan
from everken.engine.accounts import live_tenant
from everken.engine.core import Call, Engine
from everken.engine.keys import KeyRequest, Minted, mint_key
from everken.ports.store import put_entry

OPERATOR_PLAN = "unlimited"


def create_tenant(
    engine: Engine, name: str, *, plan_id: str = OPERATOR_PLAN, personal: bool = False
) -> Minted:
    """The tenant's first key, which names it."""
    limits.check_text("name", name, limits.LABEL)
    tenant = Tenant(
        id=f"tnt_{secrets.token_hex(8)}",
        name=name,
        plan_id=find_plan(engine, plan_id).id,
        created_at=engine.clock(),
        personal=personal,
    )
    engine.store.directory.add(tenant)
    return _first_key(engine, tenant)


def add_default_tenant(engine: Engine) -> None:
    """With no key: a program that holds the store needs none, and has nobody to show one to."""
    engine.store.directory.add(
        Tenant(id=DEFAULT_TENANT, name=DEFAULT_TENANT, plan_id=OPERATOR_PLAN, created_at=engine.clock())
    )


def create_default_tenant(engine: Engine) -> Minted | None:
    """Its first key, or None if it has had one."""
    add_default_tenant(engine)
    tenant = live_tenant(engine, DEFAULT_TENANT)
    if tenant is None or engine.store.directory.entries(Key, tenant.id):
        return None
    return _first_key(engine, tenant)


def find_tenant(engine: Engine, tenant_id: str) -> Tenant:
    tenant = live_tenant(engine, tenant_id)
    if tenant is None:
        raise NotFound("tenant", tenant_id)
    return tenant


def list_tenants(engine: Engine) -> list[Tenant]:
    tenants = engine.store.directory.entries(Tenant)
    return sorted(
        (tenant for tenant in tenants if tenant.status != "deleted"), key=lambda tenant: tenant.created_at
    )


def operator_call(engine: Engine, tenant_id: str) -> Call:
    """Acts as the tenant's owner, even while it is suspended, and free of its plan's limits and prices."""
    return Call(
        Caller(tenant=find_tenant(engine, tenant_id), plan=BUILT_IN_PLANS[OPERATOR_PLAN], scopes=ALL_SCOPES)
    )


def update_tenant(
    engine: Engine,
    tenant_id: str,
    *,
    name: str | None = None,
    plan_id: str | None = None,
    suspended: bool | None = None,
) -> Tenant:
    if name is not None:
        limits.check_text("name", name, limits.LABEL)
    if plan_id is not None:
        find_plan(engine, plan_id)

    def change(tenant: Tenant) -> Tenant:
        if suspended is not None and tenant.status != "deleted":
            tenant = replace(tenant, status="suspended" if suspended else "active")
        return replace(tenant, name=name or tenant.name, plan_id=plan_id or tenant.plan_id)

    tenant = find_tenant(engine, tenant_id)
    return engine.store.directory.update(Tenant, tenant_id, change) or tenant


def delete_tenant(engine: Engine, tenant_id: str) -> Job:
    """Its credentials stop working at once, and the job erases all that it stored."""
    now = engine.clock()
    job = Job(
        id=new_id(),
        kind="erase_tenant",
        tenant_id=tenant_id,
        space_key="",
        user_id="",
        epoch=0,
        created_at=now,
        due_at=now,
    )
    if not engine.store.directory.update(Tenant, tenant_id, lambda it: replace(it, status="deleted")):
        raise NotFound("tenant", tenant_id)
    engine.store.jobs.add(job)
    return job


def list_plans(engine: Engine) -> list[Plan]:
    plans = BUILT_IN_PLANS | {plan.id: plan for plan in engine.store.directory.entries(Plan)}
    return sorted(plans.values(), key=lambda plan: (plan.rank, plan.id))


def set_plan(engine: Engine, plan: Plan) -> None:
    """A stored plan takes the place of a built-in one with its name."""
    limits.check_text("plan", plan.id, limits.LABEL)
    for name, value in {"capacity": plan.capacity, "calls": plan.monthly_calls, **plan.prices}.items():
        limits.check_range(name, value or 0, 0, 10**12)
    if plan.calls_per_second is not None and not plan.calls_per_second > 0:
        raise InvalidRequest("rate: must be over 0")
    put_entry(engine.store.directory, plan)


def _first_key(engine: Engine, tenant: Tenant) -> Minted:
    return mint_key(engine, operator_call(engine, tenant.id), KeyRequest(name="first key"))
