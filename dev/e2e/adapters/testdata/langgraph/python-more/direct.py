"""A node that reads LangGraph's own store, and calls tools that no tool node has."""

import asyncio

from backend import real
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import tool
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.store.memory import InMemoryStore
from shop import model

from benchcol_langgraph import entry


@tool
def get_stock(item: str, config: RunnableConfig) -> str:
    """Count an item."""
    real("get_stock")
    return "7 left"


@tool
async def get_hours(day: str) -> str:
    """Say when the shop is open."""
    real("get_hours")
    return "9 to 5"


@tool
def calculate_price(cents: int) -> int:
    """Is live."""
    return cents * 3


async def assistant(state, config, *, store):
    stock = get_stock.invoke({"item": "teapot"})
    hours = await get_hours.ainvoke({"day": "Monday"})
    price = calculate_price.invoke({"cents": 5})
    notes = [item.value["text"] for item in store.search(("notes",))]
    store.put(("notes",), "seen", {"text": "Has been here."})
    prompt = f"You are triage. {stock}, {hours}, {price}. {' '.join(notes)}"
    return {"messages": [await model.ainvoke([("system", prompt), *state["messages"]])]}


store = InMemoryStore()
store.put(("notes",), "returns", {"text": "Returns are free."})
graph = StateGraph(MessagesState).add_node(assistant).add_edge(START, "assistant").compile(store=store)
run_turn = entry(graph)


async def main():
    for thread in "ab":
        await graph.ainvoke({"messages": [("user", f"Hello {thread}.")]}, {"configurable": {"thread_id": thread}})


if __name__ == "__main__":
    asyncio.run(main())
