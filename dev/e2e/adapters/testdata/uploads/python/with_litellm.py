import os
import threading

from common import SINK, messages, question, trace_openai

os.environ.update(LITELLM_LOCAL_MODEL_COST_MAP="true", HELICONE_API_BASE=SINK, HELICONE_API_KEY="none")
os.environ.update(BRAINTRUST_API_BASE=SINK, BRAINTRUST_API_KEY="none")
import litellm

trace_openai()
logged = threading.Event()
litellm.success_callback = ["helicone", "braintrust", lambda *_args: logged.set()]


def run_turn(turn):
    reply = litellm.completion(model="gpt-4o", messages=messages(question(turn)))
    assert logged.wait(30), "the application's own callback did not run"
    litellm.utils.executor.shutdown()
    return reply.choices[0].message.content
