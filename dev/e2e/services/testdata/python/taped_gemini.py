"""The Gemini agent as a function with wrapped tools, for an offline suite."""

import os
from typing import Any

from google.genai import Client, types
from shop import PROMPT, get_order, refund_order

import benchcol_seam

client = Client()
config = types.GenerateContentConfig(
    system_instruction=PROMPT, tools=[benchcol_seam.tool(get_order), benchcol_seam.tool(refund_order)]
)


def to_part(part: dict[str, Any]) -> types.Part:
    if part["type"] == "tool-call":
        return types.Part.from_function_call(name=part["toolName"], args=part["input"])
    if part["type"] == "tool-result":
        return types.Part.from_function_response(name=part["toolName"], response={"result": part["output"]["value"]})
    return types.Part(text=part["text"])


def to_content(message: dict[str, Any]) -> types.Content:
    said = message["content"]
    parts = [types.Part(text=said)] if isinstance(said, str) else list(map(to_part, said))
    return types.Content(role="model" if message["role"] == "assistant" else "user", parts=parts)


def run_turn(turn: dict[str, Any], _context: object) -> str | None:
    *earlier, last = map(to_content, turn["messages"])
    chat = client.chats.create(model="gemini-2.5-flash", config=config, history=list(earlier))
    question = (last.parts or [])[0]
    if os.environ.get("STREAM"):
        return "".join(chunk.text or "" for chunk in chat.send_message_stream(question))
    return chat.send_message(question).text
