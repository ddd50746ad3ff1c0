"""A LangGraph agent whose checkpointer holds each thread, and whose answer is structured."""

from fastapi import FastAPI
from langchain.agents import create_agent
from langchain.agents.structured_output import ToolStrategy
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from pydantic import BaseModel
from shop import PROMPT, get_order, refund_order, serve


class Question(BaseModel):
    session: str
    message: str


class Reply(BaseModel):
    """What to show the customer."""

    text: str
    refunded: bool


app = FastAPI()
agent = create_agent(
    ChatOpenAI(model="gpt-4.1-mini"),
    tools=[get_order, refund_order],
    system_prompt=PROMPT,
    response_format=ToolStrategy(Reply),
    checkpointer=InMemorySaver(),
)


@app.post("/chat")
def chat(question: Question) -> dict[str, Reply]:
    state = agent.invoke(
        {"messages": [{"role": "user", "content": question.message}]},
        {"configurable": {"thread_id": question.session}},
    )
    return {"reply": state["structured_response"]}


serve(app)
