"""benchcol's adapter for LangGraph and LangChain, as `benchcol init --seam python` writes it.

    run_turn = entry(graph)

Outside a run it changes nothing, but that recorded_state puts state on spans.
"""

from __future__ import annotations

import contextlib
import copy
import functools
import inspect
import json
import pickle
import re
import sys
import threading
import uuid
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from contextvars import ContextVar
from typing import Any, TypeVar

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.documents import Document
from langchain_core.messages import AIMessage, BaseMessage, ToolCall, ToolMessage
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.runnables.config import ensure_config, merge_configs
from langchain_core.tools import BaseTool, StructuredTool, Tool
from langchain_core.tools.base import _get_runnable_config_param
from langgraph.checkpoint.base import BaseCheckpointSaver, CheckpointTuple, empty_checkpoint
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.errors import GraphBubbleUp, GraphInterrupt
from langgraph.pregel import Pregel
from langgraph.store.base import BaseStore, Item, Op, PutOp, Result, SearchItem, SearchOp
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command, Interrupt
from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

import benchcol_seam as seam

__all__ = ["entry", "hold_tools", "recorded_state", "wrap_retriever"]

_T = TypeVar("_T")
_Kept = TypeVar("_Kept", bound="BaseCheckpointSaver[Any] | BaseStore")
_Retriever = TypeVar("_Retriever", bound=BaseRetriever)
_Input = dict[str, Any]
_Agent = Runnable[Any, Any]

_STATE, _STORE = "langgraph.state", "langgraph.store"
_MOST_CHARACTERS = 256 * 1024  # of one recorded value


def entry(
    agent: _Agent | Callable[[_Input], _Agent | Awaitable[_Agent]],
    options: Mapping[str, Any] | Callable[[_Input], Mapping[str, Any] | Awaitable[Mapping[str, Any]]] | None = None,
) -> Callable[[_Input], Any]:
    """Make the manifest's entry from a compiled graph, an agent or any other Runnable.

    options are the keywords of invoke, such as config and context, and two more:
    input adds to a graph's and replaces a chain's, and is_async chooses ainvoke.
    """
    hold_tools()

    async def awaiting(turn: _Input) -> Any:
        given = {"is_async": True, **(await seam.for_turn(options, turn) or {})}
        answer = _Turn(await seam.for_turn(agent, turn), turn, given).answer()
        return await answer if inspect.isawaitable(answer) else answer

    def run_turn(turn: _Input) -> Any:
        seam.raise_if_refused()  # or if no case is running
        if inspect.iscoroutinefunction(agent) or inspect.iscoroutinefunction(options):
            return awaiting(turn)
        made: list[Any] = [given(turn) if callable(given) else given for given in (agent, options or {})]
        return _Turn(made[0], turn, dict(made[1])).answer()

    return run_turn


def hold_tools() -> None:
    """In a run, hold every tool and retriever, and keep every graph off its checkpointer and store.

    entry does this. Call it at the top of an entry that you write by hand.
    """
    if not seam.active():
        return
    _redirect(BaseTool, ("run", "arun"), _tool_stand_in)
    for kind in (StructuredTool, Tool):
        for name in ("func", "coroutine"):
            setattr(kind, name, _HeldFunction(name))
    _redirect(BaseRetriever, ("invoke", "ainvoke"), _retriever_stand_in)
    _redirect(Pregel, ("stream", "astream", "get_state", "aget_state", "update_state", "aupdate_state"), _isolate)
    seam.declare(holds_all=True)


def wrap_retriever(retriever: _Retriever, *, name: str | None = None) -> _Retriever:
    """Hold one retriever. name is that of its spans, by default its own."""
    if not seam.active() or seam.is_wrapped(retriever._get_relevant_documents):
        return retriever
    tool = name or retriever.get_name()

    def hold(args: tuple[Any, ...], kwargs: dict[str, Any]) -> _Held | None:
        if _in_live_tool.get():
            return None
        return _Held(tool, {"query": args[0] if args else kwargs["query"]}, _documents, _keep_documents)

    return _stand_in(retriever, ("_get_relevant_documents", "_aget_relevant_documents"), hold)


