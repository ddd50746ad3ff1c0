from common import SINK, ask, question
from langfuse import Langfuse
from langfuse.openai import OpenAI

langfuse = Langfuse(public_key="pk", secret_key="sk", base_url=SINK)


def run_turn(turn):
    with langfuse.start_as_current_observation(name="turn"):
        answer = ask(question(turn), OpenAI())
        langfuse.score_current_trace(name="tone", value=1, comment=question(turn))
    langfuse.flush()
    return answer
