"""The shop's backend, which only production may reach."""

import json
import os
from pathlib import Path

import uvicorn
from fastapi import FastAPI

PROMPT = Path("prompt.txt").read_text()
ORDERS = {"A-1001": {"status": "packed", "total": 42}, "A-1002": {"status": "shipped", "total": 18}}


def note(*words: object) -> None:
    with open(os.environ["REAL_CALLS"], "a") as calls:
        calls.write(" ".join(map(str, words)) + "\n")


def get_order(order_id: str) -> str:
    """Look an order up."""
    note("get_order", order_id)
    return json.dumps({"id": order_id, **ORDERS[order_id]})


def refund_order(order_id: str, amount: int) -> str:
    """Pay an amount back."""
    note("refund_order", order_id, amount)
    return json.dumps({"refund": "RF-7301", "amount": amount})


def serve(app: FastAPI) -> None:
    uvicorn.run(app, port=int(os.environ.get("PORT", "8000")), log_level="warning")
