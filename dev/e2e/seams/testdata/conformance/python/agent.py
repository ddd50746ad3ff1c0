"""The conformance agent twice: run_turn is sync, and run_turn_async is not."""

import asyncio
import json
import os
import queue
import threading
from concurrent.futures import ThreadPoolExecutor

import benchcol_seam

pool = ThreadPoolExecutor()
outbox = queue.Queue()
threading.Thread(target=lambda: [fn() for fn in iter(outbox.get, None)], daemon=True).start()
state = {"memory": 0, "release": lambda: None}


def append(name, line):
    with open(name, "a") as file:
        file.write(line + "\n")


def note(value):
    append("seen.log", json.dumps(value))


def real(name, args):
    append("ran.log", name)
    if args.get("fail"):
        raise ValueError("the real function failed")
    return {"live": name}


def describe(error):
    if isinstance(error, benchcol_seam.OtisBenchRefusedError):
        return "refused"
    if isinstance(error, benchcol_seam.OtisBenchMissError):
        return "miss"
    return "not run" if "was not run" in str(error) else f"error: {error}"


def call(step):
    return benchcol_seam.tool(name=step["tool"])(lambda **args: real(step["tool"], args))(**step["args"])


def stream(step):
    @benchcol_seam.tool(name=step["tool"])
    def pieces(**args):
        yield "working"
        yield real(step["tool"], args)

    return list(pieces(**step["args"]))


def attempt(step, how=call):
    try:
        return how(step)
    except Exception as error:
        return describe(error)


def leave(step):
    gate, ended = threading.Event(), queue.SimpleQueue()
    # A write goes to a thread that is older than any case, and the rest to one of their own.
    start = outbox.put if step["tool"] == "updateOrder" else lambda fn: threading.Thread(target=fn, daemon=True).start()
    start(lambda: gate.wait() and ended.put(attempt(step)))
    state["release"] = lambda: gate.set() or ended.get()
    return "left"


def end_with(step):
    note(attempt(step))
    os._exit(0)


def delay(step):
    timer = threading.Timer(0.5, end_with, [step])
    timer.daemon = True
    timer.start()
    return "left"


def remember(_):
    state["memory"] += 1
    return state["memory"]


def fail(_):
    raise ValueError("the agent failed")


def sync_steps(context):
    return {
        "call": attempt,
        "raise": call,
        "parallel": lambda step: list(pool.map(attempt, step["steps"])),
        "stream": lambda step: attempt(step, stream),
        "value": lambda step: benchcol_seam.recorded_value(step["tool"], lambda: "fresh"),
        "signal": lambda _: context.signal.aborted,
        "honour": lambda _: context.signal.raise_if_aborted(),
        "leave": leave,
        "delay": delay,
        "release": lambda _: state["release"](),
        "remember": remember,
        "fail": fail,
        "hang": lambda _: threading.Event().wait(),
    }


assert attempt({"tool": "computeReport", "args": {}}) == "not run", "a call before any job was answered"


def run_turn(input, context):
    for step in json.loads(input["messages"][-1]["content"]):
        note(sync_steps(context)[step["do"]](step))
    return "done"


async def call_async(step):
    @benchcol_seam.tool(name=step["tool"])
    async def fn(**args):
        return real(step["tool"], args)

    return await fn(**step["args"])


async def stream_async(step):
    @benchcol_seam.tool(name=step["tool"])
    async def pieces(**args):
        yield "working"
        yield real(step["tool"], args)

    return [piece async for piece in pieces(**step["args"])]


async def attempt_async(step, how=call_async):
    try:
        return await how(step)
    except Exception as error:
        return describe(error)


async def leave_async(step):
    async def later():
        await state["gate"].wait()
        return await attempt_async(step)

    state.update(gate=asyncio.Event(), left=asyncio.create_task(later()))
    return "left"


async def run_turn_async(input, context):
    steps = {
        "call": attempt_async,
        "raise": call_async,
        "parallel": lambda step: asyncio.gather(*map(attempt_async, step["steps"])),
        "stream": lambda step: attempt_async(step, stream_async),
        "leave": leave_async,
        "delay": lambda step: asyncio.get_running_loop().call_later(0.5, end_with, step) and asyncio.sleep(0, "left"),
        "release": lambda _: (state["gate"].set() or state["left"]) if "gate" in state else asyncio.sleep(0),
    }
    for step in json.loads(input["messages"][-1]["content"]):
        note(await steps[step["do"]](step) if step["do"] in steps else sync_steps(context)[step["do"]](step))
    return "done"


def reset_memory(reset):
    state["memory"] = 0
    note(f"reset {reset['store']} {reset['caseId'][:4]} {reset['repeat']}")


def read_end_state(touched, context):
    note(touched)
    if any(entity["id"] == "slow" for entity in touched):
        threading.Event().wait()
    return [{"type": e["type"], "id": e["id"], "fields": {"status": "held"}} for e in touched]
