from common import export_spans
from openinference.instrumentation.openai_agents import OpenAIAgentsInstrumentor
from with_agents import run_turn  # noqa: F401

export_spans()
OpenAIAgentsInstrumentor().instrument(exclusive_processor=False)
