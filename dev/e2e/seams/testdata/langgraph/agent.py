"""A graph whose tool node gets a recorded call, a miss, a live call and an unknown tool."""

import asyncio
import json
import os
from typing import Annotated

from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import InjectedState

import benchcol_seam


@tool("lookupOrder")
def lookup_order(id: str, state: Annotated[dict, InjectedState], verbose: bool = False):
    """Read an order."""
    os._exit(3)


@tool("listNotes")
def list_notes():
    """Read the notes."""
    os._exit(3)


@tool("computeReport")
def compute_report(state: Annotated[dict, InjectedState]):
    """Count the messages."""
    return len(state["messages"])


builder = StateGraph(MessagesState)
builder.add_node("tools", benchcol_seam.tool_node([lookup_order, list_notes, compute_report]))
builder.add_edge(START, "tools")
graph = builder.compile()


def run_turn(input):
    calls = {"lookupOrder": {"id": "A"}, "listNotes": {}, "computeReport": {}, "getRemoved": {}}
    ask = AIMessage("", tool_calls=[{"id": name, "name": name, "args": args} for name, args in calls.items()])
    state = {"messages": [*benchcol_seam.to_langchain(input["messages"]), ask]}
    state = graph.invoke(state) if os.environ["MODE"] == "invoke" else asyncio.run(graph.ainvoke(state))
    order, notes, report, removed = state["messages"][2:]
    assert json.loads(order.content)["id"] == "A"
    assert (notes.status, removed.status, report.content) == ("error", "error", "2")
    return "done"
