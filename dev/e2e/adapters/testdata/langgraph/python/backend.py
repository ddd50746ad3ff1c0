"""What only production may reach."""

import os

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.base import BaseStore
from langgraph.store.memory import InMemoryStore


def real(name):
    with open(os.environ["REAL_CALLS"], "a") as calls:
        print(name, file=calls)


class DatabaseSaver(InMemorySaver):
    def get_tuple(self, config):
        real("checkpointer")
        return super().get_tuple(config)

    def put(self, *args):
        real("checkpointer")
        return super().put(*args)


class DatabaseStore(BaseStore):
    def __init__(self):
        self.rows = InMemoryStore()

    def batch(self, ops):
        real("store")
        results = self.rows.batch(ops)
        for found in results[0] or ():
            found.score = 0.25 if found.key == "stale" else 0.75
        return results

    async def abatch(self, ops):
        return self.batch(ops)
