from common import SINK
from traceloop.sdk import Traceloop
from with_agents import run_turn  # noqa: F401

Traceloop.init(api_endpoint=SINK, api_key="none", disable_batch=True)
