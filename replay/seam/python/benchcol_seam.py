"""The benchcol seam, as `benchcol init --seam python` writes it. It needs no package.

Outside a run a wrapped tool only calls its function. Inside one, benchcol
answers the call, and the function runs only if the manifest declares it live.
That holds too in a service or a child process of the run's.
"""

from __future__ import annotations

import contextlib
import contextvars
import dataclasses
import datetime
import decimal
import enum
import functools
import http.client
import inspect
import json
import os
import sys
import typing
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterator, Mapping
from importlib import import_module
from typing import Any, TypeVar, cast, overload
from urllib.parse import urlsplit

_F = TypeVar("_F", bound=Callable[..., Any])
_T = TypeVar("_T")
Message = dict[str, Any]

# All state is the host's, so that two copies of this file agree.
_HOST = "_benchcol_host_v1"
_WRAPPED = "_benchcol_wrapped"
_INTERCEPTED = "_benchcol_intercepted"
_declared: set[str] = set()


class OtisBenchRefusedError(Exception):
    """A never-fakeable tool was called."""


class OtisBenchMissError(Exception):
    """The recording has no answer for a call."""


class RecordedToolError(Exception):
    """The tool failed in the recording, with this message."""


def active() -> bool:
    """Whether benchcol started this process."""
    return _HOST in sys.modules or bool(os.environ.get("BENCHCOL_URL"))


