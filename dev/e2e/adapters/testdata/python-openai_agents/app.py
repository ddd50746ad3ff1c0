import backend
import tracing
from agents import Agent, WebSearchTool, function_tool, handoff
from openinference.instrumentation.openai_agents import OpenAIAgentsInstrumentor

OpenAIAgentsInstrumentor().instrument(tracer_provider=tracing.provider)


async def is_large(_context, arguments, _call_id):
    return arguments["order_id"].startswith("D")


cancel_order = function_tool(backend.cancel_order, needs_approval=is_large)
get_order = function_tool(backend.get_order)
update_address = function_tool(backend.update_address, needs_approval=True)
reserve_item = function_tool(backend.reserve_item)

warehouse = Agent(name="Warehouse", instructions="You keep the stock.", tools=[reserve_item])
orders = Agent(
    name="Order desk", instructions="You look after orders.", tools=[get_order, update_address, cancel_order]
)
sales = Agent(name="Sales", instructions="You sell.")
triage = Agent(
    name="Triage",
    instructions="You greet customers.",
    handoffs=[handoff(orders, tool_name_override="transfer_to_orders"), sales],
    tools=[warehouse.as_tool("warehouse", "Ask the warehouse."), WebSearchTool()],
)
