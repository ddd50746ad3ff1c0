"""The adapter for Google's Agent Development Kit, as `benchcol init --seam python` writes it.

run_turn = entry(root_agent)
"""

from __future__ import annotations

import base64
import contextlib
import copy
import functools
import inspect
import json
import re
from collections.abc import Awaitable, Callable, Iterator, Mapping
from typing import Any, Union

from google.adk.agents import BaseAgent, LlmAgent
from google.adk.apps import App
from google.adk.artifacts import InMemoryArtifactService
from google.adk.events import Event
from google.adk.memory import InMemoryMemoryService
from google.adk.runners import Runner
from google.adk.sessions import InMemorySessionService
from google.adk.tools.agent_tool import AgentTool
from google.adk.tools.base_tool import BaseTool
from google.adk.tools.tool_context import ToolContext
from google.adk.workflow import BaseNode
from google.genai import types

import benchcol_seam as seam
from benchcol_seam import Message

__all__ = ["entry"]

_Root = Union[BaseNode, App, Runner]
_Options = Mapping[str, Any]

_OPTIONS = ("state", "user_id", "run_config")
_TRANSFER = "transfer_to_agent"
_CONFIRMATION = "adk_request_confirmation"
# ADK's own tools that only steer the run.
_STEERING = {_TRANSFER, "exit_loop", "set_model_response", "finish_task"}
# ADK's other agents do their work elsewhere, where no tool can be held.
_LOCAL_AGENTS = {"BaseNode", "BaseAgent", "LlmAgent", "SequentialAgent", "ParallelAgent", "LoopAgent"}


def entry(
    agent: _Root | Callable[[Message], _Root | Awaitable[_Root]],
    options: _Options | Callable[[Message], _Options | Awaitable[_Options]] | None = None,
) -> Callable[[Message], Awaitable[Any]]:
    """Make the manifest's entry from an agent, an App or a Runner, whose services are not used.

    options are the session's state and user_id, and a run_config.
    """
    if seam.active():
        _hold_tools()
        if not callable(agent):
            _check(_app(agent).root_agent)

    async def run_turn(turn: Message) -> Any:
        seam.raise_if_refused()  # or if no case is running
        app, given = _app(await seam.for_turn(agent, turn)), await seam.for_turn(options, turn) or {}
        for unknown in given.keys() - _OPTIONS:
            raise ValueError(f"benchcol: {unknown} is not an option: there are {', '.join(_OPTIONS)}")
        _check(app.root_agent)
        *earlier, last = _events(turn["messages"], app.root_agent, turn.get("agent"))
        sessions = InMemorySessionService()
        session = await sessions.create_session(
            app_name=app.name, user_id=given.get("user_id", "user"), state=copy.deepcopy(given.get("state"))
        )
        for event in earlier:
            await sessions.append_event(session, event)
        async with Runner(
            app=app,
            session_service=sessions,
            artifact_service=InMemoryArtifactService(),
            memory_service=InMemoryMemoryService(),
        ) as runner:
            run = functools.partial(
                runner.run_async, user_id=session.user_id, session_id=session.id, run_config=given.get("run_config")
            )
            return await _answer(run, last.content)

    return run_turn


def _app(given: _Root) -> App:
    if isinstance(given, Runner):
        return given.app
    return given if isinstance(given, App) else App(name="benchcol", root_agent=given)


async def _answer(run: Callable[..., Any], message: types.Content | None) -> Any:
    while True:
        async with contextlib.aclosing(run(new_message=message)) as stream:
            events = []
            async for event in stream:
                seam.raise_if_refused()
                events.append(event)
        asked = [call for event in events for call in event.get_function_calls() if call.name == _CONFIRMATION]
        if not asked:
            return _output(events)
        decided = [part for part in map(_decided, asked) if part]
        if not decided:
            return None
        message = types.Content(role="user", parts=decided)


def _decided(request: types.FunctionCall) -> types.Part | None:
    call = (request.args or {})["originalFunctionCall"]
    if (decision := seam.decision((call["name"], call.get("args", {})))) is None:
        return None
    response = {"confirmed": decision.approved}
    return types.Part(function_response=types.FunctionResponse(id=request.id, name=request.name, response=response))


def _output(events: list[Event]) -> Any:
    for event in reversed(events):
        parts = (event.content and event.content.parts) or []
        if event.error_code and not parts:
            raise RuntimeError(f"{event.author} failed with {event.error_code}: {event.error_message}")
        if event.output is not None:
            return event.output
        if event.is_final_response() and (text := "".join(part.text or "" for part in parts if not part.thought)):
            return text
    # A tool that skips summarization gives the answer itself.
    results = [result.response or {} for event in events[-1:] for result in event.get_function_responses()]
    return results[-1].get("result", results[-1]) if results else None


@functools.cache
def _hold_tools() -> None:
    """Hold at the classes, which also reaches toolsets' tools and agents that are made during a turn."""

    def run_agent(real: Callable[..., Any], agent: BaseAgent, *args: Any, **kwargs: Any) -> Any:
        _check(agent)
        return real(agent, *args, **kwargs)

    seam.intercept(BaseAgent, "run_async", run_agent)
    seam.intercept(BaseTool, "run_async", _run_tool)
    seam.declare(holds_all=True)


