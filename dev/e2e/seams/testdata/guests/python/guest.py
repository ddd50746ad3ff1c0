import decimal
import functools
import http.server
import json
import multiprocessing
import os
import sys
from collections.abc import Callable
from typing import Any

import benchcol_seam


def append(name: str, line: str) -> None:
    with open(name, "a") as file:
        file.write(line + "\n")


def wrapped(name: str) -> Callable[..., Any]:
    return benchcol_seam.tool(name=name)(lambda **_: append("ran.log", name) or {"live": name})


lookup, update, report = map(wrapped, ["lookupOrder", "updateOrder", "computeReport"])


def attempt(step: Callable[[], Any]) -> Any:
    try:
        return step()
    except RuntimeError as error:
        return "not run" if str(error).startswith("benchcol: ") else str(error)


def work() -> str:
    steps = [
        lambda: lookup(id="A"),
        lambda: benchcol_seam.decision(("updateOrder", {"id": "A", "cents": 5})).approved,
        lambda: update(id="A", cents=decimal.Decimal(5)),
        report,
        lambda: benchcol_seam.recorded_value("now", lambda: "fresh"),
    ]
    append("seen.log", json.dumps([] if os.environ.get("IDLE") else list(map(attempt, steps))))
    return "done"


@functools.cache
def pool(method: str) -> Any:
    """It outlives the case that starts it."""
    return multiprocessing.get_context(method).Pool(1)


def fork() -> str:
    return pool("fork").apply(work)


def spawn() -> str:
    return pool("spawn").apply(work)


class Service(http.server.BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        answer = work().encode()
        self.send_response(200)
        self.end_headers()
        self.wfile.write(answer)


if __name__ == "__main__" and sys.argv[1] == "once":
    work()
elif __name__ == "__main__":
    http.server.ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Service).serve_forever()
