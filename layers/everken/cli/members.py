"""`everken members`."""

from typing import TYPE_CHECKING, Annotated

import typer

from everken.cli.opening import opened
from everken.cli.options import AsJson, Stack
from everken.cli.terminal import print_json, print_table, say

if TYPE_CHECKING:
    from everken.domain.tenancy import Account

app = typer.Typer(help="Say who belongs to an organisation.", no_args_is_help=True)

Organisation = Annotated[str, typer.Argument(help="The organisation's tenant id.")]
Member = Annotated[
    str, typer.Argument(help="Their subject at the identity provider, account id or personal tenant id.")
]
Issuer = Annotated[str | None, typer.Option(help="The subject's issuer, if not EVERKEN_OIDC_ISSUER.")]


@app.command()
def add(
    organisation: Organisation,
    member: Member,
    issuer: Issuer = None,
    stack: Stack = None,
    as_json: AsJson = False,
) -> None:
    """Add a member, creating their account if they have none."""
    from everken.engine.members import add_member

    with opened(stack) as (engine, settings, _):
        account = add_member(engine, organisation, member, issuer or settings.oidc_issuer)
    _report(account, f"{account.id} is a member of {organisation}.", as_json)


@app.command()
def remove(
    organisation: Organisation,
    member: Member,
    issuer: Issuer = None,
    stack: Stack = None,
    as_json: AsJson = False,
) -> None:
    """Remove a member. It holds on their next call."""
    from everken.engine.members import remove_member

    with opened(stack) as (engine, settings, _):
        account = remove_member(engine, organisation, member, issuer or settings.oidc_issuer)
    said = f"Removed {account.id}. Keys that they minted for {organisation} work until they are revoked."
    _report(account, said, as_json)


@app.command("list")
def list_(
    organisation: Annotated[str | None, typer.Argument(help="Without it, every account.")] = None,
    stack: Stack = None,
    as_json: AsJson = False,
) -> None:
    """List members, each with their account, personal tenant and subject."""
    from everken.engine.members import list_members

    with opened(stack) as (engine, _, _):
        accounts = list_members(engine, organisation)
    if as_json:
        print_json(list(map(_shown, accounts)))
    else:
        rows = ((each.id, each.tenant_id, each.subject) for each in accounts)
        print_table(("Id", "Personal tenant", "Subject"), rows, empty="No members.")


def _report(account: "Account", said: str, as_json: bool) -> None:
    if as_json:
        print_json(_shown(account))
    else:
        say(said)


def _shown(account: "Account") -> dict[str, object]:
    return {
        "accountId": account.id,
        "tenantId": account.tenant_id,
        "subject": account.subject,
        "organizations": account.organisations,
    }
