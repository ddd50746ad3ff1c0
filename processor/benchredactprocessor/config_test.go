package benchredactprocessor

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/confmap/confmaptest"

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
