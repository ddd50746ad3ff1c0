package benchredactprocessor

import (
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/config/configopaque"

	"github.com/benchcol/benchcol/internal/privacy/policy"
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
	// DefaultAllowKeys, if false, has infrastructure attributes such as k8s.pod.ip
	// searched like any other.
	DefaultAllowKeys *bool `mapstructure:"default_allow_keys"`
	// Replacement says what stands in the place of a finding.
	Replacement Replacement `mapstructure:"replacement"`
	// HashKey is the secret for ReplacementHash, of at least 32 bytes.
	HashKey configopaque.String `mapstructure:"hash_key"`
	// Audit passes all data on unchanged, and counts what would have been replaced.
	Audit bool `mapstructure:"audit"`
}

// SurrogateMode is a value of the `surrogates` setting.
type SurrogateMode = policy.SurrogateMode

// The surrogate modes.
const (
	SurrogatesKeep   SurrogateMode = policy.SurrogatesKeep   // leave exactly those strings
	SurrogatesMask   SurrogateMode = policy.SurrogatesMask   // mask exactly those strings, and drop the record
	SurrogatesIgnore SurrogateMode = policy.SurrogatesIgnore // honour no record, and drop it
)

// ContentMode is a value of the `content` setting.
type ContentMode = policy.ContentMode

// The content modes.
const (
	ContentDetect   ContentMode = policy.ContentDetect   // redact what the detectors find
	ContentWithhold ContentMode = policy.ContentWithhold // also leave nothing of content but surrogates
	ContentPass     ContentMode = policy.ContentPass     // run no built-in detector
)

// Replacement is a value of the `replacement` setting. Unset is ReplacementMarker.
type Replacement = policy.Replacement

// The replacements.
const (
	ReplacementMarker Replacement = policy.ReplacementMarker // [REDACTED:email]
	ReplacementHash   Replacement = policy.ReplacementHash   // the same with a keyed hash, so that values stay distinct
)

// RuleConfig is one rule. With no conditions it applies everywhere. With some,
// it applies to the spans and log records for which any is true.
type RuleConfig policy.Rule

func createDefaultConfig() component.Config {
	defaults := policy.DefaultConfig()
	return &Config{Surrogates: defaults.Surrogates, Content: defaults.Content, CacheSizeMiB: defaults.CacheSizeMiB}
}

// Validate checks the configuration.
func (c *Config) Validate() error { return c.asPolicy().Validate() }

func (c *Config) asPolicy() policy.Config {
	config := policy.Config{
		Surrogates:       c.Surrogates,
		Content:          c.Content,
		MetadataKeys:     c.MetadataKeys,
		CacheSizeMiB:     c.CacheSizeMiB,
		DefaultAllowKeys: c.DefaultAllowKeys,
		Replacement:      c.Replacement,
		HashKey:          c.HashKey,
		Audit:            c.Audit,
	}
	for _, rule := range c.Rules {
		config.Rules = append(config.Rules, policy.Rule(rule))
	}
	return config
}
