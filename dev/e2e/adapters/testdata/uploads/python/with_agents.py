from agents import Agent, Runner, add_trace_processor
from agents.tracing import get_trace_provider
from agents.tracing.processors import BackendSpanExporter, BatchTraceProcessor, default_exporter
from common import SINK, SYSTEM, question

default_exporter().endpoint = SINK + "/v1/traces/ingest"
second = BatchTraceProcessor(BackendSpanExporter(endpoint=SINK + "/again"))
add_trace_processor(second)
agent = Agent(name="Desk", instructions=SYSTEM, model="gpt-4o")


def run_turn(turn):
    answer = Runner.run_sync(agent, question(turn)).final_output
    second.shutdown(timeout=30)  # which exports by another way than a flush
    get_trace_provider().force_flush()
    return answer
