import logfire
from common import SINK, SYSTEM, question
from pydantic_ai import Agent

logfire.configure(token="none", advanced=logfire.AdvancedOptions(base_url=SINK))
logfire.instrument_pydantic_ai()
agent = Agent("openai-chat:gpt-4o", instructions=SYSTEM)


def run_turn(turn):
    answer = agent.run_sync(question(turn)).output
    logfire.force_flush()
    return answer
