"""Which spaces a call may touch. Nothing else in the engine makes a `Space` from a caller's words."""

from everken.domain import limits
from everken.domain.errors import Forbidden, InvalidRequest
from everken.domain.space import DEFAULT_USER, EVERY_USER, Space
from everken.domain.tenancy import Caller, Scope
from everken.engine.core import Call, Engine


def require_scope(caller: Caller, scope: Scope) -> None:
    if scope not in caller.scopes:
        raise Forbidden(f"This key lacks the {scope} scope.", required_scope=scope)


def require_session(caller: Caller) -> None:
    if caller.key is not None:
        raise Forbidden("This needs a session, not a key: run `everken login`.", required_scope="session")


def require_whole_tenant(caller: Caller) -> None:
    if caller.bound_user is not None:
        raise Forbidden("This key is bound to one user, and this call is about the whole tenant.")


def check_user(path: str, user_id: str) -> None:
    limits.check_text(path, user_id, limits.LABEL, blank=bool(user_id))
    if user_id == EVERY_USER:
        raise InvalidRequest(f"{path}: * means every user, and only recall and list take it")


def own_space(call: Call, *, reading: bool = False) -> Space:
    caller = call.caller
    user_id = caller.bound_user if call.user_id is None else call.user_id
    if user_id is None and caller.tenant.settings.require_user:
        raise InvalidRequest("userId: this tenant requires a user; send the X-User-ID header")
    return _space(caller, "userId", DEFAULT_USER if user_id is None else user_id, reading)


def home_space(caller: Caller) -> Space:
    """Stands in when a call names no user, and nothing that it names leads to one."""
    return Space(caller.tenant.id, caller.bound_user or DEFAULT_USER)


def readable_spaces(call: Call) -> list[Space]:
    """The call's own space first. A bound key that names no others reads those that it was given."""
    others = call.also_from or (call.caller.key.also_from if call.caller.key else ())
    if len(others) > limits.ALSO_FROM:
        raise InvalidRequest(f"alsoFrom: more than the limit of {limits.ALSO_FROM} spaces")
    spaces = [
        own_space(call, reading=True),
        *(_space(call.caller, "alsoFrom", each, True) for each in others),
    ]
    return list(dict.fromkeys(spaces))


def space_holding(engine: Engine, call: Call, record_id: str, *, reading: bool = False) -> Space:
    """Where to look for a memory or tension. One that is out of reach is simply not there."""
    return spaces_holding(engine, call, [record_id], reading=reading)[record_id]


def spaces_holding(engine: Engine, call: Call, ids: list[str], *, reading: bool = False) -> dict[str, Space]:
    caller = call.caller
    if call.user_id is not None:
        return dict.fromkeys(ids, own_space(call, reading=reading))
    home = home_space(caller)
    found = engine.store.spaces.locate(caller.tenant.id, ids)
    return {
        id: found[id] if id in found and _may_use(caller, found[id].user_id, reading) else home for id in ids
    }


def _may_use(caller: Caller, user_id: str, reading: bool) -> bool:
    key = caller.key
    return key is None or key.user_id in (None, user_id) or (reading and user_id in key.also_from)


def _space(caller: Caller, path: str, user_id: str, reading: bool) -> Space:
    if user_id == EVERY_USER:
        require_whole_tenant(caller)
    check_user(path, user_id)
    if not _may_use(caller, user_id, reading):
        raise Forbidden("This key is bound to another user.")
    return Space(caller.tenant.id, user_id)
