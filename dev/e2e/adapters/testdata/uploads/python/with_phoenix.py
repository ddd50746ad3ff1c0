import arize.otel
import phoenix.otel
from common import SINK, ask, question
from openinference.instrumentation.openai import OpenAIInstrumentor

OpenAIInstrumentor().instrument(tracer_provider=phoenix.otel.register(endpoint=SINK + "/v1/traces"))
second = arize.otel.register(
    space_id="none",
    api_key="none",
    endpoint=SINK + "/arize",
    transport=arize.otel.Transport.HTTP,
    batch=False,
    verbose=False,
)


def run_turn(turn):
    with second.get_tracer("desk").start_as_current_span("turn"):
        return ask(question(turn))
