import logfire
from common import SINK
from with_agents import run_turn as run_agent

logfire.configure(send_to_logfire=True, token="none", advanced=logfire.AdvancedOptions(base_url=SINK + "/logfire/"))
logfire.instrument_openai_agents()


def run_turn(turn):
    answer = run_agent(turn)
    logfire.force_flush()
    return answer