@overload
def tool(fn: _F, /) -> _F: ...
@overload
def tool(
    *,
    name: str | None = None,
    ignore: Collection[str] = (),
    revive: Callable[[Any], Any] | None = None,
    asks: bool | None = None,
) -> Callable[[_F], _F]: ...
def tool(
    fn: Any = None,
    /,
    *,
    name: str | None = None,
    ignore: Collection[str] = (),
    revive: Callable[[Any], Any] | None = None,
    asks: bool | None = None,
) -> Any:
    """Wrap a tool's function: sync or async, returning or yielding.

    name is the one that the model uses, by default the function's. ignore lists
    parameters that the model does not send, such as a connection. revive
    rebuilds what JSON lost from a recorded answer, such as dates. asks says
    whether the function itself stops to ask a person; by default its code decides.
    """
    if fn is None:
        return functools.partial(cast(Any, tool), name=name, ignore=ignore, revive=revive, asks=asks)
    if not active():
        return fn
    if not inspect.isroutine(fn):
        raise TypeError(f"benchcol: @tool takes a function, not a {type(fn).__name__}: put it below other decorators")
    declare(name or fn.__name__)
    rebuild = revive or functools.partial(_fit, fn)

    def ask(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Call:
        sent = _arguments(fn, args, kwargs, ignore)
        return Call(name or fn.__name__, sent, asks=asks_inside(fn) if asks is None else asks)

    def returning(*args: Any, **kwargs: Any) -> Any:
        with ask(args, kwargs) as call:
            return call.keep(fn(*args, **kwargs)) if call.live else rebuild(call.result)

    async def awaiting(*args: Any, **kwargs: Any) -> Any:
        with ask(args, kwargs) as call:
            return call.keep(await fn(*args, **kwargs)) if call.live else rebuild(call.result)

    def yielding(*args: Any, **kwargs: Any) -> Iterator[Any]:
        with ask(args, kwargs) as call:
            yield from map(call.keep, fn(*args, **kwargs)) if call.live else [rebuild(call.result)]

    async def streaming(*args: Any, **kwargs: Any) -> AsyncIterator[Any]:
        with ask(args, kwargs) as call:
            if not call.live:
                yield rebuild(call.result)
                return
            async for item in fn(*args, **kwargs):
                yield call.keep(item)

    shapes: list[tuple[Callable[[Any], bool], Callable[..., Any]]] = [
        (inspect.isasyncgenfunction, streaming),
        (inspect.iscoroutinefunction, awaiting),
        (inspect.isgeneratorfunction, yielding),
    ]
    # A decorator below this one may hide an async function behind a plain one.
    found = (shape for layer in (fn, inspect.unwrap(fn)) for fits, shape in shapes if fits(layer))
    wrapped = functools.wraps(fn)(next(found, returning))
    setattr(wrapped, _WRAPPED, True)
    return wrapped


def recorded_value(
    name: str, produce: Callable[[], _T], *, revive: Callable[[Any], _T] | None = None, session: str | None = None
) -> _T:
    """The recording's next value of this name, such as a clock reading, a random number or stored memory.

    When none is recorded it calls produce. Outside a run it does so too, and
    puts the value on a span for `benchcol record`. A date or a UUID is recorded
    as its text, which revive can parse. Where no span is around the turn, give
    the conversation's session id.
    """
    if not active():
        return _trace_value(name, produce(), session)
    answer = _job(name).post("/values", {"name": name})
    if "value" not in answer:
        return produce()
    return revive(answer["value"]) if revive else cast(_T, answer["value"])


class Decision(typing.NamedTuple):
    """What a person said to a pause in production."""

    approved: bool
    reason: str | None = None  # what the model was told of a denial
    args: Any = None  # the call's arguments, if the person changed them
    value: Any = None  # what the agent was resumed with, if the recording shows it


def decision(*calls: tuple[str, Any]) -> Decision | None:
    """Say that the agent has paused before these calls, each a tool and its arguments, or before none.

    Gives the recorded decision. If there is none, end the turn. Only for use in a run.
    """
    asked = [{"tool": name, "args": args} for name, args in calls]
    made = _job("decision()").post("/pauses", {"calls": asked}).get("decision")
    return Decision(*map(made.get, Decision._fields)) if made else None


def announce_agent(tool: str) -> None:
    """For adapters: say that the framework made a tool of an agent, which runs without asking."""
    _job(tool).post("/agents", {"tool": tool})


def declare(*tools: str, holds_all: bool = False) -> None:
    """For adapters, in a run: say that these tools are held, or every tool of the framework."""
    news = {"*"} - _declared if holds_all else set(tools) - _declared
    _declared.update(news)
    if news:
        with contextlib.suppress(OSError):  # a runner that does not hear it learns so from the first call
            _post("/v1/tools", {"holdsAll": True} if holds_all else {"tools": sorted(news)}, timeout=2)


def asks_inside(fn: Any) -> bool:
    """Whether a function stops for a person: by its own code, or by a function of its project that it names."""
    return not {"interrupt", "ApprovalRequired", "request_confirmation"}.isdisjoint(names_in(fn))


def is_wrapped(fn: Any) -> bool:
    """Whether a function came from @tool."""
    return getattr(fn, _WRAPPED, False) is True


def tool_node(tools: Any, **options: Any) -> Any:
    """LangGraph's ToolNode, with every one of its tools on the seam.

    Only the model's arguments are matched, not injected state, and a refusal, a
    miss or a recorded failure becomes an error message instead of ending the graph.
    """
    hooks = {"wrap_tool_call": wrap_tool_call, "awrap_tool_call": awrap_tool_call} if active() else {}
    node = import_module("langgraph.prebuilt").ToolNode(tools, **hooks, **options)
    if hooks:
        declare(*node.tools_by_name)
    return node


def wrap_tool_call(request: Any, execute: Callable[[Any], Any]) -> Any:
    """The ToolNode hook of this name, for composing with hooks of your own."""
    if not _needs_holding(request.tool):
        return execute(request)
    asked = request.tool_call
    with Call(asked["name"], asked["args"], asks=_tool_asks(request.tool)) as call:
        return _keep_message(call, execute(request)) if call.live else _tool_answer(call, asked["name"], asked["id"])


async def awrap_tool_call(request: Any, execute: Callable[[Any], Awaitable[Any]]) -> Any:
    """The async form of wrap_tool_call."""
    if not _needs_holding(request.tool):
        return await execute(request)
    asked = request.tool_call
    with Call(asked["name"], asked["args"], asks=_tool_asks(request.tool)) as call:
        if call.live:
            return _keep_message(call, await execute(request))
        return _tool_answer(call, asked["name"], asked["id"])


def to_openai(messages: list[Message]) -> list[Any]:
    """Convert input["messages"] for OpenAI's chat completions."""
    converted: list[Message] = []
    for message in messages:
        converted += [
            {"role": "tool", "tool_call_id": part["toolCallId"], "content": _text(part["output"]["value"])}
            for part in _parts(message, "tool-result")
        ]
        if message["role"] == "tool":
            continue
        content: Any = "\n".join(part["text"] for part in _parts(message, "text"))
        if _parts(message, "image", "file"):
            content = [_openai_part(part) for part in _parts(message, "text", "image", "file")]
        converted.append({"role": message["role"], "content": content})
        if calls := [_openai_call(part) for part in _parts(message, "tool-call")]:
            converted[-1].update(content=content or None, tool_calls=calls)
    return converted


def to_anthropic(messages: list[Message]) -> list[Any]:
    """Convert input["messages"] for Anthropic's messages, which have only two roles."""
    converted: list[Message] = []
    for message in messages:
        role = "assistant" if message["role"] == "assistant" else "user"
        parts = _parts(message, "text", "image", "file", "tool-call", "tool-result")
        blocks = [_anthropic_block(part) for part in parts if part.get("text") != ""]
        if converted and converted[-1]["role"] == role:
            converted[-1]["content"] += blocks
        elif blocks:
            converted.append({"role": role, "content": blocks})
    return converted


def to_langchain(messages: list[Message]) -> list[Any]:
    """Convert input["messages"] to LangChain's message classes."""
    converted: list[Any] = import_module("langchain_core.messages").convert_to_messages(to_openai(messages))
    results = (part for message in messages for part in _parts(message, "tool-result"))
    for message in converted:
        if message.type == "tool":
            result = next(results)
            message.name = result.get("toolName")
            message.status = "error" if _failed(result) else "success"
    return converted


def parts_of(message: Message) -> list[Message]:
    """A message's texts, calls, results, images and files. The last two have a url, which may hold their data."""
    parts = _parts(message, "text", "image", "file", "tool-call", "tool-result")
    return [{**part, "url": _url(part)} if part["type"] in ("image", "file") else part for part in parts]


def _trace_value(name: str, value: _T, session: str | None) -> _T:
    if trace := sys.modules.get("opentelemetry.trace"):
        with contextlib.suppress(TypeError, ValueError):  # production must not fail for what JSON cannot hold
            text = json.dumps(value, allow_nan=False, default=str)
            attributes = {"benchcol.value.name": name, "benchcol.value.json": text}
            attributes.update({"session.id": session} if session else {})
            trace.get_tracer("benchcol").start_span("benchcol.value", attributes=attributes).end()
    return value


def _job(name: str) -> Any:
    host = sys.modules.get(_HOST)
    if host and not getattr(host, "is_forked", False):
        job = host.job()
    else:
        job = _GuestJob.current(name) if active() else None
    if job is None:
        raise RuntimeError(f"benchcol: {name} was not run: no case is running")
    return job


class _GuestJob:
    """The running job, to a process of the run's that takes no jobs. It is its own signal."""

    running: typing.ClassVar[dict[str, _GuestJob]] = {}

    def __init__(self, identity: dict[str, str], name: str) -> None:
        self.identity, self.name, self.signal = identity, name, self
        self.is_early = not identity and not self.running
        self.refusal: BaseException | None = None

    @classmethod
    def current(cls, name: str) -> _GuestJob:
        try:
            identity = _post("/v1/jobs/current", {})
        except OSError:  # a call is posted all the same, since a late write fails its case
            return cls({}, name)
        key = identity["traceparent"]
        job = cls.running.setdefault(key, cls(identity, "a call"))
        cls.running = {key: job}
        return job

    def post(self, path: str, body: Message) -> Message:
        try:
            return _post(f"/v1/jobs/{self.identity.get('id', 'current')}{path}", body)
        except OSError as error:
            failed = "could not be reported" if path.startswith("/calls/") else "was not run"
            raise RuntimeError(f"benchcol: {body.get('tool', self.name)} {failed}: {error}") from error

    def abort(self, reason: BaseException) -> None:
        self.refusal = self.refusal or reason

    def raise_if_aborted(self) -> None:
        if self.refusal:
            raise self.refusal


def _post(path: str, body: Message, timeout: float | None = None) -> Message:
    """Post to the runner, on a connection of its own, which is safe across threads and forks."""
    if host := sys.modules.get(_HOST):  # it has the environment as it was at the start
        return cast(Message, host.post_to_runner(path, body, None if path.endswith("/calls") else str))
    url = urlsplit(os.environ.get("BENCHCOL_URL", "") + path)
    headers = {"Authorization": f"Bearer {os.environ.get('BENCHCOL_TOKEN')}", "Content-Type": "application/json"}
    text = json.dumps(body, default=functools.partial(_plain, is_argument=path.endswith("/calls")))
    text = json.dumps(json.loads(text, parse_constant=lambda _: None))  # JSON has no NaN or Infinity
    connect = http.client.HTTPSConnection if url.scheme == "https" else http.client.HTTPConnection
    try:
        with contextlib.closing(connect(url.netloc, timeout=timeout)) as connection:
            connection.request("POST", url.path, text.encode(), headers)
            response = connection.getresponse()
            reply = response.read().decode(errors="replace")
    except http.client.HTTPException as error:
        raise OSError(f"the runner's answer cannot be read: {error!r}") from error
    if response.status // 100 != 2:
        raise OSError(f"the runner answered {response.status}: {reply.strip()}")
    return cast(Message, json.loads(reply or "{}"))


def _plain(item: Any, *, is_argument: bool) -> Any:
    """The JSON that a framework would have made a value from."""
    if hasattr(item, "model_dump"):
        return item.model_dump(by_alias=True, exclude_unset=True)
    if dataclasses.is_dataclass(item):
        return {field.name: getattr(item, field.name) for field in dataclasses.fields(item)}
    forms: list[tuple[Any, Callable[[Any], Any]]] = [
        (enum.Enum, lambda member: member.value),
        ((datetime.date, datetime.time), lambda moment: moment.isoformat()),
        (decimal.Decimal, lambda number: int(number) if number == number.to_integral_value() else float(number)),
        (Mapping, dict),
        ((set, frozenset), functools.partial(sorted, key=str)),
        ((uuid.UUID, os.PathLike) if is_argument else object, str),
    ]
    for kinds, convert in forms:
        if isinstance(item, kinds):
            return convert(item)
    kind = type(item).__name__
    raise TypeError(f"benchcol: a model cannot send a {kind}: name its parameter in @tool(ignore=[...])")


class Call:
    """One call to the world, for adapters. A live one reports its outcome as its block ends.

    An adapter that holds every tool in the process sets holds_all. Then a
    sub-agent may run: the call is live, and delegates.

    It blocks even in async code: the runner is on loopback, and calls made
    together then keep their order and cannot be cancelled half way.
    """

    def __init__(self, name: str, args: Any, *, asks: bool | None = None, holds_all: bool = False) -> None:
        self._job = _job(name)
        body = {"tool": name, "args": args, "asks": asks, "holdsAll": holds_all}
        self._answer: dict[str, Any] = self._job.post("/calls", body)
        self.delegates = bool(self._answer.get("delegates"))
        # What a LangGraph tool's Command did beside answering: its update, goto and graph.
        self.command: dict[str, Any] | None = self._answer.get("command")
        self.outcome: dict[str, Any] = {"result": None}
        self.live = self._answer.get("tier") == "live" and "call" in self._answer
        self.error: Exception | None = None
        if failure := self._answer.get("error"):
            kinds = {"refused": OtisBenchRefusedError, "miss": OtisBenchMissError}
            self.error = kinds.get(failure["kind"], RecordedToolError)(failure["message"])
        if isinstance(self.error, OtisBenchRefusedError):
            self._job.abort(self.error)

    @property
    def result(self) -> Any:
        if self.error:
            raise self.error
        return self._answer.get("result")

    def keep(self, result: _T) -> _T:
        self.outcome = {"result": result}
        return result

    def __enter__(self) -> Call:
        return self

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, Exception):
            self.outcome = {"error": {"kind": "tool", "message": str(error) or type(error).__name__}}
        if self.live:
            self._job.post(f"/calls/{self._answer['call']}", self.outcome)


