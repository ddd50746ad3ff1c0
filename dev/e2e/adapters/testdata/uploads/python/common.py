"""What the agents share. Each sends its uploads to SINK, and any other address goes there as a proxy's request."""

import os

from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor

SINK = os.environ["SINK"]
SYSTEM = "Be brief."


def export_spans():
    provider = TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(OTLPSpanExporter()))
    trace.set_tracer_provider(provider)


def trace_openai():
    from openinference.instrumentation.openai import OpenAIInstrumentor

    export_spans()
    OpenAIInstrumentor().instrument()


def question(turn):
    return turn["messages"][-1]["content"]


def messages(text):
    return [{"role": "system", "content": SYSTEM}, {"role": "user", "content": text}]


def ask(text, client=None):
    import openai

    reply = (client or openai.OpenAI()).chat.completions.create(model="gpt-4o", messages=messages(text))
    return reply.choices[0].message.content
