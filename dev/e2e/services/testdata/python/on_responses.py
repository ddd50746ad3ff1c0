"""OpenAI's Responses API, which holds each session's conversation."""

import json
from typing import Any

from fastapi import FastAPI
from openai import OpenAI, omit
from openai.types.responses import FunctionToolParam, ResponseInputParam
from pydantic import BaseModel, TypeAdapter
from shop import PROMPT, get_order, refund_order, serve

app = FastAPI()
client = OpenAI()
functions: dict[str, Any] = {"get_order": get_order, "refund_order": refund_order}
tools: list[FunctionToolParam] = [
    {"type": "function", "name": name, "parameters": TypeAdapter(function).json_schema(), "strict": True}
    for name, function in functions.items()
]
last_response: dict[str, str] = {}


class Question(BaseModel):
    session: str
    message: str


@app.post("/chat")
def chat(question: Question) -> dict[str, str]:
    news: ResponseInputParam = [{"role": "user", "content": question.message}]
    while news:
        response = client.responses.create(
            model="gpt-5-mini",
            instructions=PROMPT,
            tools=tools,
            input=news,
            previous_response_id=last_response.get(question.session, omit),
        )
        last_response[question.session] = response.id
        news = [
            {
                "type": "function_call_output",
                "call_id": call.call_id,
                "output": functions[call.name](**json.loads(call.arguments)),
            }
            for call in response.output
            if call.type == "function_call"
        ]
    return {"reply": response.output_text}


serve(app)
