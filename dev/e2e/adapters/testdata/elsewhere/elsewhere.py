"""Runs the entry that ENTRY names in a child process, which takes no jobs."""

import asyncio
import importlib
import inspect
import json
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

child = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def in_child(turn: dict[str, Any]) -> Any:
    entry = json.loads(os.environ["ENTRY"])
    answer = getattr(importlib.import_module(Path(entry["module"]).stem), entry.get("export", "run_turn"))(turn)
    return asyncio.run(answer) if inspect.iscoroutine(answer) else answer


def run_turn(turn: dict[str, Any]) -> Any:
    return child.submit(in_child, turn).result()
