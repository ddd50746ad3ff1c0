display_name: Bench Redact Processor
type: bench_redact
github_project: benchcol/benchcol

status:
  disable_codecov_badge: true
  class: processor
  stability:
    beta: [traces, metrics, logs]

attributes:
  key:
    description: The attribute or field that held the value, or `(other)`.
    type: string
  kind:
    description: The kind of value, as in the marker that replaced it.
    type: string
  reason:
    description: Why the value or record was not accepted, as a fixed word.
    type: string

telemetry:
  metrics:
    processor_bench_redact_audit_findings:
      enabled: true
      description: Number of values that an audit would have replaced or withheld.
      stability: beta
      unit: "{finding}"
      attributes: [kind, key]
      sum:
        value_type: int
        monotonic: true

    processor_bench_redact_findings:
      enabled: true
      description: Number of values that were replaced by a marker.
      stability: beta
      unit: "{finding}"
      attributes: [kind]
      sum:
        value_type: int
        monotonic: true

    processor_bench_redact_invalid_records:
      enabled: true
      description: Number of redaction records that were dropped as `malformed` or `oversized`.
      stability: beta
      unit: "{record}"
      attributes: [reason]
      sum:
        value_type: int
        monotonic: true

    processor_bench_redact_rule_errors:
      enabled: true
      description: Number of times that a rule's condition could not be evaluated.
      stability: beta
      unit: "{error}"
      sum:
        value_type: int
        monotonic: true

    processor_bench_redact_surrogates_kept:
      enabled: true
      description: Number of findings that stayed because surrogates or an allow-list covered them.
      stability: beta
      unit: "{finding}"
      sum:
        value_type: int
        monotonic: true

    processor_bench_redact_withheld_values:
      enabled: true
      description: Number of values that were withheld, as `content` or for their `size` or `depth`.
      stability: beta
      unit: "{value}"
      attributes: [reason]
      sum:
        value_type: int
        monotonic: true
