import braintrust
from common import SINK, ask, question, trace_openai

trace_openai()
logger = braintrust.init_logger(project="desk", api_key="none", app_url=SINK)


def run_turn(turn):
    answer = braintrust.traced(ask)(question(turn))
    logger.flush()
    return answer