_live_call: contextvars.ContextVar[object] = contextvars.ContextVar("benchcol_live_call", default=None)


async def hold_call(
    name: str, args: Any, run: Callable[[], Awaitable[Any]], *, origin: object, fn: Any, holds_all: bool = False
) -> Any:
    """Answer a framework's call of a tool whose function is fn, and await run only if the tool is live.

    origin is the framework's own object for the call, by which one that passes several layers is held once.
    """
    if is_wrapped(fn) or _live_call.get() == (name, id(origin)):
        return await run()
    with Call(name, args, asks=asks_inside(fn), holds_all=holds_all) as call:
        if not call.live:
            return call.result
        token = _live_call.set((name, id(origin)))
        try:
            return call.keep(await run())
        finally:
            _live_call.reset(token)


def intercept(base: type[Any], method: str, around: Callable[..., Any]) -> None:
    """Send a method of a class, and of its present and future subclasses, to around(real, self, ...)."""

    def patch(cls: type[Any]) -> None:
        real = getattr(cls, method)
        if getattr(real, _INTERCEPTED, None) is not real:  # functools.wraps copies the mark
            patched = functools.wraps(real)(lambda self, *args, **kwargs: around(real, self, *args, **kwargs))
            setattr(patched, _INTERCEPTED, patched)
            setattr(cls, method, patched)
        for subclass in type.__subclasses__(cls):
            patch(subclass)

    def init_subclass(cls: type[Any], /, **kwargs: Any) -> None:
        (earlier.__get__(None, cls) if earlier else super(base, cls).__init_subclass__)(**kwargs)
        patch(cls)

    if not hasattr(getattr(base, method), _INTERCEPTED):
        earlier = vars(base).get("__init_subclass__")
        setattr(base, "__init_subclass__", classmethod(init_subclass))
        patch(base)


