package benchredactprocessor

import (
	"go.opentelemetry.io/collector/component"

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
		Surrogates:   c.Surrogates,
		Content:      c.Content,
		MetadataKeys: c.MetadataKeys,
		CacheSizeMiB: c.CacheSizeMiB,
	}
	for _, rule := range c.Rules {
		config.Rules = append(config.Rules, policy.Rule(rule))
	}
	return config
}
