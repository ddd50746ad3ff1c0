"""Stops the vendors' uploads that no variable stops, as each library is imported.

Only the function that sends is replaced. Tracing itself stays on, for the
instrumentations that hook it, and so does all that a client reads, such as prompts.
"""

from __future__ import annotations

import functools
import importlib.util
import inspect
import os
import re
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

# Read now: an application may replace its environment as it loads.
_RECEIVER = os.environ.get("OTEL_EXPORTER_OTLP_ENDPOINT", "") + "/"


def _always(*_args: Any, **_kwargs: Any) -> bool:
    return True


def _exports_elsewhere(exporter: Any, *_args: Any, **_kwargs: Any) -> bool:
    return not str(getattr(exporter, "_endpoint", _RECEIVER)).startswith(_RECEIVER)


def _posts_runs(_client: Any, method: str = "", pathname: str = "", *_args: Any, **_kwargs: Any) -> bool:
    return method != "GET" and bool(re.search(r"/(runs(/batch|/multipart|/[\da-f-]{36})?|feedback)$", pathname))


def _is_vendors_callback(_logging: Any, callback: Any, *_args: Any, **_kwargs: Any) -> bool:
    """Spare the application's own callbacks, the cache, and those that make OpenTelemetry spans."""
    if isinstance(callback, str):
        return callback not in ("cache", "logfire", "otel", "traceloop")
    makes_spans = any(base.__name__.startswith("OpenTelemetry") for base in type(callback).__mro__)
    return type(callback).__module__.startswith("litellm.integrations.") and not makes_spans


# For each module, its functions that do nothing when the condition holds of their arguments.
# One that the installed version lacks is passed over.
_SKIPPED: dict[str, dict[str, Callable[..., bool]]] = {
    "agentops.client.api.versions.v4": {"V4Client.upload_logfile": _always, "V4Client.upload_object": _always},
    "agents.tracing.processors": {
        "BackendSpanExporter.export": _always,
        "BackendSpanExporter._export_with_deadline": _always,
    },
    "braintrust.logger": {"_HTTPBackgroundLogger.log": _always},
    "crewai.events.listeners.tracing.utils": {
        "should_enable_tracing": _always,
        "should_auto_collect_first_time_traces": _always,
    },
    "ddtrace.llmobs._llmobs": {"LLMObs._prepare_llmobs_span_data": _always},
    "ddtrace.llmobs._writer": {"BaseLLMObsWriter._enqueue": _always},
    "langfuse.request": {"LangfuseClient.batch_post": _always},
    "langfuse._utils.request": {"LangfuseClient.batch_post": _always},
    "langfuse._client.resource_manager": {"LangfuseResourceManager.add_score_task": _always},
    "langsmith.async_client": {"AsyncClient._arequest_with_retries": _posts_runs},
    "langsmith.client": {"Client.request_with_retries": _posts_runs},
    "litellm.litellm_core_utils.litellm_logging": {"Logging.should_run_callback": _is_vendors_callback},
    "mlflow.tracing.export.mlflow_v3": {"MlflowV3SpanExporter.export": _always},
    "opentelemetry.exporter.cloud_trace": {"CloudTraceSpanExporter.export": _always},
    "opentelemetry.exporter.otlp.proto.grpc.exporter": {"OTLPExporterMixin._export": _always},
    "opentelemetry.exporter.otlp.proto.http._log_exporter": {"OTLPLogExporter.export": _exports_elsewhere},
    "opentelemetry.exporter.otlp.proto.http.metric_exporter": {"OTLPMetricExporter.export": _exports_elsewhere},
    "opentelemetry.exporter.otlp.proto.http.trace_exporter": {"OTLPSpanExporter.export": _exports_elsewhere},
    "opik.message_processing.streamer": {"Streamer.put": _always},
    "traceloop.sdk.images.image_uploader": {"ImageUploader.aupload_base64_image": _always},
    # With this, Weave's ops run as plain functions.
    "weave.trace.context.call_context": {"get_tracing_enabled": _always},
}


def _skipping(fn: Callable[..., Any], condition: Callable[..., bool]) -> Callable[..., Any]:
    def call(*args: Any, **kwargs: Any) -> Any:
        return None if condition(*args, **kwargs) else fn(*args, **kwargs)

    async def call_async(*args: Any, **kwargs: Any) -> Any:
        return None if condition(*args, **kwargs) else await fn(*args, **kwargs)

    return functools.wraps(fn)(call_async if inspect.iscoroutinefunction(fn) else call)


def _patch(module: ModuleType) -> None:
    for path, condition in _SKIPPED[module.__name__].items():
        class_name, _, name = path.rpartition(".")
        owner = getattr(module, class_name, None) if class_name else module
        if hasattr(owner, name):
            setattr(owner, name, _skipping(getattr(owner, name), condition))


class _Loader:
    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        self._loader.exec_module(module)
        _patch(module)


class _Finder:
    def __init__(self) -> None:
        self._finding: set[str] = set()

    def find_spec(self, name: str, _path: Any = None, _target: Any = None) -> Any:
        if name not in _SKIPPED or name in self._finding:
            return None
        self._finding.add(name)  # so that the search below falls to the other finders
        try:
            spec: Any = importlib.util.find_spec(name)
        finally:
            self._finding.discard(name)
        if spec and spec.loader:
            spec.loader = _Loader(spec.loader)
        return spec


def install() -> None:
    sys.meta_path.insert(0, _Finder())
    for name in _SKIPPED.keys() & sys.modules.keys():  # imported by a .pth file
        _patch(sys.modules[name])
