import os

from common import SINK, ask, question, trace_openai

os.environ.update(AGENTOPS_LOGGING_TO_FILE="false")
import agentops

agentops.init(api_key="00000000-0000-4000-8000-000000000000", endpoint=SINK, exporter_endpoint=SINK + "/v1/traces")
trace_openai()


def run_turn(turn):
    print(question(turn))  # AgentOps uploads what is printed
    answer = ask(question(turn))
    agentops.end_trace()
    agentops.tracer.provider.force_flush()
    return answer
