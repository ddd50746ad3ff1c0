import os

from common import SINK, ask, question, trace_openai

os.environ.update(WANDB_BASE_URL=SINK, WF_TRACE_SERVER_URL=SINK, WANDB_API_KEY="0" * 40)
os.environ.update(WEAVE_USE_CALLS_COMPLETE="false")  # or a flush waits five minutes for the stand-in
import weave

trace_openai()
client = weave.init("team/desk")


def run_turn(turn):
    answer = weave.op(ask)(question(turn))
    client.flush()
    return answer
