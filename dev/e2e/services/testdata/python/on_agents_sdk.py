"""Two agents of the Agents SDK, of which the first hands off. OpenAI stores nothing."""

from agents import Agent, ModelSettings, Runner, TResponseInputItem, function_tool, set_trace_processors
from fastapi import FastAPI
from pydantic import BaseModel
from shop import PROMPT, get_order, refund_order, serve

set_trace_processors([])

app = FastAPI()
settings = ModelSettings(store=False, response_include=["reasoning.encrypted_content"])
refunds = Agent(
    name="refunds",
    instructions=PROMPT,
    model="gpt-5-mini",
    model_settings=settings,
    tools=[function_tool(refund_order)],
)
triage = Agent(
    name="triage",
    instructions="You look orders up, and leave refunds to your colleague.",
    model="gpt-5-mini",
    model_settings=settings,
    tools=[function_tool(get_order)],
    handoffs=[refunds],
)


class Conversation(BaseModel):
    messages: list[dict[str, str]]


@app.post("/chat")
async def chat(conversation: Conversation) -> dict[str, str]:
    history: list[TResponseInputItem] = [
        {"role": "user" if message["role"] == "user" else "assistant", "content": message["content"]}
        for message in conversation.messages
    ]
    result = await Runner.run(triage, history)
    return {"reply": result.final_output, "agent": result.last_agent.name}


serve(app)
