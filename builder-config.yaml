# The parts of the collector. `make generate` writes cmd/benchcol/components.go
# from this file, and ocb builds a plain collector from it, without the runner.
dist:
  module: github.com/benchcol/benchcol-collector
  name: benchcol-collector
  description: OpenTelemetry Collector with the benchcol components
  version: 0.1.0
  output_path: ./_build/collector

receivers:
  - gomod: go.opentelemetry.io/collector/receiver/otlpreceiver v0.165.0

processors:
  - gomod: go.opentelemetry.io/collector/processor/batchprocessor v0.165.0
  - gomod: go.opentelemetry.io/collector/processor/memorylimiterprocessor v0.165.0
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/processor/filterprocessor v0.165.0
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/processor/transformprocessor v0.165.0
  - gomod: github.com/benchcol/benchcol v0.0.0
    import: github.com/benchcol/benchcol/processor/benchstampprocessor
  - gomod: github.com/benchcol/benchcol v0.0.0
    import: github.com/benchcol/benchcol/processor/benchobserveprocessor
  - gomod: github.com/benchcol/benchcol v0.0.0
    import: github.com/benchcol/benchcol/processor/benchredactprocessor

exporters:
  - gomod: go.opentelemetry.io/collector/exporter/debugexporter v0.165.0
  - gomod: go.opentelemetry.io/collector/exporter/nopexporter v0.165.0
  - gomod: go.opentelemetry.io/collector/exporter/otlpexporter v0.165.0
  - gomod: go.opentelemetry.io/collector/exporter/otlphttpexporter v0.165.0
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/exporter/fileexporter v0.165.0
  - gomod: github.com/benchcol/benchcol v0.0.0
    import: github.com/benchcol/benchcol/exporter/benchstoreexporter
    path: .

extensions:
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/extension/bearertokenauthextension v0.165.0
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/extension/healthcheckextension v0.165.0
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/extension/storage/filestorage v0.165.0
  - gomod: github.com/benchcol/benchcol v0.0.0
    import: github.com/benchcol/benchcol/extension/benchserverextension
  - gomod: github.com/benchcol/benchcol v0.0.0
    import: github.com/benchcol/benchcol/extension/benchgatewayextension

providers:
  - gomod: go.opentelemetry.io/collector/confmap/provider/envprovider v1.71.0
  - gomod: go.opentelemetry.io/collector/confmap/provider/fileprovider v1.71.0
  - gomod: go.opentelemetry.io/collector/confmap/provider/yamlprovider v1.71.0
