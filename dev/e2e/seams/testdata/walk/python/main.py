"""Production: the arguments are one customer's messages, and each is a request."""

import sys

from chat import reply
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
trace.set_tracer_provider(provider)

messages = []
for content in sys.argv[1:]:
    with trace.get_tracer("web").start_as_current_span("POST /chat"):
        messages.append({"role": "user", "content": content})
        reply(messages)
