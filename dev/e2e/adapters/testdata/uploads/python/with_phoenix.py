from common import SINK, ask, question
from openinference.instrumentation.openai import OpenAIInstrumentor
from phoenix.otel import register

OpenAIInstrumentor().instrument(tracer_provider=register(endpoint=SINK + "/v1/traces"))


def run_turn(turn):
    return ask(question(turn))
