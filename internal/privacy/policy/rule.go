package policy

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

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

	// Allow holds what stays: exact strings, domains of e-mail addresses, and
	// ranges of IP addresses.
	Allow []string `mapstructure:"allow"`
	// AllowPatterns are regular expressions. A finding stays if one matches all of it.
	AllowPatterns []string `mapstructure:"allow_patterns"`
	// AllowKeys are the whole names of attributes and JSON members to leave alone.
	// One may end in *.
	AllowKeys []string `mapstructure:"allow_keys"`
	// AllowKinds holds built-in kinds whose findings all stay.
	AllowKinds []string `mapstructure:"allow_kinds"`
}

func (r Rule) isConditional() bool { return len(r.SpanConditions)+len(r.LogConditions) > 0 }

func (r Rule) validate(config Config) error {
	finds := len(r.Patterns)+len(r.Keys) > 0
	switch {
	case !finds && !r.NameList && len(r.Allow)+len(r.AllowPatterns)+len(r.AllowKeys)+len(r.AllowKinds) == 0:
		return errors.New("a rule needs `patterns`, `keys`, `name_list`, `allow`, `allow_patterns`, `allow_keys` or `allow_kinds`")
	case r.Kind != "" && !finds:
		return errors.New("`kind` needs `patterns` or `keys`")
	case r.Kind != "" && !detect.Kind(r.Kind).Valid():
		return fmt.Errorf("`kind` must be at most %d lower-case letters and underscores, found %q", detect.MaxKindLength, r.Kind)
	case config.Replacement == ReplacementHash && len(r.Kind) > redact.MaxHashedKindLength:
		return fmt.Errorf("`kind` must be at most %d letters with `replacement: hash`, found %q", redact.MaxHashedKindLength, r.Kind)
	case r.NameList && config.Content == ContentPass:
		return errors.New("`name_list` needs the detectors, which `content: pass` turns off")
	case slices.Contains(r.Keys, ""):
		return errors.New("`keys` holds an empty key")
	}
	for _, key := range r.AllowKeys {
		if prefix := strings.TrimSuffix(key, "*"); prefix == "" || strings.Contains(prefix, "*") {
			return fmt.Errorf("`allow_keys` must hold whole names, or their starts and a *, found %q", key)
		}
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

// compile leaves AllowKeys out: they make a redact.Rule of their own.
func (r Rule) compile() (_ redact.Rule, err error) {
	rule := redact.Rule{Kind: redact.Kind(cmp.Or(r.Kind, defaultKind)), Keys: r.Keys, NameList: r.NameList}
	for _, kind := range r.AllowKinds {
		rule.AllowKinds = append(rule.AllowKinds, redact.Kind(kind))
	}
	for i, entry := range r.Allow {
		if err := allow(&rule, entry); err != nil {
			return rule, fmt.Errorf("allow::%d: %w, found %q", i, err, entry)
		}
	}
	if rule.Patterns, err = compilePatterns(r.Patterns, "%s"); err != nil {
		return rule, fmt.Errorf("patterns::%w", err)
	}
	allowed, err := compilePatterns(r.AllowPatterns, wholeFinding)
	if err != nil {
		return rule, fmt.Errorf("allow_patterns::%w", err)
	}
	rule.Allowed.Patterns = append(rule.Allowed.Patterns, allowed...)
	return rule, nil
}

func compilePatterns(texts []string, frame string) (patterns []*regexp.Regexp, _ error) {
	for i, text := range texts {
		// On its own first, or "a)|(b" would break out of the frame.
		pattern, err := regexp.Compile(text)
		if err == nil {
			pattern, err = regexp.Compile(fmt.Sprintf(frame, text))
		}
		if err != nil {
			return nil, fmt.Errorf("%d: %w", i, err)
		}
		if pattern.MatchString("") {
			return nil, fmt.Errorf("%d: must not match the empty string, found %q", i, text)
		}
		patterns = append(patterns, pattern)
	}
	return patterns, nil
}
