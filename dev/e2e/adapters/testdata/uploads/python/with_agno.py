from agno.agent import Agent
from agno.models.openai import OpenAIChat
from common import SYSTEM, question, trace_openai

trace_openai()
agent = Agent(model=OpenAIChat(id="gpt-4o"), instructions=SYSTEM, telemetry=True)


def run_turn(turn):
    return agent.run(question(turn)).content
