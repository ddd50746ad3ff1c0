package policy

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"go.opentelemetry.io/collector/component"
	"go.uber.org/zap"

	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/redact"
)

const defaultKind = "custom"

// Rule is one rule. With no conditions it applies everywhere. With some,
// it applies to the spans and log records for which any is true.
type Rule struct {
	SpanConditions []string `mapstructure:"span_conditions"`
	LogConditions  []string `mapstructure:"log_conditions"`

	// Kind names the findings of Patterns and Keys in markers and metrics.
	Kind string `mapstructure:"kind"`
	// Patterns are regular expressions over decoded text. With a group named
	// "value", only that group is replaced.
	Patterns []string `mapstructure:"patterns"`
	// Keys name attributes and JSON members whose whole values are replaced.
	Keys []string `mapstructure:"keys"`
	// NameList turns on the search for listed names in prose.
	NameList bool `mapstructure:"name_list"`

	// Allow holds exact strings that stay, as surrogates do.
	Allow []string `mapstructure:"allow"`
	// AllowKinds holds built-in kinds whose findings all stay.
	AllowKinds []string `mapstructure:"allow_kinds"`
}

func (r Rule) isConditional() bool { return len(r.SpanConditions)+len(r.LogConditions) > 0 }

func (r Rule) validate(content ContentMode) error {
	finds := len(r.Patterns)+len(r.Keys) > 0
	switch {
	case !finds && !r.NameList && len(r.Allow)+len(r.AllowKinds) == 0:
		return errors.New("a rule needs `patterns`, `keys`, `name_list`, `allow` or `allow_kinds`")
	case r.Kind != "" && !finds:
		return errors.New("`kind` needs `patterns` or `keys`")
	case r.Kind != "" && !detect.Kind(r.Kind).Valid():
		return fmt.Errorf("`kind` must be at most %d lower-case letters and underscores, found %q", detect.MaxKindLength, r.Kind)
	case r.NameList && content == ContentPass:
		return errors.New("`name_list` needs the detectors, which `content: pass` turns off")
	case slices.Contains(r.Keys, ""):
		return errors.New("`keys` holds an empty key")
	}
	for _, kind := range r.AllowKinds {
		if !slices.Contains(detect.Kinds(), detect.Kind(kind)) {
			return fmt.Errorf("`allow_kinds` must hold some of %v, found %q", detect.Kinds(), kind)
		}
	}
	if _, err := r.compile(); err != nil {
		return err
	}
	quiet := component.TelemetrySettings{Logger: zap.NewNop()}
	_, spanErr := parseSpanConditions(r, quiet)
	_, logErr := parseLogConditions(r, quiet)
	return errors.Join(spanErr, logErr)
}

func (r Rule) compile() (redact.Rule, error) {
	rule := redact.Rule{Kind: redact.Kind(r.Kind), Keys: r.Keys, NameList: r.NameList, Allow: r.Allow}
	if rule.Kind == "" {
		rule.Kind = defaultKind
	}
	for _, kind := range r.AllowKinds {
		rule.AllowKinds = append(rule.AllowKinds, redact.Kind(kind))
	}
	for i, text := range r.Patterns {
		pattern, err := regexp.Compile(text)
		if err != nil {
			return redact.Rule{}, fmt.Errorf("patterns::%d: %w", i, err)
		}
		if pattern.MatchString("") {
			return redact.Rule{}, fmt.Errorf("patterns::%d: must not match the empty string, found %q", i, text)
		}
		rule.Patterns = append(rule.Patterns, pattern)
	}
	return rule, nil
}
