"""The adapter for Pydantic AI, as `benchcol init --seam python` writes it.

run_turn = entry(agent)
"""

from __future__ import annotations

import contextvars
import functools
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from pydantic_ai import DeferredToolRequests, DeferredToolResults, ToolApproved, ToolDenied, ToolFailed, ToolReturn
from pydantic_ai import messages as m
from pydantic_ai.agent import AbstractAgent
from pydantic_ai.capabilities import ReinjectSystemPrompt
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.native_tools import MCPServerTool
from pydantic_ai.tool_manager import ToolManager
from pydantic_ai.toolsets import AbstractToolset, CombinedToolset, ToolsetTool, WrapperToolset

import benchcol_seam as seam
from benchcol_seam import Message

__all__ = ["entry"]

_Agent = AbstractAgent[Any, Any]
_Options = Mapping[str, Any]
_Async = Callable[..., Awaitable[Any]]

_RUN_METHODS = {"run", "run_sync", "run_stream", "run_stream_sync", "run_stream_events"}
# The call as the model made it. A toolset sees it renamed, and with its arguments converted.
_model_call: contextvars.ContextVar[m.ToolCallPart | None] = contextvars.ContextVar("benchcol_call", default=None)


def entry(
    agent: _Agent | Callable[[Message], _Agent | Awaitable[_Agent]],
    options: _Options | Callable[[Message], _Options | Awaitable[_Options]] | None = None,
) -> Callable[[Message], Awaitable[Any]]:
    """Make the manifest's entry. options are those of Agent.run, such as deps."""
    if seam.active():
        _hold_tools()

    async def run_turn(turn: Message) -> Any:
        seam.raise_if_refused()  # or if no case is running
        root, given = await seam.for_turn(agent, turn), await seam.for_turn(options, turn) or {}
        # An agent adds its system prompt only to an empty history.
        capabilities = [ReinjectSystemPrompt(replace_existing=True), *given.get("capabilities", ())]
        run = functools.partial(root.run, **{"infer_name": False, **given, "capabilities": capabilities})
        messages = turn["messages"]
        if messages and messages[-1]["role"] == "user":
            result = await run(_prompt(seam.parts_of(messages[-1])), message_history=_history(messages[:-1]))
        else:
            result = await run(message_history=_history(messages))
        while isinstance(result.output, DeferredToolRequests):
            if (results := await _resolve(result.output)) is None:
                return None
            result = await run(message_history=result.all_messages(), deferred_tool_results=results)
        seam.raise_if_refused()
        return result.output

    return run_turn


async def _resolve(requests: DeferredToolRequests) -> DeferredToolResults | None:
    """Production's decisions, and the results of the tools that run outside the agent. None ends the turn."""
    results = DeferredToolResults()
    for call in requests.approvals:
        if decision := seam.decision((call.tool_name, call.args_as_dict())):
            denial = ToolDenied(decision.reason) if decision.reason else ToolDenied()
            approval = ToolApproved(override_args=decision.args)
            results.approvals[call.tool_call_id] = approval if decision.approved else denial
    if len(results.approvals) < len(requests.approvals):
        return None
    for call in requests.calls:
        try:
            results.calls[call.tool_call_id] = ToolReturn(await _held(call, functools.partial(_external, call), None))
        except ToolFailed as failure:
            results.calls[call.tool_call_id] = failure
    return results


async def _external(call: m.ToolCallPart) -> None:
    raise TypeError(f"benchcol: {call.tool_name} cannot be live, since it runs outside the agent")


@functools.cache
def _hold_tools() -> None:
    """Hold at the classes, which also reaches the agents that a tool runs."""
    seam.intercept(ToolManager, "execute_tool_call", _note_call)
    seam.intercept(ToolManager, "for_run_step", _before_model_call)
    seam.intercept(AbstractToolset, "call_tool", _call_tool)
    seam.intercept(Model, "prepare_request", _check_request)


async def _note_call(real: _Async, manager: Any, validated: Any, **kwargs: Any) -> Any:
    token = _model_call.set(validated.call)
    try:
        return await real(manager, validated, **kwargs)
    finally:
        _model_call.reset(token)


