unknown_surrogate_mode:
  surrogates: hide
unknown_content_mode:
  content: drop
misspelt_key:
  contents: withhold
metadata_keys_without_withhold:
  metadata_keys: [app.tenant]
negative_cache:
  cache_size_mib: -1
empty_rule:
  rules:
    - span_conditions: ['span.name == "x"']
kind_without_findings:
  rules:
    - {kind: badge, allow: [x]}
kind_with_digits:
  rules:
    - {kind: badge2, keys: [badge]}
empty_key:
  rules:
    - keys: [""]
broken_pattern:
  rules:
    - name_list: true
    - patterns: ['a', '(']
pattern_for_nothing:
  rules:
    - patterns: ['\d*']
unknown_allowed_kind:
  rules:
    - allow_kinds: [ips]
name_list_without_detectors:
  content: pass
  rules:
    - name_list: true
broken_span_condition:
  rules:
    - {name_list: true, span_conditions: ['log.body == "x"']}
broken_log_condition:
  rules:
    - {name_list: true, log_conditions: ['log.body ==']}
unknown_replacement:
  replacement: md5
hash_without_key:
  replacement: hash
short_hash_key:
  replacement: hash
  hash_key: hunter2
key_without_hash:
  hash_key: 0123456789abcdef0123456789abcdef
long_hashed_kind:
  replacement: hash
  hash_key: 0123456789abcdef0123456789abcdef
  rules:
    - {kind: frequent_flyer_number, keys: [ffn]}
bad_expression_in_allow:
  rules:
    - allow: [ok, '^(ida']
allow_pattern_for_all:
  rules:
    - allow_patterns: ['.*']
unbalanced_allow_pattern:
  rules:
    - allow_patterns: ['a)|(b']
star_inside_key:
  rules:
    - allow_keys: ['k8s.*.ip']
