from desk import chat, count_stock, lookup_order
from google.adk.agents import Agent
from google.adk.runners import InMemoryRunner
from google.adk.tools.agent_tool import AgentTool

MODEL = "gemini-2.5-flash"
stock = Agent(name="ask_stock", model=MODEL, instruction="You know the stock.", tools=[count_stock])
orders = Agent(name="orders", model=MODEL, instruction="You look after orders.", tools=[lookup_order, AgentTool(stock)])
runner = InMemoryRunner(Agent(name="triage", model=MODEL, instruction="You pass people on.", sub_agents=[orders]))


async def reply(message: str) -> None:
    await runner.run_debug(message, quiet=True)


chat(reply)