def raise_if_refused() -> None:
    """End the turn after a refusal, which a framework would only show to its model."""
    _job("the agent").signal.raise_if_aborted()


async def for_turn(given: Any, turn: Message) -> Any:
    """An adapter's argument, which may be a function of the turn's input."""
    value = given(turn) if callable(given) else given
    return await value if inspect.isawaitable(value) else value


def names_in(fn: Any) -> set[str]:
    """The names in a function's code, and in that of the project's functions that it names."""
    names: set[str] = set()
    functions = [_function_of(fn)]
    for function in filter(inspect.isfunction, functions):
        codes = [function.__code__]
        for code in codes:
            codes += filter(inspect.iscode, code.co_consts)
        used = {name for code in codes for name in code.co_names}
        values = [function.__globals__.get(name) for name in used]
        for cell in function.__closure__ or ():
            with contextlib.suppress(ValueError):  # it is not bound yet
                values.append(cell.cell_contents)
        values += [vars(module).get(name) for module in filter(inspect.ismodule, values) for name in used]
        names |= used | {*function.__code__.co_freevars}
        for callee in filter(inspect.isfunction, values):
            names.add(callee.__name__)  # it may have been imported under another
            path = callee.__code__.co_filename
            is_own = "site-packages" not in path and not path.startswith((os.path.dirname(os.__file__), "<frozen"))
            if is_own and callee not in functions:
                functions.append(callee)
    return names


