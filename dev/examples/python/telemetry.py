"""Production's tracing, in the OpenTelemetry GenAI conventions.

An instrumentation package for LangChain does the same job. In a run, benchcol's
host has taken OpenTelemetry over, and the exporter below gets no span.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
tracer = provider.get_tracer("support")


class Tracing(BaseCallbackHandler):
    def __init__(self, turn: trace.Span) -> None:
        self.parent = trace.set_span_in_context(turn)
        self.spans: dict[UUID, trace.Span] = {}

    def start(self, run_id: UUID, operation: str, target: str, attributes: dict[str, str]) -> None:
        attributes = {"gen_ai.operation.name": operation, **attributes}
        self.spans[run_id] = tracer.start_span(f"{operation} {target}", self.parent, attributes=attributes)

    def end(self, run_id: UUID, attributes: dict[str, str]) -> None:
        self.spans[run_id].set_attributes(attributes)
        self.spans.pop(run_id).end()

    def on_chat_model_start(self, serialized: Any, messages: list[list[BaseMessage]], **call: Any) -> None:
        request = call["invocation_params"]
        attributes = {
            "gen_ai.request.model": request["model"],
            "gen_ai.tool.definitions": json.dumps(request["tools"]),
            "gen_ai.input.messages": json.dumps([describe(message) for message in messages[0]]),
        }
        self.start(call["run_id"], "chat", request["model"], attributes)

    def on_llm_end(self, response: Any, **call: Any) -> None:
        self.end(call["run_id"], {"gen_ai.output.messages": json.dumps([describe(response.generations[0][0].message)])})

    def on_tool_start(self, serialized: dict[str, Any], input_str: str, **call: Any) -> None:
        attributes = {
            "gen_ai.tool.name": serialized["name"],
            "gen_ai.tool.call.id": call["tool_call_id"],
            "gen_ai.tool.call.arguments": json.dumps(call["inputs"]),
        }
        self.start(call["run_id"], "execute_tool", serialized["name"], attributes)

    def on_tool_end(self, output: ToolMessage, **call: Any) -> None:
        self.end(call["run_id"], {"gen_ai.tool.call.result": output.text})

    def on_tool_error(self, error: BaseException, **call: Any) -> None:
        self.spans[call["run_id"]].set_status(trace.StatusCode.ERROR, str(error))
        self.end(call["run_id"], {})

    on_llm_error = on_tool_error


@contextmanager
def traced_turn() -> Iterator[Tracing]:
    with tracer.start_as_current_span("invoke_agent", attributes={"gen_ai.operation.name": "invoke_agent"}) as turn:
        yield Tracing(turn)


def describe(message: BaseMessage) -> dict[str, Any]:
    if isinstance(message, ToolMessage):
        result = {"type": "tool_call_response", "id": message.tool_call_id, "response": message.content}
        return {"role": "tool", "parts": [result]}
    parts: list[dict[str, Any]] = [{"type": "text", "content": message.text}] if message.text else []
    if isinstance(message, AIMessage):
        parts += [
            {"type": "tool_call", "id": c["id"], "name": c["name"], "arguments": c["args"]} for c in message.tool_calls
        ]
    return {"role": {"human": "user", "ai": "assistant"}.get(message.type, message.type), "parts": parts}
