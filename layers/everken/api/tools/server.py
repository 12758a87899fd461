"""The tools on the MCP SDK, which is slow to import: nothing imports this module until it is needed."""

from collections.abc import Callable, Mapping
from functools import cache
from importlib.metadata import version
from typing import Any

import anyio
import mcp.types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.shared.exceptions import MCPError
from starlette.types import Receive, Scope, Send

from everken.api.threads import run_blocking
from everken.api.tools.catalogue import INSTRUCTIONS, TOOLS
from everken.api.tools.results import Result
from everken.domain import limits

Runner = Callable[[str, Mapping[str, Any]], Result]
Context = ServerRequestContext[Any]

_RUNNER = "everken.runner"


async def serve_request(run: Runner, scope: Scope, receive: Receive, send: Send) -> None:
    """The transport lives for one request, as Lambda has no lifespan to keep it in."""
    transport = StreamableHTTPSessionManager(
        _http_server(), json_response=True, stateless=True, max_request_body_size=limits.BODY_BYTES
    )
    async with transport.run():
        await transport.handle_request({**scope, _RUNNER: run}, receive, send)


def serve_stdio(run: Runner) -> None:
    """Until the client closes our input."""
    server = _server(lambda _: run)

    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(serve)


@cache
def _http_server() -> Server[Any]:
    return _server(lambda request: request.scope[_RUNNER])


def _server(runner_for: Callable[[Any], Runner]) -> Server[Any]:
    listed = [types.Tool.model_validate(tool.listing()) for tool in TOOLS.values()]

    async def list_tools(context: Context, _: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        return types.ListToolsResult(tools=listed)

    async def call_tool(context: Context, asked: types.CallToolRequestParams) -> types.CallToolResult:
        if asked.name not in TOOLS:
            raise MCPError(code=types.INVALID_PARAMS, message=f"No such tool. Use {', '.join(TOOLS)}.")
        result = await run_blocking(runner_for(context.request), asked.name, asked.arguments or {})
        return types.CallToolResult.model_validate(result)

    server: Server[Any] = Server(
        "everken",
        version=version("everken"),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        # No argument travels as a header. Without this, the SDK lists the tools on every call to find out.
        get_tool_input_schema=lambda _: None,
    )
    server.middleware.clear()  # Its tracing.
    return server
