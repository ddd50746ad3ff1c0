import backend
import tracing  # noqa: F401
from google.adk.agents import Agent
from google.adk.integrations.openai import OpenAILlm
from google.adk.tools import AgentTool, FunctionTool, ToolContext


def cancel_order(order_id: str, tool_context: ToolContext) -> dict:
    """Cancel an order."""
    if not tool_context.tool_confirmation:
        tool_context.request_confirmation(hint="Cancel it?")
        tool_context.actions.skip_summarization = True
        return {"status": "waiting"}
    return backend.cancel_order(order_id) if tool_context.tool_confirmation.confirmed else {"status": "kept"}


model = OpenAILlm(model="gpt-4o-mini")
update_address = FunctionTool(backend.update_address, require_confirmation=True)
reserve_item = FunctionTool(backend.reserve_item)

warehouse = Agent(name="warehouse", model=model, instruction="You keep the stock.", tools=[reserve_item])
orders = Agent(
    name="orders",
    model=model,
    instruction="You look after orders.",
    tools=[backend.get_order, update_address, cancel_order],
)
sales = Agent(name="sales", model=model, instruction="You sell.")
root_agent = Agent(
    name="triage",
    model=model,
    instruction="You greet customers.",
    sub_agents=[orders, sales],
    tools=[AgentTool(warehouse)],
)
