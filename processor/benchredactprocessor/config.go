package benchredactprocessor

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

// Config is the processor's configuration.
type Config struct {
	// Surrogates says what becomes of the strings that a span's record names.
	Surrogates SurrogateMode `mapstructure:"surrogates"`
	// Content says what becomes of everything else.
	Content ContentMode `mapstructure:"content"`
	// MetadataKeys names further attributes that are no content, and so are
	// not withheld. The detectors still run on them.
	MetadataKeys []string `mapstructure:"metadata_keys"`
	// Rules add to the built-in detectors, or make exceptions from them.
	Rules []RuleConfig `mapstructure:"rules"`
	// CacheSizeMiB bounds the memory for findings in prompts and messages that
	// repeat. 0 turns the cache off.
	CacheSizeMiB int `mapstructure:"cache_size_mib"`
}

// SurrogateMode is a value of the `surrogates` setting.
type SurrogateMode string

// The surrogate modes.
const (
	SurrogatesKeep   SurrogateMode = "keep"   // leave exactly those strings
	SurrogatesMask   SurrogateMode = "mask"   // mask exactly those strings, and drop the record
	SurrogatesIgnore SurrogateMode = "ignore" // honour no record, and drop it
)

// ContentMode is a value of the `content` setting.
type ContentMode string

// The content modes.
const (
	ContentDetect   ContentMode = "detect"   // redact what the detectors find
	ContentWithhold ContentMode = "withhold" // also leave nothing of content but surrogates
	ContentPass     ContentMode = "pass"     // run no built-in detector
)

// RuleConfig is one rule. With no conditions it applies everywhere. With some,
// it applies to the spans and log records for which any is true.
type RuleConfig struct {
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

const (
	defaultCacheSizeMiB = 32
	maxCacheSizeMiB     = 1024
	defaultKind         = "custom"
)

func createDefaultConfig() component.Config {
	return &Config{Surrogates: SurrogatesKeep, Content: ContentDetect, CacheSizeMiB: defaultCacheSizeMiB}
}

// Validate checks the configuration.
func (c *Config) Validate() error {
	var errs []error
	if !slices.Contains([]SurrogateMode{SurrogatesKeep, SurrogatesMask, SurrogatesIgnore}, c.Surrogates) {
		errs = append(errs, fmt.Errorf("`surrogates` must be keep, mask or ignore, found %q", c.Surrogates))
	}
	if !slices.Contains([]ContentMode{ContentDetect, ContentWithhold, ContentPass}, c.Content) {
		errs = append(errs, fmt.Errorf("`content` must be detect, withhold or pass, found %q", c.Content))
	}
	if len(c.MetadataKeys) > 0 && c.Content != ContentWithhold {
		errs = append(errs, fmt.Errorf("`metadata_keys` needs `content: withhold`, found %q", c.Content))
	}
	if c.CacheSizeMiB < 0 || c.CacheSizeMiB > maxCacheSizeMiB {
		errs = append(errs, fmt.Errorf("`cache_size_mib` must be from 0 to %d, found %d", maxCacheSizeMiB, c.CacheSizeMiB))
	}
	if len(c.Rules) > redact.MaxRules {
		errs = append(errs, fmt.Errorf("`rules` can hold at most %d rules, found %d", redact.MaxRules, len(c.Rules)))
	}
	for i, rule := range c.Rules {
		if err := rule.validate(c.Content); err != nil {
			errs = append(errs, fmt.Errorf("rules::%d: %w", i, err))
		}
	}
	return errors.Join(errs...)
}

func (r RuleConfig) validate(content ContentMode) error {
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

func (r RuleConfig) compile() (redact.Rule, error) {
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
