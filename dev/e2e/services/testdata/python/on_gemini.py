"""Google's client, with automatic function calling. The answer is streamed as plain text."""

from collections import defaultdict

from fastapi import FastAPI
from fastapi.responses import StreamingResponse
from google.genai import Client, chats, types
from pydantic import BaseModel
from shop import PROMPT, get_order, refund_order, serve

app = FastAPI()
client = Client()
config = types.GenerateContentConfig(
    system_instruction=PROMPT,
    tools=[get_order, refund_order],
    thinking_config=types.ThinkingConfig(include_thoughts=True),
)
sessions: dict[str, chats.Chat] = defaultdict(lambda: client.chats.create(model="gemini-2.5-flash", config=config))


class Question(BaseModel):
    session: str
    message: str


@app.post("/chat")
def chat(question: Question) -> StreamingResponse:
    chunks = sessions[question.session].send_message_stream(question.message)
    return StreamingResponse((chunk.text or "" for chunk in chunks), media_type="text/plain")


serve(app)
