"""The adapter for the OpenAI Agents SDK, as `benchcol init --seam python` writes it.

run_turn = entry(agent)
"""

from __future__ import annotations

import contextlib
import copy
import dataclasses
import functools
import inspect
import json
import re
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from agents import (
    Agent,
    AgentBase,
    FunctionTool,
    Handoff,
    InputGuardrailTripwireTriggered,
    Runner,
    RunResult,
    RunState,
    trace,
)
from pydantic import BaseModel

import benchcol_seam as seam
from benchcol_seam import Message

__all__ = ["entry"]

_Options = Mapping[str, Any]
_Invoker = Callable[[Any, str], Awaitable[Any]]

_HELD = "_benchcol_held"
# These change nothing outside the provider, unlike the tools of a hosted MCP server.
_PROVIDER_TOOLS = {
    "CodeInterpreterTool",
    "FileSearchTool",
    "ImageGenerationTool",
    "ProgrammaticToolCallingTool",
    "ToolSearchTool",
    "WebSearchTool",
}


def entry(
    agent: Agent[Any] | Callable[[Message], Agent[Any] | Awaitable[Agent[Any]]],
    options: _Options | Callable[[Message], _Options | Awaitable[_Options]] | None = None,
) -> Callable[[Message], Awaitable[Any]]:
    """Make the manifest's entry. options are those of Runner.run, such as context."""
    if seam.active():
        _hold_tools()
        if isinstance(agent, Agent):
            _check(agent)

    async def run_turn(turn: Message) -> Any:
        seam.raise_if_refused()  # or if no case is running
        root, given = await seam.for_turn(agent, turn), await seam.for_turn(options, turn) or {}
        for stored in ("session", "conversation_id", "previous_response_id"):
            if given.get(stored) is not None:
                raise ValueError(f"benchcol: leave out the option {stored}: a case brings its own messages")
        # Hooks change the context, and no case may see what another left there.
        if not callable(options) and _is_record(context := given.get("context")):
            given = {**given, "context": copy.copy(context)}
        _check(root)
        async with contextlib.AsyncExitStack() as servers:
            for server in (server for member in _team(root) for server in member.mcp_servers):
                if getattr(server, "session", True) is None:  # it lists its tools only once it is connected
                    servers.push_async_callback(server.cleanup)
                    await server.connect()  # type: ignore[no-untyped-call]
            # Outside a trace that is still open, OpenInference drops the spans of a resumed run.
            with trace("Agent workflow"):
                return await _answer(_active_agent(root, turn), _items(turn["messages"]), given)

    return run_turn


def _is_record(value: Any) -> bool:
    return isinstance(value, (dict, BaseModel)) or (dataclasses.is_dataclass(value) and not isinstance(value, type))


async def _answer(agent: Agent[Any], items: list[Any], options: _Options) -> Any:
    try:
        result = await Runner.run(agent, items, **options)
    except InputGuardrailTripwireTriggered as tripped:
        print("benchcol: the turn has no answer:", tripped)  # which is right if production's had none
        return None
    while state := _decided(result):
        result = await Runner.run(agent, state, **options)
    seam.raise_if_refused()
    return result.final_output


def _decided(result: RunResult) -> RunState[Any] | None:
    """The state to resume from, if the run paused and production decided."""
    decisions = [(item, seam.decision((item.name or "", _args(item.arguments)))) for item in result.interruptions]
    if not any(decision for _, decision in decisions):
        return None
    state = result.to_state()
    for item, decision in decisions:
        if decision and decision.approved:
            state.approve(item)
        elif decision:
            state.reject(item, rejection_message=decision.reason)
    return state


@functools.cache
def _hold_tools() -> None:
    """Hold at the class, which also reaches MCP tools and agents that are made during a turn."""

    def store(tool: FunctionTool, invoker: _Invoker) -> None:
        vars(tool)["on_invoke_tool"] = invoker

    async def before_model_call(real: Callable[..., Awaitable[Any]], agent: Any, *args: Any, **kwargs: Any) -> Any:
        seam.raise_if_refused()
        _check(agent)
        tools = await real(agent, *args, **kwargs)
        for tool in filter(_sub_agent, tools):
            seam.announce_agent(tool.name)
        return tools

    setattr(FunctionTool, "on_invoke_tool", property(_invoker, store))
    seam.intercept(AgentBase, "get_all_tools", before_model_call)
    seam.declare(holds_all=True)