def recorded_state(kept: _Kept) -> _Kept:
    """Put this around a checkpointer or a store. It returns the same object.

    In production, what each turn starts from goes on a span. In a run the object
    works in memory, where every case run starts from what was recorded.
    """
    if not isinstance(kept, (BaseCheckpointSaver, BaseStore)):
        raise TypeError(f"benchcol: recorded_state() takes a checkpointer or a store, not a {type(kept).__name__}")
    if not hasattr(kept, "_benchcol_state"):
        methods = _in_memory(kept) if seam.active() else _watching(kept)
        # A subclass, because most stores have no room for attributes of their own.
        kept.__class__ = type(type(kept).__name__, (type(kept),), {**methods, "_benchcol_state": 1, "__slots__": ()})
    return kept


# The turn


class _Turn:
    """One case run of an entry: an invocation, and another after each pause."""

    def __init__(self, runnable: _Agent, input: _Input, options: dict[str, Any]) -> None:
        _refuse_unheld_classes()
        self.runnable = runnable
        self.is_async = options.pop("is_async") if "is_async" in options else _needs_async(runnable)
        ours: RunnableConfig = {"configurable": {"thread_id": str(uuid.uuid4())}, "callbacks": [_Abort()]}
        self.config = merge_configs(ours, options.pop("config", None))
        self.input = options.pop("input", None)
        self.options = options
        messages = seam.to_langchain(input["messages"])
        if isinstance(runnable, Pregel):
            self._start_graph(runnable, messages, input.get("agent"))
        elif self.input is None:
            self.input = messages[-1].text

    def _start_graph(self, graph: Any, messages: list[BaseMessage], agent: str | None) -> None:
        # A server may supply these in production, and no pause can be resumed without the first.
        saver = graph.checkpointer if isinstance(graph.checkpointer, BaseCheckpointSaver) else InMemorySaver()
        self.runnable = _isolate(graph.copy({"checkpointer": saver, "store": graph.store or InMemoryStore()}))
        self.saver: _CaseSaver = _case().memory(saver)
        _case().channels = graph.channels
        values, given = _recorded_start()
        active = [node for node in graph.nodes if agent and _letters(node) == _letters(agent)]
        if active and "active_agent" in graph.channels:
            values["active_agent"] = active[0]
        elif _is_swarm(graph) and values.get("active_agent") not in graph.nodes:
            values.pop("active_agent", None)  # it has been renamed or removed, so the default agent starts
        self.saver.begin(str(self.config["configurable"]["thread_id"]), values)
        if "messages" in graph.channels:
            self.input = {**(given if isinstance(given, dict) else {}), "messages": messages, **(self.input or {})}
        elif self.input is None and given is None:
            raise TypeError('benchcol: the graph has no "messages": give entry() an input, or use recorded_state()')
        elif self.input is None:
            self.input = given

    def answer(self) -> Any:
        if self.is_async:
            return self._await_answer()
        while self._resumes(output := self.runnable.invoke(self.input, self.config, **self.options)):
            pass
        return _answer(output)

    async def _await_answer(self) -> Any:
        while self._resumes(output := await self.runnable.ainvoke(self.input, self.config, **self.options)):
            pass
        return _answer(output)

    def _resumes(self, output: Any) -> bool:
        """Whether the graph has paused and production went on. If so, the next input is set."""
        if not isinstance(graph := self.runnable, Pregel):
            return False
        state = graph.get_state(self.config)
        if not state.next and not state.interrupts:
            return False
        if not state.interrupts:
            return self._passes_breakpoint(graph, state.next[0], _messages(state.values))
        replies = {}
        for pause in _pending(output) or state.interrupts:
            waiting = _open_calls(self.saver.messages_at(pause) or _messages(state.values))
            if (reply := _reply(pause.value, waiting)) is _UNDECIDED:
                return False
            replies[pause.id] = reply
        self.input = Command(resume=replies)
        return True

    def _passes_breakpoint(self, graph: Pregel[Any, Any, Any, Any], node: str, messages: list[BaseMessage]) -> bool:
        waiting = _open_calls(messages)
        if (made := _decide(waiting)) is None:
            return False
        if waiting and not made.approved:
            denials = [ToolMessage(made.reason or "Denied.", name=c["name"], tool_call_id=c["id"]) for c in waiting]
            graph.update_state(self.config, {"messages": denials}, as_node=node)
        elif len(waiting) == 1 and made.args is not None:
            waiting[0]["args"] = made.args
            graph.update_state(self.config, {"messages": [_last_answer(messages)]})
        self.input = None
        return True


