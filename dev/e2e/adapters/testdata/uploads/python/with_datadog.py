import os

from common import SINK, ask, question, trace_openai

os.environ.update(DD_TRACE_AGENT_URL=SINK, DD_INSTRUMENTATION_TELEMETRY_ENABLED="false")
os.environ.update(DD_REMOTE_CONFIGURATION_ENABLED="false")
trace_openai()
del os.environ["OTEL_EXPORTER_OTLP_ENDPOINT"]
os.environ.pop("OTEL_TRACES_EXPORTER", None)  # so that Datadog's traces go to its own agent
from ddtrace import tracer  # noqa: E402
from ddtrace.llmobs import LLMObs, decorators  # noqa: E402

LLMObs.enable(ml_app="desk", agentless_enabled=False)


@decorators.workflow
def answer(text):
    LLMObs.annotate(input_data=text)
    return ask(text)


def run_turn(turn):
    text = answer(question(turn))
    LLMObs.flush()
    tracer.flush()
    return text
