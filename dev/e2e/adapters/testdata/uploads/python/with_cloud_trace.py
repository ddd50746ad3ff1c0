import grpc
from common import SINK, ask, question
from google.adk.telemetry.setup import OTelHooks, maybe_set_otel_providers
from google.cloud.trace_v2 import TraceServiceClient
from google.cloud.trace_v2.services.trace_service.transports import TraceServiceGrpcTransport
from opentelemetry import trace
from opentelemetry.exporter.cloud_trace import CloudTraceSpanExporter
from opentelemetry.sdk.trace.export import SimpleSpanProcessor

channel = grpc.insecure_channel(SINK.removeprefix("http://"))
client = TraceServiceClient(transport=TraceServiceGrpcTransport(channel=channel))
maybe_set_otel_providers([OTelHooks([SimpleSpanProcessor(CloudTraceSpanExporter("desk", client))])])


def run_turn(turn):
    with trace.get_tracer("desk").start_as_current_span("turn"):
        return ask(question(turn))
