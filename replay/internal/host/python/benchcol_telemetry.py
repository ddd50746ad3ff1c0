"""Takes over the project's OpenTelemetry SDK before the application loads.

A case's spans then reach benchcol, and not the application's production
backend. They go as OTLP/JSON, because a project may have any exporter, or none.
"""

from __future__ import annotations

import contextlib
import json
import math
import os
import sys
from collections.abc import Iterator, Mapping
from importlib import import_module, metadata
from typing import Any

from benchcol_post import post

BATCH_BYTES = 4 << 20  # well under the receiver's limit


class Telemetry:
    """A span and log processor in one, which holds what has ended until a job does."""

    def __init__(self) -> None:
        self._endpoint = os.environ.get("OTEL_EXPORTER_OTLP_ENDPOINT", "")
        self._spans: list[dict[str, Any]] = []
        self._logs: list[dict[str, Any]] = []
        self.has_sdk = False

    def __getattr__(self, hook: str) -> Any:
        """The processor's other hooks, which vary by SDK version, have nothing to do."""
        return lambda *_args, **_kwargs: True

    def on_end(self, span: Any) -> None:
        self._spans.append({"scope": _scope(span), "spans": [_span(span)]})

    def on_emit(self, data: Any) -> None:
        self._logs.append({"scope": _scope(data), "logRecords": [_log(data.log_record)]})

    emit = on_emit  # its name in older SDKs

    @contextlib.contextmanager
    def under(self, traceparent: str | None) -> Iterator[None]:
        """Run a block as a child of the runner's span."""
        if not (self.has_sdk and traceparent):
            yield
            return
        context = import_module("opentelemetry.context")
        propagator = import_module("opentelemetry.trace.propagation.tracecontext").TraceContextTextMapPropagator()
        token = context.attach(propagator.extract({"traceparent": traceparent}))
        try:
            yield
        finally:
            context.detach(token)

    def flush(self) -> list[str]:
        """Send what has ended, and return the protocol's warnings."""
        try:
            self._send("/v1/traces", "Spans", self._spans)
            self._send("/v1/logs", "Logs", self._logs)
        except OSError as error:
            print("benchcol: spans were lost:", error, file=sys.stderr)
            return ["spans_lost"]
        trace = sys.modules.get("opentelemetry.trace")
        if trace and not self.has_sdk and not type(trace.get_tracer_provider()).__module__.startswith("opentelemetry"):
            return ["other_tracer"]
        return []

    def _send(self, path: str, signal: str, queue: list[dict[str, Any]]) -> None:
        while queue:
            batch: list[str] = []
            size = 0
            while queue and size < BATCH_BYTES:
                batch.append(json.dumps(queue.pop()))
                size += len(batch[-1])
            post(self._endpoint + path, f'{{"resource{signal}":[{{"scope{signal}":[{",".join(batch)}]}}]}}', {})


def capture_telemetry() -> Telemetry:
    telemetry = Telemetry()
    try:
        sdk = import_module("opentelemetry.sdk.trace")
    except ImportError:
        return telemetry
    telemetry.has_sdk = True
    os.environ.pop("OTEL_SDK_DISABLED", None)
    _word_content_switch()
    unlimited = dict.fromkeys(("max_span_attributes", "max_events", "max_span_attribute_length"), sdk.SpanLimits.UNSET)
    sampler = import_module("opentelemetry.sdk.trace.sampling").ALWAYS_ON
    tracers = sdk.TracerProvider(sampler=sampler, span_limits=sdk.SpanLimits(**unlimited), shutdown_on_exit=False)
    _claim(tracers, telemetry, add="add_span_processor", get="get_tracer")
    import_module("opentelemetry.trace").set_tracer_provider(tracers)

    with contextlib.suppress(ImportError):  # logs are not yet a stable part of the SDK
        loggers = import_module("opentelemetry.sdk._logs").LoggerProvider(shutdown_on_exit=False)
        _claim(loggers, telemetry, add="add_log_record_processor", get="get_logger")
        import_module("opentelemetry._logs").set_logger_provider(loggers)
    return telemetry