async def _before_model_call(real: _Async, *args: Any, **kwargs: Any) -> Any:
    seam.raise_if_refused()
    return await real(*args, **kwargs)


def _check_request(real: Callable[..., Any], model: Model, *args: Any, **kwargs: Any) -> Any:
    parameters: ModelRequestParameters
    _, parameters = prepared = real(model, *args, **kwargs)
    for tool in parameters.native_tools:
        if isinstance(tool, MCPServerTool):
            raise TypeError(f"benchcol: the MCPServerTool {tool.id} cannot be held, and would run for real")
    return prepared


async def _call_tool(real: _Async, toolset: Any, name: str, tool_args: Any, ctx: Any, tool: ToolsetTool[Any]) -> Any:
    run = functools.partial(real, toolset, name, tool_args, ctx, tool)
    if _only_forwards(toolset, tool) or tool.tool_def.kind == "output":
        return await run()
    call = _model_call.get()
    if call is None or call.tool_call_id != ctx.tool_call_id:
        call = m.ToolCallPart(name, tool_args, ctx.tool_call_id or name)
    schema = getattr(getattr(tool, "call_func", None), "__self__", None)
    return await _held(call, run, getattr(schema, "function", real))


def _only_forwards(toolset: AbstractToolset[Any], tool: ToolsetTool[Any]) -> bool:
    """Such a toolset runs, since it may be the one that asks for approval."""
    is_wrapper = isinstance(toolset, (WrapperToolset, CombinedToolset))
    if type(toolset).__module__.startswith("pydantic_ai."):
        return is_wrapper or type(toolset).__name__ == "DynamicToolset"
    return is_wrapper and not isinstance(tool.toolset, type(toolset))


async def _held(call: m.ToolCallPart, run: _Async, fn: Any) -> Any:
    names = seam.names_in(fn)
    runs_agent = "Runner" not in names and not names.isdisjoint(_RUN_METHODS)  # Runner is another framework's
    try:
        return await seam.hold_call(
            call.tool_name, call.args_as_dict(), run, call_id=call.tool_call_id, fn=fn, holds_all=runs_agent
        )
    except (seam.RecordedToolError, seam.OtisBenchMissError, seam.OtisBenchRefusedError) as error:
        raise ToolFailed(str(error)) from error


def _history(messages: list[Message]) -> list[m.ModelMessage]:
    history: list[m.ModelMessage] = []
    for message in messages:
        parts = seam.parts_of(message)
        results = [_result(part) for part in parts if part["type"] == "tool-result"]
        if message["role"] == "assistant":
            said = [_said(part) for part in parts if part["type"] == "tool-call" or part.get("text")]
            history += [m.ModelResponse(said)] if said else []
        elif message["role"] != "tool":
            history.append(m.ModelRequest([m.UserPromptPart(_prompt(parts))]))
        history += [m.ModelRequest(results)] if results else []
    return history


def _said(part: Message) -> m.ModelResponsePart:
    if part["type"] == "text":
        return m.TextPart(part["text"])
    return m.ToolCallPart(part["toolName"], part.get("input", {}), part["toolCallId"])


def _result(part: Message) -> m.ToolReturnPart:
    output = part["output"]
    result = m.ToolReturnPart(part.get("toolName", ""), output["value"], part["toolCallId"])
    if output["type"].startswith("error"):
        result.outcome = "failed"
    return result


def _prompt(parts: list[Message]) -> str | list[m.UserContent]:
    content = [part["text"] if part["type"] == "text" else _file(part) for part in parts if "toolCallId" not in part]
    return content[0] if len(content) == 1 and isinstance(content[0], str) else content


def _file(part: Message) -> m.UserContent:
    if part["url"].startswith("data:"):
        return m.BinaryContent.from_data_uri(part["url"])
    kind = m.ImageUrl if part["type"] == "image" else m.DocumentUrl
    return kind(part["url"], media_type=part.get("mediaType"))
