import json

import backend
import shapes
import tracing
from agents import Agent, FunctionTool, HostedMCPTool, LocalShellTool, function_tool
from agents.mcp import MCPServerStdio
from openinference.instrumentation.openai_agents import OpenAIAgentsInstrumentor

from benchcol_openai_agents import entry

OpenAIAgentsInstrumentor().instrument(tracer_provider=tracing.provider)
reserve_item = function_tool(backend.reserve_item)


def agent(*tools, **settings):
    return Agent(name="Desk", instructions=lambda run, _: f"Serve {run.context}.", tools=list(tools), **settings)


async def invoke(_context, arguments):
    return backend.reserve_item(**json.loads(arguments))


hosted = HostedMCPTool({"type": "mcp", "server_label": "stock", "server_url": "http://127.0.0.1:9"})
AGENTS = {
    "history": agent(reserve_item),
    "wrapped by hand": agent(function_tool(shapes.by_hand)),
    "a tool of its own class": agent(FunctionTool("reserve_item", "", reserve_item.params_json_schema, invoke)),
    "an MCP server": agent(mcp_servers=[MCPServerStdio(shapes.STOCK_SERVER, client_session_timeout_seconds=None)]),
    "live": agent(function_tool(shapes.add)),
    "never fakeable": agent(function_tool(shapes.wipe)),
    "a shell after a hand-off": agent(handoffs=[Agent(name="Admin", tools=[LocalShellTool(backend.note)])]),
    "hosted MCP in a sub-agent": agent(Agent(name="Stock", tools=[hosted]).as_tool("stock", "")),
    "a stored session": agent(reserve_item),
}


def options(turn):
    stored = {"conversation_id": "conv_1"} if shapes.shape_of(turn) == "a stored session" else {}
    return {"context": shapes.shape_of(turn), **stored}


run_turn = entry(lambda turn: AGENTS[shapes.shape_of(turn)], options)
