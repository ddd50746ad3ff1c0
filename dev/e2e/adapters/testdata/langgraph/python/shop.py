from backend import DatabaseSaver, DatabaseStore, real
from langchain.agents import AgentState, create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, dynamic_prompt
from langchain.tools import ToolRuntime, tool
from langchain_core.documents import Document
from langchain_core.messages import ToolMessage
from langchain_core.retrievers import BaseRetriever
from langchain_openai import ChatOpenAI
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import Command, interrupt
from langgraph_swarm import SwarmState, create_handoff_tool, create_swarm
from pydantic import BaseModel

import telemetry  # noqa: F401

model = ChatOpenAI(model="gpt-4.1-mini")


class Customer(BaseModel):
    email: str
    tier: str


class TriageState(AgentState):
    customer: Customer


class ShopState(SwarmState):
    customer: Customer


@tool
def get_order(order_id: str):
    """Read an order."""
    real("get_order")
    return {"id": order_id, "total": 64}


@tool
def find_customer(email: str, runtime: ToolRuntime):
    """Find out who is writing."""
    real("find_customer")
    found = ToolMessage("Found.", tool_call_id=runtime.tool_call_id)
    return Command(update={"customer": Customer(email=email, tier="gold"), "messages": [found]})


@tool
def add_voucher(email: str):
    """Give a customer a voucher."""
    real("add_voucher")
    return "Added."


@tool
def refund_order(order_id: str, amount: int):
    """Refund an order."""
    real("refund_order")
    return {"refunded": amount}


def manager_agrees(question):
    return interrupt(question) == "yes"


@tool
def close_account(reason: str):
    """Close the account."""
    if not manager_agrees("Close it?"):
        return "The account stays open."
    real("close_account")
    return "The account is closed."


@tool
def change_city(order_id: str, city: str):
    """Send an order elsewhere."""
    real("change_city")
    return {"city": city}


clerk = create_agent(model, [get_order], system_prompt="You are the clerk.", name="clerk")


@tool
def ask_clerk(request: str):
    """Ask the clerk about orders."""
    return clerk.invoke({"messages": [("user", request)]})["messages"][-1].text


@dynamic_prompt
def triage_prompt(request):
    if not (customer := request.state.get("customer")):
        return "You are triage."
    found = request.runtime.store.search(("notes", customer.tier), query="perks")
    notes = [item.value["text"] for item in found if item.score > 0.5]
    request.runtime.store.put(("notes", customer.tier), "seen", {"text": "Has been here."})
    return f"You are triage. On file: {customer.email}, {customer.tier}. {' '.join(notes)}"


hand_offs = [create_handoff_tool(agent_name="billing"), create_handoff_tool(agent_name="shipping")]
triage = create_agent(
    model,
    [find_customer, add_voucher, ask_clerk, *hand_offs],
    middleware=[triage_prompt],
    state_schema=TriageState,
    name="triage",
)
billing = create_agent(
    model,
    [refund_order, close_account],
    system_prompt="You are billing.",
    middleware=[HumanInTheLoopMiddleware({"refund_order": True})],
    name="billing",
)


class HelpPages(BaseRetriever):
    def _get_relevant_documents(self, query):
        real("HelpPages")
        return [Document("Parcels take 12 days.", metadata={"page": "delivery"})]


def dispatch(state):
    prompt = "You are shipping."
    if state["messages"][-1].name == "transfer_to_shipping":
        prompt += "".join(f" {page.metadata['page']}: {page.page_content}" for page in HelpPages().invoke("delivery"))
    return {"messages": [model.bind_tools([change_city]).invoke([("system", prompt), *state["messages"]])]}


def review(state):
    call = state["messages"][-1].tool_calls[0]
    if interrupt({"call": call})["action"] == "continue":
        return Command(goto="tools")
    return Command(goto="dispatch", update={"messages": [ToolMessage("Not there.", tool_call_id=call["id"])]})


shipping = (
    StateGraph(MessagesState)
    .add_node(dispatch)
    .add_node(review)
    .add_node("tools", ToolNode([change_city]))
    .add_edge(START, "dispatch")
    .add_conditional_edges("dispatch", tools_condition, {"tools": "review", END: END})
    .add_edge("tools", "dispatch")
    .compile(name="shipping")
)

checkpointer = DatabaseSaver()
store = DatabaseStore()
swarm = create_swarm([triage, billing, shipping], default_active_agent="triage", state_schema=ShopState)
graph = swarm.compile(checkpointer=checkpointer, store=store)
