# Writes the spans of an example that runs in production to traces.jsonl.
receivers:
  otlp:
    protocols:
      http:
        endpoint: 127.0.0.1:4318
exporters:
  file:
    path: traces.jsonl
service:
  telemetry:
    metrics:
      level: none # or port 8888 is taken too
  pipelines:
    traces:
      receivers: [otlp]
      exporters: [file]
