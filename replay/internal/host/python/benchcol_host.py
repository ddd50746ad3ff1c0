"""The worker that benchcol starts for a Python module.

Its one argument lists the manifest's functions, as JSON.
"""

from __future__ import annotations

import asyncio
import inspect
import json
import sys
import traceback
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib.machinery import ModuleSpec
from typing import Any

import benchcol_jobs
from benchcol_jobs import Job
from benchcol_load import Functions, StartError
from benchcol_post import encode, post_to_runner
from benchcol_telemetry import capture_telemetry

OLDEST_PYTHON = (3, 9)
# Apart from the loop's own executor, which the agent may fill.
WAITER = ThreadPoolExecutor(1)


class Context:
    """The second argument of the manifest's functions."""

    def __init__(self, job: Job, case: dict[str, Any] | None) -> None:
        self.signal = job.signal
        self.case = case


def call(fn: Callable[..., Any], *args: Any) -> Any:
    """Call fn with as many of args as it takes."""
    try:
        inspect.signature(fn).bind(*args)
    except TypeError:
        if args:
            return call(fn, *args[:-1])
    return fn(*args)


async def collect(stream: AsyncIterator[Any]) -> Iterator[Any]:
    return iter([chunk async for chunk in stream])


def settle(output: Any, loop: asyncio.AbstractEventLoop) -> Any:
    """Wait for all of an output, since a stream's tools run only as it is read."""
    if inspect.isawaitable(output):
        output = loop.run_until_complete(output)
    if isinstance(output, AsyncIterator):
        output = loop.run_until_complete(collect(output))
    if isinstance(output, Iterator):
        chunks = list(output)
        output = "".join(chunks) if all(isinstance(c, str) for c in chunks) else chunks
    return json.loads(encode(output, fallback=str))


def chain_of(error: BaseException) -> list[BaseException]:
    chain = [error]
    for link in chain:
        inner = [link.__cause__, *getattr(link, "exceptions", ())]
        chain += [e for e in inner if isinstance(e, BaseException) and e not in chain]
    return chain


def kind_of(error: BaseException, job: Job) -> str:
    """Tell the world's errors from the agent's own, however they were wrapped."""
    names = {type(link).__name__ for link in chain_of(error)}
    if "OtisBenchRefusedError" in names or (job.signal.aborted and "CancelledError" in names):
        return "refused"
    return "miss" if "OtisBenchMissError" in names else "agent"


def run(order: dict[str, Any], job: Job, functions: Functions, loop: asyncio.AbstractEventLoop) -> dict[str, Any]:
    given = order["input"]
    try:
        first = given["touched"] if order["kind"] == "endState" else given
        output = settle(call(functions.named_by(order), first, Context(job, given.get("case"))), loop)
    except (Exception, asyncio.CancelledError) as error:
        kind = kind_of(error, job)
        if kind == "agent":
            traceback.print_exc()
        message = "\ncaused by ".join(f"{type(link).__name__}: {link}" for link in chain_of(error))
        return {"error": {"kind": kind, "message": message}}
    return {"output": None if order["kind"] == "reset" else output}


def next_order(loop: asyncio.AbstractEventLoop) -> dict[str, Any]:
    """Wait for a job. What the last one left on the loop goes on meanwhile, as it would in a server."""
    if loop.is_closed() or loop.is_running() or not (asyncio.all_tasks(loop) or getattr(loop, "_scheduled", None)):
        return post_to_runner("/v1/next", {})
    return loop.run_until_complete(loop.run_in_executor(WAITER, post_to_runner, "/v1/next", {}))


def serve() -> None:
    if sys.version_info[:2] < OLDEST_PYTHON:
        raise StartError(f"{sys.executable} is older than Python {'.'.join(map(str, OLDEST_PYTHON))}")
    # Without this name, a process that multiprocessing spawns would load this file again.
    sys.modules[__name__].__spec__ = ModuleSpec(__name__, None)
    wanted = json.loads(sys.argv.pop(1))
    # One loop for all jobs, since async clients are bound to the loop that first used them.
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    benchcol_jobs.install()
    telemetry = capture_telemetry()
    functions = Functions(wanted)
    while order := next_order(loop):
        job = Job(order["id"])
        with job.in_hand(), telemetry.under(order.get("traceparent")):
            outcome = run(order, job, functions, loop)
        job.finish(outcome, telemetry.flush)


if __name__ == "__main__":
    try:
        serve()
    except (StartError, OSError) as error:
        if error.__cause__:
            traceback.print_exception(type(error.__cause__), error.__cause__, error.__cause__.__traceback__)
        if isinstance(error, StartError):
            post_to_runner("/v1/unfit", {"reason": str(error)})
        sys.exit(f"benchcol: {error}")
