import backend
import tracing  # noqa: F401
from google.adk.agents import Agent
from google.adk.integrations.openai import OpenAILlm
from google.adk.tools import AgentTool, FunctionTool

model = OpenAILlm(model="gpt-4o-mini")
update_address = FunctionTool(backend.update_address, require_confirmation=True)
reserve_item = FunctionTool(backend.reserve_item)

warehouse = Agent(name="warehouse", model=model, instruction="You keep the stock.", tools=[reserve_item])
orders = Agent(
    name="orders", model=model, instruction="You look after orders.", tools=[backend.get_order, update_address]
)
sales = Agent(name="sales", model=model, instruction="You sell.")
root_agent = Agent(
    name="triage",
    model=model,
    instruction="You greet customers.",
    sub_agents=[orders, sales],
    tools=[AgentTool(warehouse)],
)
