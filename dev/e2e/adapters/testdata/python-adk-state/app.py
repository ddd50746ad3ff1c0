import backend
import tracing  # noqa: F401
from google.adk.agents import Agent, LoopAgent
from google.adk.integrations.openai import OpenAILlm


def exit_loop(tool_context):
    """End the loop."""
    tool_context.actions.escalate = True
    tool_context.actions.skip_summarization = True
    return {}


model = OpenAILlm(model="gpt-4o-mini")
packer = Agent(name="packer", model=model, instruction="Reserve {basket} for {email}.", tools=[backend.reserve_item])
checker = Agent(name="checker", model=model, instruction="Stop when it is done.", tools=[exit_loop])
root_agent = LoopAgent(name="loop", sub_agents=[packer, checker], max_iterations=3)
