"""Anthropic's tool runner, with thinking. The answer is streamed as events."""

import json
from collections.abc import Iterator
from typing import Literal

from anthropic import Anthropic, beta_tool
from fastapi import FastAPI
from fastapi.responses import StreamingResponse
from pydantic import BaseModel
from shop import PROMPT, get_order, refund_order, serve

app = FastAPI()
client = Anthropic()


class Message(BaseModel):
    role: Literal["user", "assistant"]
    content: str


class Conversation(BaseModel):
    messages: list[Message]


def events(conversation: Conversation) -> Iterator[str]:
    for stream in client.beta.messages.tool_runner(
        model="claude-haiku-4-5",
        max_tokens=2048,
        thinking={"type": "enabled", "budget_tokens": 1024},
        system=PROMPT,
        tools=[beta_tool(get_order), beta_tool(refund_order)],
        messages=[
            {"role": "user", "content": said.content}
            if said.role == "user"
            else {"role": "assistant", "content": said.content}
            for said in conversation.messages
        ],
        stream=True,
    ):
        for text in stream.text_stream:
            yield f"data: {json.dumps({'delta': {'text': text}})}\n\n"


@app.post("/chat")
def chat(conversation: Conversation) -> StreamingResponse:
    return StreamingResponse(events(conversation), media_type="text/event-stream")


serve(app)
