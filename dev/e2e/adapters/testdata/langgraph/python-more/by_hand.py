"""An entry written by hand, around a graph whose state has classes, bytes and a text beyond the limit."""

import dataclasses
import datetime
import json
import sys
from typing import Annotated

from backend import DatabaseSaver, real
from langchain.tools import InjectedToolCallId, tool
from langchain_core.messages import ToolMessage
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import tools_condition
from langgraph.types import Command, interrupt
from shop import HelpPages, model

import benchcol_seam
from benchcol_langgraph import recorded_state, wrap_retriever


@dataclasses.dataclass
class Visit:
    on: datetime.date


class State(MessagesState):
    customer: dict
    visit: Visit
    tags: set
    archive: str
    photo: bytes


@tool
def find_customer(email: str, call_id: Annotated[str, InjectedToolCallId]):
    """Find out who is writing."""
    real("find_customer")
    return Command(update={"customer": {"email": email}, "messages": [ToolMessage("Found.", tool_call_id=call_id)]})


@tool
def add_voucher(email: str):
    """Give a customer a voucher."""
    interrupt("Give it?")
    real("add_voucher")
    return "Added."


pages = wrap_retriever(HelpPages())


def assistant(state):
    prompt = f"You are triage. Since {state['visit'].on.year}, {state['tags'] | set()}. Has {sorted(state)}."
    if state["messages"][-1].type == "human":
        prompt += " " + pages.invoke("delivery")[0].page_content
    if "customer" in state:
        prompt += f" On file: {state['customer']['email']}"
    return {
        "messages": [model.bind_tools([find_customer, add_voucher]).invoke([("system", prompt), *state["messages"]])]
    }


graph = (
    StateGraph(State)
    .add_node(assistant)
    .add_node("tools", benchcol_seam.tool_node([find_customer, add_voucher]))
    .add_edge(START, "assistant")
    .add_conditional_edges("assistant", tools_condition)
    .add_edge("tools", "assistant")
    .compile(checkpointer=recorded_state(DatabaseSaver()))
)
config = {"configurable": {"thread_id": "always the same"}}


def run_turn(input):
    return graph.invoke({"messages": benchcol_seam.to_langchain(input["messages"])}, config)["messages"][-1].text


if __name__ == "__main__":
    known = {"visit": Visit(datetime.date(2019, 3, 4)), "tags": {"early"}, "archive": "x" * 300_000, "photo": b"\0"}
    graph.update_state(config, known, as_node="tools")
    for message in json.loads(sys.argv[1]):
        graph.invoke({"messages": [("user", message)]}, config)
        graph.invoke(Command(resume="yes"), config)
