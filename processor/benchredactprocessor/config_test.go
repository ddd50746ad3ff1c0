package benchredactprocessor

import (
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/confmap/confmaptest"

	"github.com/benchcol/benchcol/internal/privacy/policy"
	"github.com/benchcol/benchcol/internal/privacy/redact"
)

func TestInvalidConfigs(t *testing.T) {
	want := map[string]string{
		"unknown_surrogate_mode":         "`surrogates` must be keep, mask or ignore, found \"hide\"",
		"unknown_content_mode":           "`content` must be detect, withhold or pass, found \"drop\"",
		"misspelt_key":                   "invalid keys: contents",
		"metadata_keys_without_withhold": "`metadata_keys` needs `content: withhold`",
		"negative_cache":                 "`cache_size_mib` must be from 0 to 1024, found -1",
		"empty_rule":                     "rules::0: a rule needs",
		"kind_without_findings":          "rules::0: `kind` needs `patterns` or `keys`",
		"kind_with_digits":               "lower-case letters and underscores, found \"badge2\"",
		"empty_key":                      "rules::0: `keys` holds an empty key",
		"broken_pattern":                 "rules::1: patterns::1: error parsing regexp",
		"pattern_for_nothing":            "rules::0: patterns::0: must not match the empty string",
		"unknown_allowed_kind":           "found \"ips\"",
		"name_list_without_detectors":    "rules::0: `name_list` needs the detectors",
		"broken_span_condition":          "rules::0: span_conditions: ",
		"broken_log_condition":           "rules::0: log_conditions: ",
		"unknown_replacement":            "`replacement` must be marker or hash",
		"hash_without_key":               "`hash_key` of at least 32 bytes, found 0",
		"short_hash_key":                 "`hash_key` of at least 32 bytes, found 7",
		"key_without_hash":               "`hash_key` needs `replacement: hash`",
		"long_hashed_kind":               "`kind` must be at most 17 letters",
		"bad_expression_in_allow":        "rules::0: allow::1: must be an exact string",
		"allow_pattern_for_all":          "allow_patterns::0: must not match the empty string",
		"unbalanced_allow_pattern":       "allow_patterns::0: error parsing regexp",
		"star_inside_key":                "`allow_keys` must hold whole names",
	}
	all, err := confmaptest.LoadConf("testdata/invalid_configs.yaml")
	require.NoError(t, err)
	require.ElementsMatch(t, slices.Collect(maps.Keys(want)), slices.Collect(maps.Keys(all.ToStringMap())))
	for name, message := range want {
		section, err := all.Sub(name)
		require.NoError(t, err)
		cfg := createDefaultConfig().(*Config)
		if err = section.Unmarshal(cfg); err == nil {
			err = cfg.Validate()
		}
		assert.ErrorContains(t, err, message, name)
	}
}

func TestRulesUpToTheLimitWork(t *testing.T) {
	all := slices.Repeat([]RuleConfig{{Keys: []string{"other"}}}, redact.MaxRules)
	all[redact.MaxRules-1] = RuleConfig{Keys: []string{"badge"}}
	assert.Equal(t, map[string]any{"badge": "[REDACTED:custom]"}, newGateway(t, rules(all...)).attributes(map[string]any{"badge": 7}))

	cfg := createDefaultConfig().(*Config)
	cfg.Rules = slices.Concat(all, all[:1])
	assert.ErrorContains(t, cfg.Validate(), "at most 64 rules, found 65")
}

func TestTheProcessorAndThePolicyReadTheSameKeys(t *testing.T) {
	settings := map[string]any{
		"surrogates": "mask", "content": "withhold", "metadata_keys": []any{"a"}, "cache_size_mib": 1, "audit": true,
		"rules": []any{map[string]any{"keys": []any{"b"}}}, "default_allow_keys": false, "replacement": "hash", "hash_key": "c",
	}
	require.Len(t, settings, reflect.TypeFor[Config]().NumField())
	require.Len(t, settings, reflect.TypeFor[policy.Config]().NumField())
	var own Config
	var shared policy.Config
	require.NoError(t, confmap.NewFromStringMap(settings).Unmarshal(&own))
	require.NoError(t, confmap.NewFromStringMap(settings).Unmarshal(&shared))
	assert.Equal(t, shared, own.asPolicy())
}
