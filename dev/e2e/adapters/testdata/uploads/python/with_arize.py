from arize.otel import Transport, register
from common import SINK, ask, question
from openinference.instrumentation.openai import OpenAIInstrumentor

provider = register(space_id="none", api_key="none", endpoint=SINK + "/arize", transport=Transport.HTTP, batch=False)
OpenAIInstrumentor().instrument(tracer_provider=provider)


def run_turn(turn):
    return ask(question(turn))
