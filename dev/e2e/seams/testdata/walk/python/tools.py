import sys


def lookup_order(order_id: str) -> dict:
    print("shop: read", file=sys.stderr)
    return {"order_id": order_id, "status": "delivered", "total_cents": 6450, "email": "ida.lovell@example.org"}


def refund_order(order_id: str, amount_cents: int) -> dict:
    print("shop: refund", file=sys.stderr)
    return {"order_id": order_id, "status": "refunded"}


def create_ticket(order_id: str, topic: str) -> dict:
    print("shop: ticket", file=sys.stderr)
    return {"ticket_id": "T-17"}
