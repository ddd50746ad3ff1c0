import asyncio
import os

from mcp import Client, StdioServerParameters


async def run_turn(turn: object) -> str:
    for server, tool in ("PYTHON", "get_object"), ("NODE", "get_array"):
        bridge = StdioServerParameters(command="benchcol", args=["mcp", os.environ[f"{server}_FOR_BRIDGE"]])
        for way in os.environ[f"{server}_URL"], bridge:
            for mode in "auto", "legacy":
                async with Client(way, mode=mode) as client:
                    results = [await client.call_tool(name, {}) for name in (tool, "get_prose")]
                    with open("../results", "a") as log:
                        print(client.protocol_version, [result.structured_content for result in results], file=log)
    return "Done."


if __name__ == "__main__":
    asyncio.run(run_turn(None))
