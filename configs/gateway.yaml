# A redaction gateway: OTLP in, the spans and logs of benchmark runs to bench
# storage, and all others on to your usual backend, through a queue on disk.
# Both are redacted first. docs/gateway.md explains the variables.
#
#   BENCHCOL_GATEWAY_TOKEN=... BENCHCOL_BACKEND=https://otlp.example.com \
#     benchcol collector --config configs/gateway.yaml
#
# Senders set OTEL_EXPORTER_OTLP_HEADERS="Authorization=Bearer%20<token>".

extensions:
  # A sender's redaction record says what stays unredacted, so senders must be
  # known. Without a token the gateway does not start.
  bearertokenauth:
    token: ${env:BENCHCOL_GATEWAY_TOKEN}
  file_storage:
    directory: &queue ${env:BENCHCOL_GATEWAY_QUEUE:-.benchcol-queue}
    create_directory: true
    directory_permissions: "0700"
    fsync: true
    # Shrinks a file that an outage grew, once it is nearly empty again.
    compaction: {on_rebound: true, directory: *queue, cleanup_on_start: true}
  bench_gateway:
    health:
      endpoint: ${env:BENCHCOL_GATEWAY_HEALTH:-localhost:13133}
    storage: file_storage
    forward_headers: ${env:BENCHCOL_GATEWAY_FORWARD_HEADERS:-[]}
    drop_statuses: ${env:BENCHCOL_GATEWAY_DROP_STATUSES:-[400, 413, 422, 431]}
    memory_mib: &memory ${env:BENCHCOL_GATEWAY_MEMORY_MIB:-1024}

receivers:
  otlp:
    protocols:
      # To listen beyond this machine, also add `tls`, or put a TLS proxy in front.
      grpc:
        endpoint: ${env:BENCHCOL_GATEWAY_GRPC:-localhost:4317}
        auth: {authenticator: bearertokenauth}
        middlewares: [{id: bench_gateway}]
        include_metadata: true # bench_stamp reads the otis-bench-* headers
        max_recv_msg_size_mib: 32 # the default of 4 is small for a batch of prompts
      http:
        endpoint: ${env:BENCHCOL_GATEWAY_HTTP:-localhost:4318}
        auth: {authenticator: bearertokenauth}
        middlewares: [{id: bench_gateway}]
        include_metadata: true
        max_request_body_size: 33554432 # also after decompression
        read_timeout: 1m # a stalled sender gives up its place

processors:
  # The first is for a small container, the second for a large machine.
  memory_limiter:
    check_interval: 1s
    limit_percentage: 80
    spike_limit_percentage: 20
  memory_limiter/fixed:
    check_interval: 1s
    limit_mib: *memory

  bench_stamp:

  # A filter drops what its conditions match.
  filter/bench:
    trace_conditions: ['span.attributes["otis.bench.run_id"] == nil']
    log_conditions: ['log.attributes["otis.bench.run_id"] == nil']
  filter/production:
    trace_conditions: ['span.attributes["otis.bench.run_id"] != nil']
    log_conditions: ['log.attributes["otis.bench.run_id"] != nil']

  # It hashes prompts and tools as they were sent, so it goes before redaction.
  bench_observe:

  bench_redact/bench:
    surrogates: keep
  bench_redact/production:
    surrogates: ignore # production traffic has no surrogates
    content: ${env:BENCHCOL_GATEWAY_CONTENT:-detect} # or withhold, to send no prompts and answers at all
    replacement: ${env:BENCHCOL_GATEWAY_REPLACEMENT:-marker} # or hash, so that users stay distinct
    hash_key: ${env:BENCHCOL_GATEWAY_HASH_KEY:-}
    audit: ${env:BENCHCOL_GATEWAY_AUDIT:-false} # true only counts: the queue and the backend get everything

exporters:
  bench_store:
    store: ${env:BENCHCOL_STORE:-.otis-bench/bench.db}
    lazy: true
  otlp_http/backend:
    endpoint: ${env:BENCHCOL_BACKEND}
    # headers: {api-key: "${env:BACKEND_API_KEY}"}
    middlewares: [{id: bench_gateway}]
    retry_on_failure: {initial_interval: 1s, max_interval: 10s, max_elapsed_time: 0} # never gives up
    sending_queue:
      storage: bench_gateway # file_storage itself would keep the senders' token
      sizer: bytes
      queue_size: ${env:BENCHCOL_GATEWAY_QUEUE_BYTES:-1073741824} # for each signal
      num_consumers: 4

service:
  extensions: [bearertokenauth, file_storage, bench_gateway]
  telemetry:
    logs: {disable_stacktrace: true, disable_caller: true, disable_zap_resource: true}
    metrics:
      readers:
        - pull:
            exporter:
              prometheus:
                host: ${env:BENCHCOL_GATEWAY_METRICS_HOST:-localhost}
                port: ${env:BENCHCOL_GATEWAY_METRICS_PORT:-8888}
                without_scope_info: true
                without_type_suffix: true
                without_units: true
  pipelines:
    traces/bench:
      receivers: [otlp]
      processors: &bench [memory_limiter, memory_limiter/fixed, bench_stamp, filter/bench, bench_observe, bench_redact/bench]
      exporters: [bench_store]
    logs/bench:
      receivers: [otlp]
      processors: *bench
      exporters: [bench_store]
    traces/production:
      receivers: [otlp]
      processors: &production [memory_limiter, memory_limiter/fixed, bench_stamp, filter/production, bench_redact/production]
      exporters: [otlp_http/backend]
    logs/production:
      receivers: [otlp]
      processors: *production
      exporters: [otlp_http/backend]
    metrics/production:
      receivers: [otlp]
      processors: [memory_limiter, memory_limiter/fixed, bench_redact/production]
      exporters: [otlp_http/backend]