class _Abort(BaseCallbackHandler):
    """Ends the turn at the next node after a refusal."""

    raise_error = run_inline = True

    def on_chain_start(self, *args: Any, **kwargs: Any) -> None:
        seam.raise_if_refused()


_UNDECIDED = object()


def _pending(output: Any) -> list[Interrupt]:
    return list(output.get("__interrupt__", ())) if isinstance(output, dict) else []


def _reply(asked: Any, waiting: list[ToolCall]) -> Any:
    """What to resume an interrupt with."""
    fields = asked if isinstance(asked, dict) else {}
    if fields.get("type") == "tool_approval":
        return _review(fields, ())
    if "action_requests" in fields:
        allowed = {review["action_name"]: review["allowed_decisions"] for review in fields.get("review_configs", ())}
        reviews = [_review(request, allowed.get(request["name"], ())) for request in fields["action_requests"]]
        return _UNDECIDED if _UNDECIDED in reviews else {"decisions": reviews}
    named = [call for call in waiting if repr(call["name"]) in repr(asked)]
    if (made := _decide(named or waiting)) is None:
        return _UNDECIDED
    return made.approved if made.value is None else made.value


def _review(request: Any, allowed: Iterable[str]) -> Any:
    """A decision as HumanInTheLoopMiddleware takes it."""
    if (made := _decide([request])) is None:
        return _UNDECIDED
    if not made.approved:
        kind = "respond" if "respond" in allowed and "reject" not in allowed else "reject"
        return {"type": kind, "message": made.reason or "Denied."}
    if made.args is not None:
        return {"type": "edit", "edited_action": {"name": request["name"], "args": made.args}}
    return {"type": "approve"}


def _decide(calls: list[ToolCall]) -> seam.Decision | None:
    return seam.decision(*((call["name"], call["args"]) for call in calls))


def _messages(state: Any) -> list[BaseMessage]:
    messages = state.get("messages") if isinstance(state, dict) else None
    return [m for m in messages if isinstance(m, BaseMessage)] if isinstance(messages, list) else []


def _last_answer(messages: list[BaseMessage]) -> AIMessage:
    return next((message for message in reversed(messages) if isinstance(message, AIMessage)), AIMessage(""))


def _open_calls(messages: list[BaseMessage]) -> list[ToolCall]:
    answered = {message.tool_call_id for message in messages if isinstance(message, ToolMessage)}
    return [call for call in _last_answer(messages).tool_calls if call["id"] not in answered]


def _answer(output: Any) -> Any:
    if isinstance(output, dict) and output.get("structured_response") is not None:
        return output["structured_response"]
    if messages := [output] if isinstance(output, BaseMessage) else _messages(output):
        return "" if messages[-1].type == "human" else str(messages[-1].text)
    return {key: value for key, value in output.items() if key != "__interrupt__"} if _pending(output) else output


