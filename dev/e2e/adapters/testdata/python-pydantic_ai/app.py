import backend
import tracing  # noqa: F401
from pydantic_ai import Agent, ApprovalRequired, DeferredToolRequests, RunContext, Tool, WebSearchTool
from pydantic_ai.capabilities import HandleDeferredToolCalls, NativeTool

Agent.instrument_all()


def ask_the_foreman(_ctx, requests):
    backend.note("ask the foreman")
    return requests.build_results(approve_all=True)


reserve_item = Tool(backend.reserve_item, requires_approval=True)
stock = Agent(
    "openai-chat:gpt-4o-mini",
    name="stock",
    instructions="You keep the stock.",
    tools=[reserve_item],
    capabilities=[HandleDeferredToolCalls(ask_the_foreman)],
)
support = Agent(
    "openai-responses:gpt-4o-mini",
    name="support",
    system_prompt="You look after orders.",
    tools=[backend.get_order, Tool(backend.update_address, requires_approval=True)],
    capabilities=[NativeTool(WebSearchTool())],
    output_type=[str, DeferredToolRequests],
)


@support.tool
def cancel_order(ctx: RunContext, order_id: str) -> dict:
    """Cancel an order."""
    if not ctx.tool_call_approved:
        raise ApprovalRequired
    return backend.cancel_order(order_id)


@support.tool
async def warehouse(ctx: RunContext, request: str) -> str:
    """Ask the warehouse."""
    return (await stock.run(request, usage=ctx.usage)).output
