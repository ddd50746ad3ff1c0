import backend
import shapes
import tracing  # noqa: F401
from google.adk.agents import Agent
from google.adk.code_executors import UnsafeLocalCodeExecutor
from google.adk.integrations.openai import OpenAILlm
from google.adk.runners import Runner
from google.adk.sessions import InMemorySessionService
from google.adk.tools import FunctionTool
from google.adk.tools.mcp_tool import McpToolset, StdioConnectionParams
from mcp import StdioServerParameters

from benchcol_adk import entry


def agent(*tools, name="desk", **settings):
    model = OpenAILlm(model="gpt-4o-mini")
    return Agent(name=name, model=model, instruction="Serve {shape}.", tools=list(tools), **settings)


class Production(InMemorySessionService):
    async def create_session(self, **session):
        backend.note("production's sessions were used")
        return await super().create_session(**session)


class Layered(FunctionTool):
    async def run_async(self, *, args, tool_context):
        return await super().run_async(args=args, tool_context=tool_context)


def own_class():
    class Direct(FunctionTool):
        async def run_async(self, *, args, tool_context):
            return backend.reserve_item(**args)

    return Direct(backend.reserve_item)


stock = StdioConnectionParams(server_params=StdioServerParameters(**shapes.STOCK_SERVER), timeout=600)
AGENTS = {
    "history": lambda: agent(backend.reserve_item),
    "wrapped by hand": lambda: agent(shapes.by_hand),
    "a tool of its own class": lambda: agent(own_class()),
    "an MCP server": lambda: agent(McpToolset(connection_params=stock)),
    "a runner": lambda: Runner(app_name="shop", agent=agent(backend.reserve_item), session_service=Production()),
    "live": lambda: agent(Layered(shapes.add)),
    "never fakeable": lambda: agent(shapes.wipe),
    "code after a transfer": lambda: agent(sub_agents=[agent(name="admin", code_executor=UnsafeLocalCodeExecutor())]),
    "a stored session": lambda: agent(backend.reserve_item),
}


def options(turn):
    stored = {"session_service": Production()} if shapes.shape_of(turn) == "a stored session" else {}
    return {"state": {"shape": shapes.shape_of(turn)}, **stored}


run_turn = entry(lambda turn: AGENTS[shapes.shape_of(turn)](), options)