def _is_swarm(graph: Any) -> bool:
    """Only there is active_agent known to name a node."""
    return "route_to_active_agent" in getattr(getattr(graph, "builder", None), "branches", {}).get("__start__", ())


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _needs_async(runnable: Any) -> bool:
    """Whether some part can only be awaited. Other graphs stay on the main thread, where their connections are."""
    if middleware := sys.modules.get("langchain.agents.middleware.types"):
        for kind in _subclasses(middleware.AgentMiddleware):
            for hook in ("wrap_model_call", "wrap_tool_call"):
                if "a" + hook in vars(kind) and getattr(kind, hook) is getattr(middleware.AgentMiddleware, hook):
                    return True
    parts, seen = [runnable], {id(runnable)}
    for part in parts:
        awaited = getattr(part, "afunc", None) or getattr(part, "coroutine", None)
        if awaited and not getattr(part, "func", None):
            return True
        for name in ("nodes", "bound", "steps", "steps__", "tools_by_name", "subgraphs", "builder", "branches", "path"):
            for inner in _leaves(getattr(part, name, None)):
                if id(inner) not in seen:
                    seen.add(id(inner))
                    parts.append(inner)
    return False


def _leaves(value: Any) -> list[Any]:
    if type(value) is list or isinstance(value, dict):
        return [leaf for item in (value.values() if isinstance(value, dict) else value) for leaf in _leaves(item)]
    return [] if value is None else [value]


def _subclasses(kind: type) -> Iterator[type]:
    for subclass in type.__subclasses__(kind):
        yield subclass
        yield from _subclasses(subclass)


class _Case:
    """All that lasts for one case run."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.memories: dict[int, tuple[Any, Any]] = {}
        self.paused: dict[str, seam.Call] = {}
        self.channels: Mapping[str, Any] = {}
        self.items: list[dict[str, Any]] | None = None

    def memory(self, kept: Any) -> Any:
        """What stands in for a checkpointer or a store."""
        with self.lock:
            if id(kept) not in self.memories:
                self.memories[id(kept)] = kept, (_CaseStore(kept) if isinstance(kept, BaseStore) else _CaseSaver())
            return self.memories[id(kept)][1]


_NO_CASE = _Case()  # takes what the application stores as it loads


def _case() -> _Case:
    try:
        job = seam._job("")
    except RuntimeError:
        return _NO_CASE
    if getattr(job, "is_early", False):  # a service, before its first case
        return _NO_CASE
    case: _Case = vars(job).setdefault("langgraph", _Case())
    return case


# Tools and retrievers

_in_live_tool = ContextVar("benchcol_in_live_tool", default=False)
_live_functions = ContextVar[tuple[Any, ...]]("benchcol_live_functions", default=())


def _redirect(kind: type, names: Iterable[str], choose: Callable[..., Any]) -> None:
    """Make these methods run on the object that choose gives for their arguments."""

    def around(real: Callable[..., Any], self: Any, /, *args: Any, **kwargs: Any) -> Any:
        return real(choose(self, *args, **kwargs), *args, **kwargs)

    for name in names:
        seam.intercept(kind, name, around)


def _refuse_unheld_classes() -> None:
    for kind in _subclasses(BaseTool):
        for name in ("invoke", "ainvoke", "run", "arun"):
            code = getattr(inspect.unwrap(vars(kind)[name]), "__code__", None) if name in vars(kind) else None
            if code and not {"super", "BaseTool", "StructuredTool"} & set(code.co_names):
                raise TypeError(f"benchcol: {kind.__name__}.{name}() would run for real: move its work into _run()")


def _stand_in(real: _T, names: tuple[str, str], hold: Callable[..., _Held | None]) -> _T:
    """A copy whose sync and async methods are held. LangChain validates and traces its calls as ever."""
    stand_in = copy.copy(real)
    for name, is_async in zip(names, (False, True)):
        vars(stand_in)[name] = method = _holding(getattr(real, name), hold, is_async=is_async)
        setattr(method, seam._WRAPPED, True)
    return stand_in


def _holding(method: Callable[..., Any], hold: Callable[..., _Held | None], *, is_async: bool) -> Callable[..., Any]:
    def returning(*args: Any, **kwargs: Any) -> Any:
        if (held := hold(args, kwargs)) is None:
            return method(*args, **kwargs)
        with held.running():
            return held.keep(held.call, method(*args, **kwargs)) if held.call.live else held.answer(held.call)

    async def awaiting(*args: Any, **kwargs: Any) -> Any:
        if (held := hold(args, kwargs)) is None:
            return await method(*args, **kwargs)
        with held.running():
            return held.keep(held.call, await method(*args, **kwargs)) if held.call.live else held.answer(held.call)

    return functools.wraps(method)(awaiting if is_async else returning)


class _HeldFunction:
    """A tool's func or coroutine, which code can call without going through run."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __set__(self, tool: BaseTool, fn: Any) -> None:
        vars(tool)[self.name] = fn

    def __get__(self, tool: BaseTool | None, _: type | None = None) -> Any:
        if tool is None or self.name not in vars(tool):
            raise AttributeError(self.name)  # or Pydantic takes this for a subclass's default
        if (fn := vars(tool)[self.name]) is None or seam.is_wrapped(fn):
            return fn

        def hold(args: tuple[Any, ...], kwargs: dict[str, Any]) -> _Held | None:
            if inspect.unwrap(fn) in _live_functions.get():
                return None
            named = seam._arguments(fn, args, kwargs, [_get_runnable_config_param(fn) or ""])
            return _hold_tool(tool, tool._filter_injected_args(named))

        return _holding(fn, hold, is_async=self.name == "coroutine")


