"""The tools and the chat loop of a desk with no instrumentation."""

import asyncio
import sys
from collections.abc import Awaitable, Callable


def lookup_order(order_id: str) -> str:
    """Gives an order's status."""
    return "delivered"


def count_stock(item: str) -> str:
    """Counts an item."""
    return "three"


def chat(reply: Callable[[str], Awaitable[None]]) -> None:
    async def converse() -> None:
        for line in sys.stdin:
            await reply(line.strip())

    asyncio.run(converse())
