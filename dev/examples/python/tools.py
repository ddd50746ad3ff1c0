"""The shop's tools. They stand for production systems, which a run never reaches."""

import sys
from typing import Annotated, Any

from langchain_core.tools import tool
from langgraph.prebuilt import InjectedState

ORDERS = {
    "A-1001": {"order_id": "A-1001", "status": "shipped", "total_cents": 3900},
    "A-1002": {"order_id": "A-1002", "status": "delivered", "total_cents": 6450},
}


@tool
def lookup_order(order_id: str) -> dict[str, Any]:
    """Read an order."""
    if order_id not in ORDERS:
        raise LookupError(f"there is no order {order_id}")
    return ORDERS[order_id]


@tool
def refund_order(order_id: str, amount_cents: int, state: Annotated[dict[str, Any], InjectedState]) -> dict[str, Any]:
    """Pay an amount back."""
    print(
        f"shop: paid back {amount_cents} cents on {order_id} after {len(state['messages'])} messages", file=sys.stderr
    )
    return {**ORDERS[order_id], "status": "refunded"}


@tool
def send_receipt(order_id: str) -> dict[str, bool]:
    """E-mail the receipt to the customer."""
    print(f"shop: e-mailed the receipt of {order_id}", file=sys.stderr)
    return {"sent": True}


TOOLS = [lookup_order, refund_order, send_receipt]