class _Held:
    """One call. A live one that pauses stays open, for LangGraph runs its function again on resuming."""

    def __init__(
        self,
        name: str,
        args: Any,
        answer: Callable[[seam.Call], Any],
        keep: Callable[[seam.Call, Any], Any],
        *,
        call_id: str | None = None,
        asks: bool | None = None,
        functions: Iterable[Any] = (),
    ) -> None:
        self.functions = tuple(map(inspect.unwrap, functions))
        self.answer, self.keep, self.key = answer, keep, repr((name, call_id or args))
        holds_all = seam._holds_langchain(BaseTool)
        paused = _case().paused.pop(self.key, None)
        self.call: seam.Call = paused or seam.Call(name, args, asks=asks, holds_all=holds_all)

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        token = _in_live_tool.set(not self.call.delegates)
        allowed = _live_functions.set(self.functions)
        try:
            yield
        except GraphInterrupt:
            _case().paused[self.key] = self.call
            raise
        except BaseException as error:
            self.call.__exit__(None, None if isinstance(error, GraphBubbleUp) else error, None)
            raise
        else:
            self.call.__exit__(None, None, None)
        finally:
            _live_functions.reset(allowed)
            _in_live_tool.reset(token)


def _functions(tool: BaseTool) -> list[Any]:
    return [fn for name in ("func", "coroutine") if (fn := vars(tool).get(name) or getattr(tool, name, None))]


def _tool_stand_in(tool: BaseTool, tool_input: Any, *_: Any, tool_call_id: str | None = None, **__: Any) -> BaseTool:
    functions = _functions(tool)
    if seam.is_wrapped(tool._run) or (functions and all(map(seam.is_wrapped, functions))):
        return tool
    if isinstance(tool_input, dict):
        args = tool._filter_injected_args(tool_input)
    else:
        args = {next(iter(tool.args), "input"): tool_input}
    return _stand_in(tool, ("_run", "_arun"), lambda *_: _hold_tool(tool, args, tool_call_id))


def _hold_tool(tool: BaseTool, args: Any, tool_call_id: str | None = None) -> _Held:
    functions, has_artifact = _functions(tool), tool.response_format == "content_and_artifact"

    def answer(call: seam.Call) -> Any:
        if tool_call_id is not None:
            result = _typed_update(seam._tool_answer(call, tool.name, tool_call_id))
        elif isinstance(call.error, seam.OtisBenchMissError):
            result = str(call.error)  # a loop written by hand passes this on to the model
        else:
            result = seam._fit(functions[0] if functions else tool._run, call.result)
        return (result, None) if has_artifact else result

    def keep(call: seam.Call, returned: Any) -> Any:
        seam._keep_message(call, returned[0] if has_artifact else returned)
        return returned

    return _Held(tool.name, args, answer, keep, call_id=tool_call_id, asks=seam._tool_asks(tool), functions=functions)


