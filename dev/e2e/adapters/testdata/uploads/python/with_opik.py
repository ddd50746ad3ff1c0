import os

from common import SINK, ask, question, trace_openai

os.environ.update(OPIK_URL_OVERRIDE=SINK, OPIK_API_KEY="none")
import opik

trace_openai()


@opik.track
def run_turn(turn):
    opik.opik_context.update_current_trace(tags=["desk"])
    opik.flush_tracker()
    return ask(question(turn))
