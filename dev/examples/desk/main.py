"""Production: one conversation, with the customer's messages as arguments. You approve the refunds."""

import sys
import uuid
from typing import Any

from desk import graph
from langchain_core.runnables import RunnableConfig
from langgraph.types import Command

config: RunnableConfig = {"configurable": {"thread_id": str(uuid.uuid4())}}
account: dict[str, Any] = {"refund_limit": 200}

for message in sys.argv[1:]:
    turn: Any = {"messages": [("user", message)], **account}
    state, account = graph.invoke(turn, config), {}
    while pauses := state.get("__interrupt__"):
        decisions = [
            {"type": "approve" if input(f"Allow {call['name']} {call['args']}? [y/n] ") == "y" else "reject"}
            for call in pauses[0].value["action_requests"]
        ]
        state = graph.invoke(Command(resume={"decisions": decisions}), config)
    print(state["messages"][-1].text)
