"""An async graph with a breakpoint, and an agent whose sub-agent asks. No state is recorded."""

import asyncio

from backend import DatabaseSaver, DatabaseStore
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain.tools import tool
from langchain_core.messages import ToolMessage
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import Command, interrupt
from shop import change_city, model, refund_order

store = DatabaseStore()
billing = create_agent(
    model,
    [refund_order],
    system_prompt="You are billing.",
    middleware=[HumanInTheLoopMiddleware({"refund_order": True}, interrupt_mode="per_call")],
)


@tool
async def ask_clerk(request: str):
    """Ask billing."""
    return (await billing.ainvoke({"messages": [("user", request)]}))["messages"][-1].text


def clarify(state):
    store.put(("visits",), "last", {})
    if state["messages"][-1].text == "Send it.":
        return {"messages": [("user", interrupt("Which order?"))]}
    return None


async def assistant(state):
    prompt = "You are shipping." if state["messages"][0].text.startswith("Send") else "You are triage."
    return {
        "messages": [await model.bind_tools([change_city, ask_clerk]).ainvoke([("system", prompt), *state["messages"]])]
    }


def route(state):
    if tools_condition(state) == END:
        return END
    return "sensitive" if state["messages"][-1].tool_calls[0]["name"] == "change_city" else "safe"


graph = (
    StateGraph(MessagesState)
    .add_node(clarify)
    .add_node(assistant)
    .add_node("safe", ToolNode([ask_clerk]))
    .add_node("sensitive", ToolNode([change_city]))
    .add_edge(START, "clarify")
    .add_edge("clarify", "assistant")
    .add_conditional_edges("assistant", route)
    .add_edge("safe", "assistant")
    .add_edge("sensitive", "assistant")
    .compile(checkpointer=DatabaseSaver(), store=store, interrupt_before=["sensitive"])
)


async def main():
    async def play(thread, given):
        given = {"messages": [("user", given)]} if isinstance(given, str) else given
        return await graph.ainvoke(given, {"configurable": {"thread_id": thread}})

    await play("approved", "Send A100 north.")
    await play("approved", None)
    call = (await play("denied", "Send B200 north."))["messages"][-1].tool_calls[0]
    await play("denied", {"messages": [ToolMessage("The customer said no.", tool_call_id=call["id"])]})
    await play("undecided", "Money back for C300?")
    await play("question", "Send it.")
    await play("question", Command(resume="Send D400 north."))
    await play("question", None)
    await play("nested", "Money back for E500?")
    await play("nested", Command(resume={"type": "approve"}))


if __name__ == "__main__":
    asyncio.run(main())
