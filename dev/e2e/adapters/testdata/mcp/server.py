import os
import socket
import sys

import uvicorn
from mcp.server.mcpserver import MCPServer
from pydantic import BaseModel

server = MCPServer("shop", log_level="ERROR")


class Order(BaseModel):
    id: str
    cents: int


def ran(name):
    with open(os.environ["REAL_CALLS"], "a") as log:
        print(name, file=log)


def tool(name, returns, value):
    def function() -> returns:
        ran(name)
        if isinstance(value, Exception):
            raise value
        return value

    server.add_tool(function, name=name)


a, b = Order(id="A", cents=5), Order(id="B", cents=6)
tool("get_object", Order, a)
tool("get_list", list[Order], [a, b])
tool("get_one", list[Order], [a])
tool("get_empty", list[Order], [])
tool("get_texts", list[str], ["red", "dark blue"])
tool("get_prose", str, "It shipped.\nOn time.")
tool("get_none", Order | None, None)
tool("get_failure", Order, ValueError("no such order"))


@server.resource("shop://terms")
def terms() -> str:
    ran("terms")
    return "Returns are free for a month."


if "http" in sys.argv:
    listener = socket.create_server(("127.0.0.1", 0))
    # The server redirects from the path with a slash to its own.
    print(f"http://127.0.0.1:{listener.getsockname()[1]}/mcp/", flush=True)
    uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="warning")).run([listener])
else:
    print('Starting\n\n{"jsonrpc":"2.0","id":', flush=True)
    server.run()
