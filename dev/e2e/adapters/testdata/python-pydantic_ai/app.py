import backend
import tracing  # noqa: F401
from pydantic_ai import Agent, DeferredToolRequests, RunContext, Tool, WebSearchTool
from pydantic_ai.capabilities import NativeTool

Agent.instrument_all()

reserve_item = Tool(backend.reserve_item)
stock = Agent("openai-chat:gpt-4o-mini", name="stock", instructions="You keep the stock.", tools=[reserve_item])
support = Agent(
    "openai-responses:gpt-4o-mini",
    name="support",
    system_prompt="You look after orders.",
    tools=[backend.get_order, Tool(backend.update_address, requires_approval=True)],
    capabilities=[NativeTool(WebSearchTool())],
    output_type=[str, DeferredToolRequests],
)


@support.tool
async def warehouse(ctx: RunContext, request: str) -> str:
    """Ask the warehouse."""
    return (await stock.run(request, usage=ctx.usage)).output
