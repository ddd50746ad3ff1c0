"""A support agent on LangGraph. Run it with customers' messages as arguments."""

import sys
from pathlib import Path
from typing import Any

from langchain_core.messages import SystemMessage
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import tools_condition

import benchcol_seam
from telemetry import traced_turn
from tools import TOOLS

PROMPT = SystemMessage(Path(__file__).with_name("prompt.txt").read_text())
model = ChatOpenAI(model="gpt-4.1-mini").bind_tools(TOOLS)


def ask_model(state: MessagesState) -> dict[str, Any]:
    return {"messages": [model.invoke([PROMPT, *state["messages"]])]}


builder = StateGraph(MessagesState)
builder.add_node("model", ask_model)
builder.add_node("tools", benchcol_seam.tool_node(TOOLS, handle_tool_errors=True))  # in place of ToolNode
builder.add_edge(START, "model")
builder.add_conditional_edges("model", tools_condition)
builder.add_edge("tools", "model")
graph = builder.compile()


def run_turn(input: dict[str, Any], context: object = None) -> str:
    state = MessagesState(messages=benchcol_seam.to_langchain(input["messages"]))
    with traced_turn() as tracing:
        return str(graph.invoke(state, {"callbacks": [tracing]})["messages"][-1].content)


if __name__ == "__main__":
    for question in sys.argv[1:]:
        print(run_turn({"messages": [{"role": "user", "content": question}]}))
