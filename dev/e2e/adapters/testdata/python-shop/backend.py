"""The shop's real systems."""

import os


def note(line):
    with open(os.environ["REAL_CALLS"], "a") as calls:
        print(line, file=calls)


def get_order(order_id: str) -> dict:
    """Look up an order."""
    note(f"get {order_id}")
    if order_id.startswith("Z"):
        return {"error": f"There is no order {order_id}."}
    return {"order_id": order_id, "status": "packed", "total": 40}


def update_address(order_id: str, city: str) -> dict:
    """Send an order to another city."""
    note(f"update {order_id}")
    return {"order_id": order_id, "city": city}


def reserve_item(item_id: str) -> str:
    """Put an item aside."""
    note(f"reserve {item_id}")
    return f"reserved {item_id}"


def cancel_order(order_id: str) -> dict:
    """Cancel an order."""
    note(f"cancel {order_id}")
    return {"order_id": order_id, "status": "cancelled"}
