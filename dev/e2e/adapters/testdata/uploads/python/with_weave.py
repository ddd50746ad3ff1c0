import os

from common import SINK, ask, question, trace_openai

os.environ.update(WANDB_BASE_URL=SINK, WF_TRACE_SERVER_URL=SINK, WANDB_API_KEY="0" * 40)
os.environ.update(WEAVE_RETRY_MAX_ATTEMPTS="1", WEAVE_RETRY_MAX_INTERVAL="1")
import weave

trace_openai()
client = weave.init("team/desk")


def run_turn(turn):
    answer = weave.op(ask)(question(turn))
    client.flush()
    return answer
