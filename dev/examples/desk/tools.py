"""The desk's tools. Those for orders stand for production systems, which a run never reaches."""

import sys
from typing import Any

from langchain.tools import ToolRuntime, tool
from langchain_core.messages import ToolMessage
from langgraph.types import Command

ORDERS = {
    "A-1001": {"order_id": "A-1001", "status": "shipped", "total_cents": 3900},
    "A-1002": {"order_id": "A-1002", "status": "delivered", "total_cents": 6450},
}


@tool
def lookup_order(order_id: str) -> dict[str, Any]:
    """Read an order."""
    return ORDERS.get(order_id, {"error": f"there is no order {order_id}"})


@tool
def refund_order(order_id: str, amount_cents: int) -> dict[str, Any]:
    """Pay an amount back."""
    print(f"shop: paid back {amount_cents} cents on {order_id}", file=sys.stderr)
    return {**ORDERS[order_id], "status": "refunded"}


@tool
def transfer_to_billing(runtime: ToolRuntime[Any, Any]) -> Command[str]:
    """Hand the conversation to billing."""
    result = ToolMessage("Transferred to billing.", tool_call_id=runtime.tool_call_id)
    update = {"active_agent": "billing", "messages": [*runtime.state["messages"], result]}
    return Command(goto="billing", graph=Command.PARENT, update=update)
