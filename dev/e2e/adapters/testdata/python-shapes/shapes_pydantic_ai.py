import backend
import shapes
import tracing  # noqa: F401
from fastmcp.client.transports import StdioTransport
from pydantic_ai import Agent, DeferredToolRequests, MCPServerTool, Tool
from pydantic_ai.capabilities import NativeTool
from pydantic_ai.mcp import MCPToolset
from pydantic_ai.toolsets import ExternalToolset, FunctionToolset, WrapperToolset

from benchcol_pydantic_ai import entry

Agent.instrument_all()


def agent(*tools, output_type=(str, DeferredToolRequests), **settings):
    made = Agent("openai-responses:gpt-4o-mini", tools=tools, output_type=output_type, **settings)
    made.system_prompt(lambda ctx: f"Serve {ctx.deps}.")
    return made


class Logged(WrapperToolset):
    async def call_tool(self, *args):
        return await super().call_tool(*args)


def own_class():
    class Direct(FunctionToolset):
        async def call_tool(self, name, tool_args, ctx, tool):
            return backend.reserve_item(**tool_args)

    return Direct([backend.reserve_item])


AGENTS = {
    "history": agent(backend.reserve_item),
    "wrapped by hand": agent(toolsets=[Logged(FunctionToolset([shapes.by_hand]))]),
    "a tool of its own class": agent(toolsets=[lambda _: own_class()]),
    "an MCP server": agent(toolsets=[MCPToolset(StdioTransport(**shapes.STOCK_SERVER), init_timeout=600)]),
    "a prefix": agent(toolsets=[FunctionToolset([Tool(backend.reserve_item, name="item")]).prefixed("reserve")]),
    "an external tool": agent(toolsets=[ExternalToolset([Tool(backend.reserve_item).tool_def])]),
    "an output function": agent(output_type=backend.reserve_item),
    "live": agent(toolsets=[Logged(FunctionToolset([shapes.add]))]),
    "never fakeable": agent(shapes.wipe),
    "hosted MCP": agent(capabilities=[NativeTool(MCPServerTool(id="stock", url="http://127.0.0.1:9"))]),
}

run_turn = entry(lambda turn: AGENTS[shapes.shape_of(turn)], lambda turn: {"deps": shapes.shape_of(turn)})