def _function_of(fn: Any) -> Any:
    """The plain function behind a decorator, a partial, a method or a callable object."""
    fn = inspect.unwrap(fn)
    if isinstance(fn, functools.partial):
        return _function_of(fn.func)
    if inspect.ismethod(fn):
        return _function_of(fn.__func__)
    return type(fn).__call__ if callable(fn) and not inspect.isfunction(fn) else fn


def _arguments(fn: Any, args: tuple[Any, ...], kwargs: dict[str, Any], ignore: Collection[str]) -> dict[str, Any]:
    signature = inspect.signature(fn)
    named: dict[str, Any] = {}
    for position, (key, value) in enumerate(signature.bind(*args, **kwargs).arguments.items()):
        if signature.parameters[key].kind is inspect.Parameter.VAR_KEYWORD:
            named.update(value)
        elif position > 0 or key not in ("self", "cls"):
            named[key] = value
    return {key: value for key, value in named.items() if key not in ignore}


def _fit(fn: Any, recorded: Any) -> Any:
    """Bridge a result recorded as text and one recorded as JSON, by fn's return type."""
    returns = inspect.signature(fn).return_annotation
    if isinstance(returns, str):
        with contextlib.suppress(Exception):  # it may name what only a type checker imports
            returns = typing.get_type_hints(fn)["return"]
    if returns in (str, "str"):
        return _text(recorded)
    is_union = "Union" in str(typing.get_origin(returns))
    may_be_text = returns in (Any, object, inspect.Signature.empty) or (is_union and str in typing.get_args(returns))
    if isinstance(recorded, str) and not may_be_text:
        with contextlib.suppress(ValueError):
            recorded = json.loads(recorded)
    return returns.model_validate(recorded) if hasattr(returns, "model_validate") else recorded


