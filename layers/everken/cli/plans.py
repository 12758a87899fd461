"""`everken plans`."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

import typer

from everken.cli.opening import opened
from everken.cli.options import AsJson, Stack
from everken.cli.terminal import print_json, print_table
from everken.domain.errors import InvalidRequest

if TYPE_CHECKING:
    from everken.domain.plans import Plan

app = typer.Typer(help="Set what tenants may use, and what it costs.", no_args_is_help=True)

_NO_LIMIT = "none"


@app.command("list")
def list_(stack: Stack = None, as_json: AsJson = False) -> None:
    """List plans, lowest rank first."""
    from everken.engine.tenants import list_plans

    with opened(stack) as (engine, _, _):
        plans = list_plans(engine)
    if as_json:
        print_json(list(map(_shown, plans)))
    else:
        _tabulate(plans)


@app.command("set")
def set_(
    name: str,
    rank: Annotated[
        int | None, typer.Option(help="Below 1, a personal tenant only learns from turns.")
    ] = None,
    capacity: Annotated[str | None, typer.Option(metavar="N|none", help="Memories held.")] = None,
    calls: Annotated[str | None, typer.Option(metavar="N|none", help="Calls a month.")] = None,
    rate: Annotated[str | None, typer.Option(metavar="N|none", help="Calls a second.")] = None,
    price: Annotated[
        list[str] | None,
        typer.Option(metavar="OPERATION=N", help="Millionths of a dollar a call. `default` prices the rest."),
    ] = None,
    stack: Stack = None,
    as_json: AsJson = False,
) -> None:
    """Create a plan, or change the parts of one that are named."""
    from everken.domain.plans import Plan
    from everken.engine.tenants import list_plans, set_plan

    changes: dict[str, Any] = {} if rank is None else {"rank": rank}
    for field, option, text, kind in (
        ("capacity", "--capacity", capacity, int),
        ("monthly_calls", "--calls", calls, int),
        ("calls_per_second", "--rate", rate, float),
    ):
        if text is not None:
            changes[field] = None if text.lower() == _NO_LIMIT else _number(option, text, kind)
    prices = dict(map(_price, price or ()))
    with opened(stack) as (engine, _, _):
        old = next((plan for plan in list_plans(engine) if plan.id == name), Plan(id=name))
        plan = replace(old, prices=old.prices | prices, **changes)
        set_plan(engine, plan)
    if as_json:
        print_json(_shown(plan))
    else:
        _tabulate([plan])


def _number(option: str, text: str, kind: type[int] | type[float]) -> float:
    with suppress(ValueError):
        if 0 <= (number := kind(text)) < float("inf"):
            return number
    raise InvalidRequest(f"{option}: {text!r} is not a {'whole ' if kind is int else ''}number from 0 up")


def _price(text: str) -> tuple[str, int]:
    from everken.domain.plans import OPERATIONS

    operation, _, micros = text.partition("=")
    if operation not in ("default", *OPERATIONS):
        raise InvalidRequest(f"--price: {operation!r} is not one of default, {', '.join(OPERATIONS)}")
    return operation, int(_number("--price", micros, int))


def _shown(plan: "Plan") -> dict[str, object]:
    return {
        "id": plan.id,
        "rank": plan.rank,
        "capacity": plan.capacity,
        "monthlyCalls": plan.monthly_calls,
        "callsPerSecond": plan.calls_per_second,
        "priceMicros": plan.prices,
    }


def _tabulate(plans: list["Plan"]) -> None:
    def cells(plan: "Plan") -> list[object]:
        most = (plan.capacity, plan.monthly_calls, plan.calls_per_second)
        prices = ", ".join(f"{operation}={micros}" for operation, micros in plan.prices.items())
        return [
            plan.id,
            plan.rank,
            *("no limit" if it is None else f"{it:,}" for it in most),
            prices or "free",
        ]

    headings = ("Id", "Rank", "Capacity", "Calls a month", "Calls a second", "Micro-dollars a call")
    print_table(headings, map(cells, plans), empty="No plans.")
