package policy

import (
	"errors"
	"fmt"
	"slices"

	"github.com/benchcol/benchcol/internal/privacy/redact"
)

// Config is the bench_redact section of a collector config. The processor's own
// Config, which is public, has the same keys and says what each means.
type Config struct {
	Surrogates   SurrogateMode `mapstructure:"surrogates"`
	Content      ContentMode   `mapstructure:"content"`
	MetadataKeys []string      `mapstructure:"metadata_keys"`
	Rules        []Rule        `mapstructure:"rules"`
	CacheSizeMiB int           `mapstructure:"cache_size_mib"`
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

const (
	defaultCacheSizeMiB = 32
	maxCacheSizeMiB     = 1024
)

// DefaultConfig is what an empty section means.
func DefaultConfig() Config {
	return Config{Surrogates: SurrogatesKeep, Content: ContentDetect, CacheSizeMiB: defaultCacheSizeMiB}
}

// Validate checks the configuration.
func (c Config) Validate() error {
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
