"""Which job a tool call belongs to. Every copy of the seam asks this module."""

from __future__ import annotations

import contextlib
import contextvars
import os
import queue
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import quote

from benchcol_post import post_to_runner


class Signal(threading.Event):
    """Set when a call is refused."""

    reason: BaseException | None = None

    @property
    def aborted(self) -> bool:
        return self.is_set()

    def raise_if_aborted(self) -> None:
        if self.reason is not None:
            raise self.reason


class Job:
    """One job of the runner's, as the seam sees it."""

    def __init__(self, job_id: str) -> None:
        self.path = "/v1/jobs/" + quote(job_id, safe="")
        self.signal = Signal()
        self._not_finishing = threading.Event()
        self._not_finishing.set()

    def post(self, path: str, body: dict[str, Any]) -> dict[str, Any]:
        self._not_finishing.wait()
        # A live result is only reported, so any description of it will do.
        return post_to_runner(self.path + path, body, fallback=None if path == "/calls" else str)

    def finish(self, outcome: dict[str, Any], flush: Callable[[], list[str]]) -> None:
        """Hold calls meanwhile, so that one after the turn is always late, however long the spans take to flush."""
        self._not_finishing.clear()
        try:
            post_to_runner(self.path + "/done", {**outcome, "warnings": flush()})
        finally:
            self._not_finishing.set()

    def abort(self, reason: BaseException) -> None:
        self.signal.reason = self.signal.reason or reason
        self.signal.set()

    @contextlib.contextmanager
    def in_hand(self) -> Iterator[None]:
        global _latest
        _latest, token = self, _own.set(self)
        try:
            yield
        finally:
            _own.reset(token)


_own: contextvars.ContextVar[Job | None] = contextvars.ContextVar("benchcol_job", default=None)
_latest: Job | None = None
# A forked child may outlive the job that it was born in, as in a pool, so the seam asks for the current one.
is_forked = False


def _note_fork() -> None:
    global is_forked
    is_forked = True


def job() -> Job | None:
    """The caller's job.

    A task or thread left over from one case keeps that case's job, so it cannot
    be answered from the next. Code that began outside any job gets the latest.
    """
    return _own.get() or getattr(threading.current_thread(), "benchcol_job", None) or _latest


def install() -> None:
    """Publish this module to the seam, and make threads inherit their job as tasks do."""
    sys.modules["_benchcol_host_v1"] = sys.modules[__name__]
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=_note_fork)
    start, submit = threading.Thread.start, ThreadPoolExecutor.submit

    def start_in_job(thread: Any) -> None:
        thread.benchcol_job = job()
        start(thread)

    def submit_in_job(pool: ThreadPoolExecutor, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        owner = job()

        def work() -> Any:
            setattr(threading.current_thread(), "benchcol_job", owner)
            return fn(*args, **kwargs)

        return submit(pool, work)

    setattr(threading.Thread, "start", start_in_job)
    setattr(ThreadPoolExecutor, "submit", submit_in_job)
    _follow_queues()


def _follow_queues() -> None:
    """Give a thread that began outside any job the job of each item on its work queue.

    That is the first queue that it takes from; later ones may be pools of connections.
    """
    put, get = queue.Queue._put, queue.Queue._get

    def put_in_job(items: Any, item: Any) -> None:
        vars(items).setdefault("benchcol_jobs", deque()).append((id(item), job()))
        put(items, item)

    def get_in_job(items: Any) -> Any:
        item, thread = get(items), vars(threading.current_thread())
        jobs = vars(items).get("benchcol_jobs")
        while jobs and jobs[0][0] != id(item):  # taken out some other way
            jobs.popleft()
        owner = jobs.popleft()[1] if jobs else None
        if thread.get("benchcol_job", True) is None:
            thread.setdefault("benchcol_queue", items)
        if thread.get("benchcol_queue") is items:
            thread["benchcol_job"] = owner
        return item

    setattr(queue.Queue, "_put", put_in_job)
    setattr(queue.Queue, "_get", get_in_job)
