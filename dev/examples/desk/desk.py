"""A help desk on LangGraph: triage answers questions about orders, and hands refunds to billing."""

from typing import Any, NotRequired

from langchain.agents import AgentState, create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, ModelRequest, dynamic_prompt
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph

import telemetry  # noqa: F401
from benchcol_langgraph import recorded_state
from tools import lookup_order, refund_order, transfer_to_billing


class Desk(AgentState[Any]):
    active_agent: NotRequired[str]
    # Given with a conversation's first message. Later turns find it in the checkpoint.
    refund_limit: NotRequired[int]


@dynamic_prompt
def billing_prompt(request: ModelRequest[Any]) -> str:
    return f"You are billing. Refund a delivered order of up to ${request.state.get('refund_limit', 0)} in full."


model = ChatOpenAI(model="gpt-4.1-mini")
triage = create_agent(
    model,
    [lookup_order, transfer_to_billing],
    system_prompt="You are a shop's front desk. Look an order up before you answer. Hand refunds to billing.",
    name="triage",
)
approval: HumanInTheLoopMiddleware[Any, Any, Any] = HumanInTheLoopMiddleware({"refund_order": True})
billing = create_agent(
    model, [lookup_order, refund_order], middleware=[billing_prompt, approval], state_schema=Desk, name="billing"
)

builder = StateGraph(Desk)
builder.add_node("triage", triage)
builder.add_node("billing", billing)
builder.add_conditional_edges(START, lambda state: state.get("active_agent", "triage"), ["triage", "billing"])
graph = builder.compile(checkpointer=recorded_state(InMemorySaver()))  # or a database's