async def _run_tool(real: Callable[..., Any], tool: BaseTool, *, args: Message, tool_context: ToolContext) -> Any:
    run = functools.partial(real, tool, args=args, tool_context=tool_context)
    fn = getattr(tool, "func", real)
    names = seam.names_in(fn)
    is_own_exit = tool.name == "exit_loop" and "escalate" in names  # as ADK's manual writes it
    if _is_adks(fn) and _sub_agent(tool):
        seam.announce_agent(tool.name)
        return await run()
    if is_own_exit or (_is_adks(fn) and tool.name in _STEERING):
        return await run()
    runs_agent = not names.isdisjoint({"run_async", "run_debug", "run_node"}) and not _is_adks(fn)
    try:
        result = await seam.hold_call(tool.name, args, run, origin=tool_context, fn=fn, holds_all=runs_agent)
    except (seam.RecordedToolError, seam.OtisBenchMissError, seam.OtisBenchRefusedError) as error:
        # An exception would end the run. After a refusal, this keeps a sub-agent from asking its model again.
        if isinstance(error, seam.OtisBenchRefusedError):
            tool_context.actions.skip_summarization = True
        return _object(str(error)) or {"error": str(error)}
    return _object(result) or result


def _is_adks(defined: Any) -> bool:
    return str(getattr(defined, "__module__", "")).startswith("google.adk.")


def _is_remote(agent: BaseAgent) -> bool:
    return any(_is_adks(cls) and cls.__name__ not in _LOCAL_AGENTS for cls in inspect.getmro(type(agent)))


def _sub_agent(tool: Any) -> BaseAgent | None:
    """The agent of an AgentTool. A remote one is held as a whole, like any tool."""
    return tool.agent if isinstance(tool, AgentTool) and not _is_remote(tool.agent) else None


def _check(agent: Any) -> None:
    if not isinstance(agent, BaseAgent):
        return  # a workflow's agents are checked as they start
    tools = getattr(agent, "tools", ())
    unheld: list[object] = [agent] if _is_remote(agent) else []
    unheld += [tool for tool in tools if type(tool).__name__ == "ComputerUseToolset"]
    executor = getattr(agent, "code_executor", None)
    unheld += [executor] if executor and type(executor).__name__ != "BuiltInCodeExecutor" else []
    if unheld:
        kind = type(unheld[0]).__name__
        raise TypeError(f"benchcol: the {kind} of {agent.name} cannot be held, and would run for real")
    for member in [*agent.sub_agents, *map(_sub_agent, tools)]:
        _check(member)


def _events(messages: list[Message], root: Any, active: str | None) -> list[Event]:
    """The session's events. ADK resumes the agent that wrote last, and shows it the others' work as quotations."""
    start = _named(root, active) if active else _first_speaker(root)
    transfers = {
        part["toolCallId"]: part.get("input", {}).get("agent_name")
        for message in messages
        for part in seam.parts_of(message)
        if part["type"] == "tool-call" and part["toolName"] == _TRANSFER
    }
    author = _first_speaker(root) if transfers else start
    events: list[Event] = []
    for message in messages:
        if message["role"] == "user" and transfers and not _keeps_the_conversation(root, author):
            author = _first_speaker(root)
        parts = seam.parts_of(message)
        if said := [_part(part) for part in parts if part["type"] != "tool-result" and part.get("text") != ""]:
            is_own = message["role"] == "assistant"
            content = types.Content(role="model" if is_own else "user", parts=said)
            events.append(Event(author=author if is_own else "user", content=content))
        if results := [part for part in parts if part["type"] == "tool-result"]:
            events.append(Event(author=author, content=types.Content(role="user", parts=[*map(_part, results)])))
            for result in results:
                author = transfers.get(result["toolCallId"]) or author
    if not events or events[-1].author != "user":
        raise ValueError("benchcol: ADK begins a turn only with a user's message, and this case ends with none")
    return [*events[:-1], *([Event(author=start)] if active else []), events[-1]]


def _tree(agent: Any) -> Iterator[Any]:
    yield agent
    for member in getattr(agent, "sub_agents", ()):
        yield from _tree(member)


def _first_speaker(root: Any) -> str:
    return str(next((agent for agent in _tree(root) if isinstance(agent, LlmAgent)), root).name)


def _keeps_the_conversation(root: Any, name: str) -> bool:
    agent = next((agent for agent in _tree(root) if agent.name == name), None)
    while agent and not getattr(agent, "disallow_transfer_to_parent", True):
        agent = agent.parent_agent
    return agent is None


def _named(root: Any, name: str) -> str:
    for agent in _tree(root):
        if _plain(agent.name) == _plain(name):
            return str(agent.name)
    if not isinstance(root, BaseAgent):
        return name  # a workflow does its own routing
    return _first_speaker(root)  # it has been renamed or removed since the recording


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def _part(part: Message) -> types.Part:
    if part["type"] == "text":
        return types.Part(text=part["text"])
    if part["type"] == "tool-call":
        call = types.FunctionCall(id=part["toolCallId"], name=part["toolName"], args=_object(part.get("input")))
        return types.Part(function_call=call)
    if part["type"] == "tool-result":
        value, failed = part["output"]["value"], part["output"]["type"].startswith("error")
        response = _object(value) or {"error" if failed else "result": value}
        result = types.FunctionResponse(id=part["toolCallId"], name=part.get("toolName"), response=response)
        return types.Part(function_response=result)
    if not part["url"].startswith("data:"):
        return types.Part(file_data=types.FileData(file_uri=part["url"], mime_type=part.get("mediaType")))
    media_type, _, data = part["url"].removeprefix("data:").partition(";base64,")
    return types.Part.from_bytes(data=base64.b64decode(data), mime_type=media_type)


def _object(value: Any) -> Message | None:
    """A tool's result is an object to ADK, though it may have been recorded as text."""
    if isinstance(value, str):
        with contextlib.suppress(ValueError):
            value = json.loads(value)
    return value if isinstance(value, dict) else None