def _needs_holding(tool: Any) -> bool:
    """A tool that the node lacks fails as in production, and the adapter may hold the rest already."""
    return active() and tool is not None and not _holds_langchain(tool)


def _holds_langchain(tool: Any) -> bool:
    return hasattr(tool.run, _INTERCEPTED)


def _tool_asks(tool: Any) -> bool:
    methods = [method for method in vars(type(tool)).values() if inspect.isfunction(method)]
    given = [fn for fn in (getattr(tool, "func", None), getattr(tool, "coroutine", None)) if fn]
    return any(map(asks_inside, given or [tool._run, tool._arun, *methods]))


def _tool_answer(call: Call, name: str, call_id: str) -> Any:
    """The recorded answer as a ToolMessage, or as the Command that carried one."""
    message = import_module("langchain_core.messages").ToolMessage(
        content=str(call.error) if call.error else _text(call.result),
        status="error" if call.error else "success",
        name=name,
        tool_call_id=call_id,
    )
    if call.command is None or call.error:
        return message
    types = import_module("langgraph.types")
    goto = call.command.get("goto") or []
    targets = [
        target if isinstance(target, str) else types.Send(target["node"], target.get("arg"))
        for target in (goto if isinstance(goto, list) else [goto])
    ]
    messages = [message]
    if graph := call.command.get("graph"):  # the parent has not seen the call that this answers
        read = import_module("langgraph.config").get_config()["configurable"]["__pregel_read"]
        messages = [*read("messages"), message]
    update = {**(call.command.get("update") or {}), "messages": messages}
    return types.Command(update=update, goto=targets, graph=graph or None)


def _keep_message(call: Call, returned: _T) -> _T:
    """Report what a live tool tells the model, bare or in a ToolMessage or a Command."""
    message: Any = returned
    if hasattr(returned, "goto"):
        update = getattr(returned, "update", None)
        message = ((update.get("messages") if isinstance(update, dict) else None) or [None])[-1]
    content = call.keep(getattr(message, "content", message))
    if getattr(message, "tool_call_id", None) and message.status == "error":
        call.outcome = {"error": {"kind": "tool", "message": _text(content)}}
    return returned


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _parts(message: Message, *types: str) -> list[Message]:
    content = message["content"]
    parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return [{"text": "", **p} if p["type"] == "text" else p for p in parts if p["type"] in types]


def _failed(result: Message) -> bool:
    return bool(result["output"]["type"].startswith("error"))


def _url(part: Message) -> str:
    """An image's or file's address, or its bytes as a data URL."""
    data: str = part.get("image") or part.get("data", "")
    return data if ":" in data else f"data:{part.get('mediaType', 'application/octet-stream')};base64,{data}"


def _openai_call(part: Message) -> Message:
    function = {"name": part["toolName"], "arguments": _text(part.get("input", {}))}
    return {"id": part["toolCallId"], "type": "function", "function": function}


def _openai_part(part: Message) -> Message:
    if part["type"] == "image":
        return {"type": "image_url", "image_url": {"url": _url(part)}}
    if part["type"] == "file":
        return {"type": "file", "file": {"filename": part.get("filename", "file"), "file_data": _url(part)}}
    return {"type": "text", "text": part["text"]}


def _anthropic_block(part: Message) -> Message:
    if part["type"] == "text":
        return {"type": "text", "text": part["text"]}
    if part["type"] == "tool-call":
        return {"type": "tool_use", "id": part["toolCallId"], "name": part["toolName"], "input": part.get("input", {})}
    if part["type"] == "tool-result":
        content = _text(part["output"]["value"])
        return {"type": "tool_result", "tool_use_id": part["toolCallId"], "content": content, "is_error": _failed(part)}
    source = {"type": "url", "url": _url(part)}
    if source["url"].startswith("data:"):
        media_type, _, data = source["url"][len("data:") :].partition(";base64,")
        source = {"type": "base64", "media_type": media_type, "data": data}
    return {"type": "image" if part["type"] == "image" else "document", "source": source}