def _invoker(tool: FunctionTool) -> Any:
    invoker = vars(tool)["on_invoke_tool"]
    if _sub_agent(tool):
        return invoker
    if hasattr(invoker, "_invoke_tool_impl"):
        # Inside the SDK's own invoker, so that the tool's approval and failure policies still apply.
        fn = getattr(invoker, "_get_wrapped_callable", lambda: invoker._invoke_tool_impl)()  # older versions lack it
        invoker._invoke_tool_impl = _held(tool, invoker._invoke_tool_impl, fn)
    else:
        tool.on_invoke_tool = invoker = _held(tool, invoker, invoker)
    return invoker


def _held(tool: FunctionTool, invoke: _Invoker, fn: Any) -> _Invoker:
    if getattr(invoke, _HELD, None) == id(invoke):  # functools.wraps copies the mark
        return invoke

    @functools.wraps(invoke)
    async def held(context: Any, arguments: str) -> Any:
        return await seam.hold_call(
            getattr(context, "tool_name", tool.name),
            _args(arguments),
            lambda: invoke(context, arguments),
            origin=context,
            fn=fn,
            holds_all=_runs_agent(fn),
        )

    setattr(held, _HELD, id(held))
    return held


def _runs_agent(fn: Any) -> bool:
    names = seam.names_in(fn)
    return "Runner" in names and not names.isdisjoint({"run", "run_sync", "run_streamed"})


def _check(root: Agent[Any]) -> None:
    for agent in _team(root):
        if any(cls.__name__ == "SandboxAgent" for cls in inspect.getmro(type(agent))):
            raise TypeError(f"benchcol: the sandbox of {agent.name} cannot be held, and would run for real")
        for tool in agent.tools:
            kind = type(tool).__name__
            is_hosted_shell = kind == "ShellTool" and getattr(tool, "executor", None) is None
            if not (isinstance(tool, FunctionTool) or kind in _PROVIDER_TOOLS or is_hosted_shell):
                raise TypeError(f"benchcol: the {kind} of {agent.name} cannot be held, and would run for real")


def _team(root: Agent[Any]) -> list[Agent[Any]]:
    """An agent, and all that it can hand off or delegate to."""
    team = [root]
    for agent in team:
        for other in [*map(_target, agent.handoffs), *map(_sub_agent, agent.tools)]:
            if other and not any(other is member for member in team):
                team.append(other)
    return team


def _target(handoff: Any) -> Any:
    return handoff._agent_ref and handoff._agent_ref() if isinstance(handoff, Handoff) else handoff


def _sub_agent(tool: Any) -> Any:
    return getattr(tool, "_agent_instance", None)


def _active_agent(root: Agent[Any], turn: dict[str, Any]) -> Agent[Any]:
    """A renamed one is found by the hand-off that led to it, whose on_handoff must not run again. Else the root."""
    if not (name := turn.get("agent")):
        return root
    team = _team(root)
    results = [part for message in turn["messages"] for part in seam._parts(message, "tool-result")]
    used = [
        part.get("toolName")
        for part in results
        if _plain(seam._text(part["output"]["value"])) == _plain(f"assistant{name}")
    ]
    led_to = [
        _target(way) for agent in team for way in agent.handoffs if isinstance(way, Handoff) and way.tool_name in used
    ]
    named = [agent for agent in team if _plain(agent.name) == _plain(name)]
    return next(filter(None, [*named, *led_to]), root)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def _args(arguments: str | None) -> Any:
    try:
        return json.loads(arguments or "{}")
    except ValueError:
        return arguments


def _items(messages: list[Message]) -> list[Message]:
    items: list[Message] = []
    for message in seam.to_openai(messages):
        role, content = message["role"], message["content"]
        if role == "tool":
            items.append({"type": "function_call_output", "call_id": message["tool_call_id"], "output": content})
        elif isinstance(content, list):
            items.append({"role": role, "content": [_part(part) for part in content]})
        elif content or role == "user":
            items.append({"role": role, "content": content})
        for call in message.get("tool_calls", ()):
            items.append({"type": "function_call", "call_id": call["id"], **call["function"]})
    return items


def _part(part: Message) -> Message:
    if part["type"] == "text":
        return {"type": "input_text", "text": part["text"]}
    if part["type"] == "image_url":
        return {"type": "input_image", "image_url": part["image_url"]["url"], "detail": "auto"}
    file = part["file"]
    return {
        "type": "input_file",
        **(file if file["file_data"].startswith("data:") else {"file_url": file["file_data"]}),
    }
