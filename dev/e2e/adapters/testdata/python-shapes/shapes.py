"""What the agents of this folder share. A case's first words name the agent that it is for."""

import os
import sys

import backend

import benchcol_seam

STOCK_SERVER = {"command": sys.executable, "args": ["-B", "stock_server.py"], "env": dict(os.environ)}
by_hand = benchcol_seam.tool(backend.reserve_item)


def shape_of(turn):
    return benchcol_seam.parts_of(turn["messages"][-1])[0]["text"].partition(":")[0]


def add(item_id: str) -> str:
    """The manifest lets this run."""
    print("the live tool ran")
    return f"added {item_id}"


def wipe(item_id: str) -> str:
    """The manifest refuses this."""
    backend.note("wipe")
    return "wiped"