def _typed_update(answer: Any) -> Any:
    """Spans hold a Command's update as JSON. The graph's channels say which classes it had."""
    for key, value in answer.update.items() if isinstance(answer, Command) and answer.update else ():
        with contextlib.suppress(Exception):  # Pydantic does not know the type, or the value is only a part
            if key != "messages":
                typed = TypeAdapter(_case().channels[key].ValueType).validate_python(value)
                answer.update[key] = value if _encode(typed, _Budget()) == typed else typed
    return answer


def _retriever_stand_in(retriever: BaseRetriever, input: str, config: Any = None, **_: Any) -> BaseRetriever:
    return wrap_retriever(retriever, name=ensure_config(config).get("run_name"))


def _documents(call: seam.Call) -> list[Document]:
    found = [] if isinstance(call.error, seam.OtisBenchMissError) else call.result or []
    return [
        Document(
            next((item[key] for key in ("page_content", "pageContent", "content") if key in item), ""),
            metadata=item.get("metadata") or {},
            id=item.get("id"),
        )
        for item in found
    ]


def _keep_documents(call: seam.Call, documents: list[Document]) -> list[Document]:
    call.keep([{"page_content": item.page_content, "metadata": item.metadata, "id": item.id} for item in documents])
    return documents


# State in production

_watched = ContextVar("benchcol_watched", default=False)


