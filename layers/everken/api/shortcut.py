"""A quicker way through the routes that take one JSON body, which are the busiest.

FastAPI searches its routers and works out an endpoint's arguments afresh for each request. This does both
once. Any other kind of route, and any body with a fault, goes FastAPI's way, so errors read the same.
"""

from collections.abc import Iterable

import msgspec
from fastapi import APIRouter, Request, Response
from fastapi.dependencies.models import Dependant
from fastapi.routing import APIRoute
from pydantic import BaseModel
from starlette.types import Scope


class ShortcutRoute(APIRoute):
    """Its endpoint is a coroutine that returns a whole `Response`."""


class Shortcuts:
    def __init__(self, routers: Iterable[APIRouter]) -> None:
        self._routes = {
            (method, route.path): (route, model)
            for router in routers
            for route in router.routes
            if isinstance(route, ShortcutRoute) and (model := _sole_body(route.dependant))
            for method in route.methods or ()
        }

    async def answer(self, scope: Scope, body: bytes) -> Response | None:
        """None if the request must go the usual way."""
        if not (found := self._routes.get((scope["method"], scope["path"]))):
            return None
        (route, model), request = found, Request(scope)
        needs = route.dependant.dependencies
        arguments = {each.name: await each.call(request) for each in needs if each.name and each.call}
        try:
            arguments[route.dependant.body_params[0].name] = model.model_validate(msgspec.json.decode(body))
        except (ValueError, msgspec.DecodeError, RecursionError):
            return None
        response: Response = await route.endpoint(**arguments)
        return response


def _sole_body(dependant: Dependant) -> type[BaseModel] | None:
    """The body's model, if all else that the endpoint takes is a named dependency on the request alone."""
    if len(dependant.body_params) != 1 or dependant.request_param_name or _has_parameters(dependant):
        return None
    for each in dependant.dependencies:
        if not each.name or each.dependencies or each.body_params or _has_parameters(each):
            return None
    model = dependant.body_params[0].field_info.annotation
    return model if isinstance(model, type) and issubclass(model, BaseModel) else None


def _has_parameters(dependant: Dependant) -> bool:
    return any((dependant.path_params, dependant.query_params, dependant.header_params))