def _word_content_switch() -> None:
    """Say SPAN_ONLY to opentelemetry-util-genai, which takes "true" to mean no content."""
    switch = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
    with contextlib.suppress(metadata.PackageNotFoundError):
        is_early = metadata.version("opentelemetry-util-genai").startswith("0.")
        opted_in = "gen_ai_latest_experimental" in os.environ.get("OTEL_SEMCONV_STABILITY_OPT_IN", "")
        if os.environ.get(switch, "").lower() == "true" and (opted_in or not is_early):
            os.environ[switch] = "SPAN_ONLY"


def _claim(provider: Any, telemetry: Telemetry, *, add: str, get: str) -> None:
    """Make every provider of this class, registered or not, stand for ours."""
    add_processor, get_from = getattr(type(provider), add), getattr(type(provider), get)
    add_processor(provider, telemetry)
    reporting = {provider}

    def add_if_needed(self: Any, processor: Any = None, **_kwargs: Any) -> None:
        # MLflow's own API fails without its processors. benchcol_uploads stops their exporters.
        if type(processor).__module__.startswith("mlflow."):
            add_processor(self, processor)
            if self not in reporting:
                reporting.add(self)
                add_processor(self, telemetry)

    def get_reporting(self: Any, *args: Any, **kwargs: Any) -> Any:
        return get_from(self if self in reporting else provider, *args, **kwargs)

    setattr(type(provider), add, add_if_needed)
    setattr(type(provider), get, get_reporting)


def _scope(item: Any) -> dict[str, str]:
    scope = item.instrumentation_scope
    return {"name": scope.name, "version": scope.version or ""} if scope else {}


def _ids(context: Any) -> dict[str, str]:
    return {"traceId": f"{context.trace_id or 0:032x}", "spanId": f"{context.span_id or 0:016x}"}


def _span(span: Any) -> dict[str, Any]:
    return {
        **_ids(span.context),
        "parentSpanId": _ids(span.parent)["spanId"] if span.parent else "",
        "name": span.name,
        "kind": span.kind.value + 1,  # OTLP keeps 0 for unspecified
        "startTimeUnixNano": str(span.start_time),
        "endTimeUnixNano": str(span.end_time),
        "attributes": _key_values(span.attributes),
        "events": [
            {"name": event.name, "timeUnixNano": str(event.timestamp), "attributes": _key_values(event.attributes)}
            for event in span.events
        ],
        "links": [{**_ids(link.context), "attributes": _key_values(link.attributes)} for link in span.links],
        "status": {"code": span.status.status_code.value, "message": span.status.description or ""},
    }


def _log(record: Any) -> dict[str, Any]:
    return {
        **_ids(record),
        "timeUnixNano": str(record.timestamp or record.observed_timestamp or 0),
        "eventName": getattr(record, "event_name", None) or "",
        "body": _any_value(record.body),
        "attributes": _key_values(record.attributes),
    }


def _key_values(attributes: Mapping[str, Any] | None) -> list[dict[str, Any]]:
    return [{"key": str(key), "value": _any_value(value)} for key, value in (attributes or {}).items()]


def _any_value(value: Any) -> dict[str, Any]:
    if value is None:
        return {}
    if isinstance(value, bool):
        return {"boolValue": value}
    if isinstance(value, int) and value.bit_length() < 64:
        return {"intValue": str(int(value))}
    if isinstance(value, float) and math.isfinite(value):
        return {"doubleValue": value}
    if isinstance(value, Mapping):
        return {"kvlistValue": {"values": _key_values(value)}}
    if isinstance(value, (list, tuple)):
        return {"arrayValue": {"values": [_any_value(item) for item in value]}}
    return {"stringValue": value if isinstance(value, str) else str(value)}