def _watching(kept: Any) -> dict[str, Any]:
    """Methods that do their work, and then record what it showed."""

    def watch(method: Callable[..., Any], record: Callable[..., None]) -> Callable[..., Any]:
        @contextlib.contextmanager
        def watched(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Iterator[list[Any]]:
            is_outermost, token = not _watched.get(), _watched.set(True)  # aput may call put
            result: list[Any] = []
            try:
                yield result
            finally:
                _watched.reset(token)
            with contextlib.suppress(Exception):  # production must not fail for a recording
                if is_outermost:
                    record(*result, *args, **kwargs)

        def plain(self: Any, *args: Any, **kwargs: Any) -> Any:
            with watched(args, kwargs) as result:
                result.append(method(self, *args, **kwargs))
            return result[0]

        async def awaiting(self: Any, *args: Any, **kwargs: Any) -> Any:
            with watched(args, kwargs) as result:
                result.append(await method(self, *args, **kwargs))
            return result[0]

        return functools.wraps(method)(awaiting if inspect.iscoroutinefunction(method) else plain)

    records: dict[str, Callable[..., None]] = {"put": _record_start}
    if isinstance(kept, BaseStore):
        records = {"get": _record_item, "put": _record_item, "delete": _record_item, "search": _record_search}
    return {a + name: watch(getattr(type(kept), a + name), records[name]) for name in records for a in ("", "a")}


def _record_start(_: Any, config: Any, checkpoint: Any, metadata: Any, *__: Any, **___: Any) -> None:
    """A turn's first checkpoint has the state that the last turn left, and the new input."""
    if metadata.get("source") != "input" or config["configurable"].get("checkpoint_ns"):
        return
    channels, budget = checkpoint["channel_values"], _Budget()
    start: dict[str, Any] = {}
    given = channels.get("__start__")
    if isinstance(given, dict) or hasattr(given, "model_dump"):
        start["input"] = budget.encode_each(dict(given))
    start["values"] = budget.encode_each(channels)
    start.update({"omitted": budget.omitted} if budget.omitted else {})
    seam.recorded_value(_STATE, lambda: start, session=str(config["configurable"]["thread_id"]))


def _record_item(found: Item | None, namespace: tuple[str, ...], key: str, *_: Any, **__: Any) -> None:
    """A key without a value is noted too: what it holds later in the turn is not what the turn began with."""
    _record_items([found.dict() if found else {"namespace": namespace, "key": key}])


def _record_search(found: list[SearchItem], *_: Any, **__: Any) -> None:
    _record_items([item.dict() for item in found])


def _record_items(items: list[dict[str, Any]]) -> None:
    budget, kept = _Budget(), []
    for item in items:
        fields = budget.encode_each({name: item[name] for name in ("value", "score") if item.get(name) is not None})
        kept.append({"namespace": list(item["namespace"]), "key": str(item["key"]), **fields})
    thread = ensure_config()["configurable"].get("thread_id")
    if kept and (thread is not None or "value" in kept[0]):  # a write outside any graph is no turn's
        seam.recorded_value(_STORE, lambda: kept, session=None if thread is None else str(thread))


class _Budget:
    """The room that is left in one recorded value."""

    def __init__(self) -> None:
        self.left = _MOST_CHARACTERS
        self.omitted: list[str] = []

    def spend(self, characters: int) -> None:
        self.left -= characters
        if self.left < 0:
            raise ValueError("too large")

    def encode_each(self, channels: Mapping[str, Any]) -> dict[str, Any]:
        """Leave out the conversation, which is recorded anyway, LangGraph's own channels, and what does not fit."""
        encoded = {}
        for name, value in channels.items():
            if re.match(r"(messages|structured_response)$|__(?!previous)|(branch|start|join):", name):
                continue
            left = self.left
            try:
                encoded[name] = _encode(value, self)
            except (ValueError, TypeError, RecursionError):
                self.left = left
                self.omitted.append(name)
        return encoded


def _encode(value: Any, budget: _Budget) -> Any:
    """Plain JSON, so that redaction can read every text, with the name of each class that JSON lacks."""
    if value is None or type(value) in (str, int, float, bool):
        budget.spend(len(value) + 3 if isinstance(value, str) else len(json.dumps(value, allow_nan=False)) + 1)
        return value
    budget.spend(3)
    if type(value) is list:
        return [_encode(item, budget) for item in value]
    if type(value) is dict:
        return {_encode(str(key), budget): _encode(item, budget) for key, item in value.items()}
    if isinstance(value, (bytes, bytearray)):
        raise TypeError("redaction cannot read bytes")
    kind = f"{type(value).__module__}:{type(value).__qualname__}"
    return _encode({"$class": kind, "value": to_jsonable_python(value)}, budget)


def _decode(value: Any) -> Any:
    if isinstance(value, list):
        return [_decode(item) for item in value]
    if not isinstance(value, dict):
        return value
    if value.keys() != {"$class", "value"}:
        return {key: _decode(item) for key, item in value.items()}
    module, _, name = value["$class"].partition(":")
    # A recording imports nothing. What was production's main script has another name in a run.
    for candidate in list(sys.modules.values()) if module == "__main__" else [sys.modules.get(module)]:
        kind = candidate
        for part in name.split("."):
            kind = getattr(kind, "__dict__", {}).get(part)
        if isinstance(kind, type) and (
            module != "__main__" or "site-packages" not in repr(sys.modules[kind.__module__])
        ):
            return TypeAdapter(kind).validate_python(value["value"])
    return value["value"]


# State in a run


def _isolate(graph: _T, *_: Any, **__: Any) -> _T:
    for name in ("checkpointer", "store"):
        if isinstance(kept := getattr(graph, name), (BaseCheckpointSaver, BaseStore)):
            recorded_state(kept)
    setattr(graph, "cache", None)
    return graph


def _in_memory(kept: Any) -> dict[str, Any]:
    """Methods that reach the case run's own memory, and never the object's database."""

    def forwarding(name: str) -> Callable[..., Any]:
        return lambda self, *args, **kwargs: getattr(_case().memory(kept), name)(*args, **kwargs)

    async def idle(*args: Any, **kwargs: Any) -> None: ...

    kind = InMemoryStore if isinstance(kept, BaseStore) else InMemorySaver
    methods = {name: forwarding(name) for name, _ in inspect.getmembers(kind, inspect.isfunction) if name[0] != "_"}
    for name in ("setup", "sweep_ttl", "start_ttl_sweeper"):
        if method := getattr(kept, name, None):
            methods[name] = idle if inspect.iscoroutinefunction(method) else lambda *args, **kwargs: None
    return {**methods, "with_allowlist": lambda self, *_: self}


def _recorded(name: str) -> Any:
    return None if _case() is _NO_CASE else seam.recorded_value(name, lambda: None)


def _recorded_start() -> tuple[dict[str, Any], Any]:
    """The state that the turn began with, and its input, if they were recorded."""
    start = _recorded(_STATE) or {}
    if omitted := start.get("omitted"):
        print(f"benchcol: the recorded state lacks {', '.join(omitted)}: too large, or not JSON", file=sys.stderr)
    return _decode(start.get("values", {})), _decode(start.get("input"))


class _Serializer:
    """Takes any state, since production may have no checkpointer. Nothing here leaves the process."""

    def __init__(self) -> None:
        self.objects: dict[bytes, Any] = {}

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        with contextlib.suppress(Exception):
            return "pickle", pickle.dumps(obj)
        self.objects[key := str(id(obj)).encode()] = obj
        return "object", key

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        return pickle.loads(data[1]) if data[0] == "pickle" else self.objects.get(data[1])


class _CaseSaver(InMemorySaver):
    def __init__(self) -> None:
        super().__init__(serde=_Serializer())
        self.begun: set[str] = set()

    def begin(self, thread: str, values: dict[str, Any]) -> None:
        self.begun.add(thread)
        if values:
            versions: dict[str, Any] = {name: self.get_next_version(None, None) for name in values}
            checkpoint = empty_checkpoint()
            checkpoint.update({"v": 4, "channel_values": values, "channel_versions": versions})
            config: RunnableConfig = {"configurable": {"thread_id": thread, "checkpoint_ns": ""}}
            self.put(config, checkpoint, {"source": "update", "step": -1, "parents": {}}, versions)

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        if (thread := config["configurable"]["thread_id"]) not in self.begun:
            self.begin(thread, _recorded_start()[0])
        return super().get_tuple(config)

    def messages_at(self, pause: Interrupt) -> list[BaseMessage]:
        """The messages of the innermost graph that paused, which may be a sub-agent's inside a tool."""
        for saved in sorted(self.list(None), key=lambda saved: saved.checkpoint["id"], reverse=True):
            raised = (value for _, channel, value in saved.pending_writes or () if channel == "__interrupt__")
            if any(pause.id == other.id for others in raised for other in others):
                return _messages(saved.checkpoint["channel_values"])
        return []


class _CaseStore(InMemoryStore):
    """Holds each item as the recorded turn first saw it, over what the application stored as it loaded."""

    supports_ttl = True

    def __init__(self, kept: BaseStore) -> None:
        super().__init__()
        case = _case()
        if case.items is None:
            case.items = [item for items in iter(lambda: _recorded(_STORE), None) for item in items]
        first: dict[tuple[tuple[str, ...], str], dict[str, Any]] = {}
        for item in case.items:
            first.setdefault((tuple(item["namespace"]), item["key"]), item)
        if isinstance(loaded := _NO_CASE.memories.get(id(kept), [kept])[-1], InMemoryStore):
            everything: Any = InMemoryStore.batch(loaded, [SearchOp((), limit=sys.maxsize)])[0]
            for found in everything:
                first.setdefault((found.namespace, found.key), {"value": found.value})
        self.scores = {(tuple(i["namespace"]), i["key"]): i["score"] for i in reversed(case.items) if "score" in i}
        super().batch([PutOp(*place, _decode(item.get("value"))) for place, item in first.items()])

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """There are no embeddings here, so a search gives the recorded scores."""
        results = super().batch(ops := list(ops))
        for op, result in zip(ops, results):
            if isinstance(op, SearchOp) and op.query:
                for found in _leaves(result):
                    found.score = self.scores.get((found.namespace, found.key), 1.0)
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return self.batch(ops)
