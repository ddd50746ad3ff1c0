"""A tool loop on the OpenAI client, traced as a client's instrumentation does it: with no tool spans."""

import json
from pathlib import Path

from openai import OpenAI
from opentelemetry import trace

import tools

NAMES = ["lookup_order", "refund_order", "create_ticket"]
DEFINITIONS = [{"type": "function", "function": {"name": name, "parameters": {"type": "object"}}} for name in NAMES]
client = OpenAI()


def ask(messages):
    request = {"model": "gpt-4.1-mini", "messages": messages, "tools": DEFINITIONS}
    attributes = {"openinference.span.kind": "LLM", "input.value": json.dumps(request)}
    with trace.get_tracer("openai").start_as_current_span("ChatCompletion", attributes=attributes) as span:
        completion = client.chat.completions.create(**request)
        span.set_attribute("output.value", completion.to_json())
    return completion.choices[0].message


def reply(messages):
    system = Path("prompt.txt").read_text()
    while True:
        message = ask([{"role": "system", "content": system}, *messages])
        messages.append(message.to_dict())
        if not message.tool_calls:
            return message.content
        for call in message.tool_calls:
            try:
                result = json.dumps(getattr(tools, call.function.name)(**json.loads(call.function.arguments)))
            except Exception as error:
                result = f"Error: {error}"
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
