"""Plays conversations: each is a list of what a customer says, and of what a reviewer resumes with."""

import json
import sys

from langgraph.types import Command
from shop import graph, store

store.put(("notes", "gold"), "stale", {"text": "Returns cost extra."})
store.put(("notes", "gold"), "perks", {"text": "Returns are free for 45 days."})
for thread, conversation in enumerate(json.loads(sys.argv[1])):
    for step in conversation:
        given = {"messages": [("user", step)]} if isinstance(step, str) else Command(resume=step["resume"])
        graph.invoke(given, {"configurable": {"thread_id": f"thread-{thread}"}})
