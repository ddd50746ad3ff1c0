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
from pydantic_ai._output import ObjectOutputProcessor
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
_OUTPUTS = {"output", "get_output", "stream_output", "stream_text"}
# Pydantic AI's own tools that give the model more tools. They are reported, and must also run.
_LOADING_KINDS = {"tool-search", "capability-load"}
# The call as the model made it. A toolset sees it renamed, and with its arguments converted.
_model_call: contextvars.ContextVar[m.ToolCallPart | None] = contextvars.ContextVar("benchcol_call", default=None)


class _UndecidedError(Exception):
    """The agent waits for a person who never decided, so the turn is over."""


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
        try:
            return await _answer(run, turn["messages"])
        except _UndecidedError:
            return None

    return run_turn


async def _answer(run: _Async, messages: list[Message]) -> Any:
    if messages and messages[-1]["role"] == "user":
        result = await run(_prompt(seam.parts_of(messages[-1])), message_history=_history(messages[:-1]))
    else:
        result = await run(message_history=_history(messages))
    while isinstance(result.output, DeferredToolRequests):
        result = await run(message_history=result.all_messages(), deferred_tool_results=await _resolve(result.output))
    seam.raise_if_refused()
    return result.output


async def _resolve(requests: DeferredToolRequests) -> DeferredToolResults:
    """Production's decisions, and the results of the tools that run outside the agent."""
    results = DeferredToolResults()
    for call in requests.approvals:
        if decision := seam.decision((call.tool_name, call.args_as_dict())):
            denial = ToolDenied(decision.reason) if decision.reason else ToolDenied()
            approval = ToolApproved(override_args=decision.args)
            results.approvals[call.tool_call_id] = approval if decision.approved else denial
    if len(results.approvals) < len(requests.approvals):
        raise _UndecidedError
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
    seam.intercept(ToolManager, "resolve_deferred_tool_calls", _in_place_of_handlers)
    seam.intercept(ObjectOutputProcessor, "call", _output_function)
    seam.intercept(AbstractToolset, "call_tool", _call_tool)
    seam.intercept(Model, "prepare_request", _check_request)
    seam.declare(holds_all=True)


async def _note_call(real: _Async, manager: Any, validated: Any, **kwargs: Any) -> Any:
    token = _model_call.set(validated.call)
    try:
        if validated.call.tool_kind not in _LOADING_KINDS:
            return await real(manager, validated, **kwargs)
        with seam.Call(validated.call.tool_name, validated.call.args_as_dict()) as call:
            return call.keep(await real(manager, validated, **kwargs))
    finally:
        _model_call.reset(token)


async def _in_place_of_handlers(_real: _Async, manager: Any, requests: DeferredToolRequests, **_: Any) -> Any:
    """The agent's own handler of deferred calls would ask a real person."""
    has_handler = manager.root_capability and manager.root_capability._handles_deferred_tool_calls(manager.ctx)
    return await _resolve(requests) if has_handler else None


async def _output_function(real: _Async, processor: Any, output: Any, **kwargs: Any) -> Any:
    """The model calls it like a tool, but the recording's answer is its arguments, and has no result to replay."""
    fn = processor._function_schema and processor._function_schema.function
    acts = any(map(callable, (processor._choice_values or {}).values()))
    if not (fn or acts) or _runs_agent(fn):
        return await real(processor, output, **kwargs)
    if call := _model_call.get():
        raise TypeError(f"benchcol: the agent in {call.tool_name} has an output function, which would run for real")
    return output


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


def _runs_agent(fn: Any) -> bool:
    names = seam.names_in(fn)
    return bool(names & _RUN_METHODS and names & _OUTPUTS)


async def _held(call: m.ToolCallPart, run: _Async, fn: Any) -> Any:
    try:
        return await seam.hold_call(
            call.tool_name, call.args_as_dict(), run, origin=call, fn=fn, holds_all=_runs_agent(fn)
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
