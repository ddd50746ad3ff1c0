package policy

import (
	"errors"
	"fmt"
	"slices"

	"go.opentelemetry.io/collector/config/configopaque"

	"github.com/benchcol/benchcol/internal/privacy/redact"
)

// Config is the bench_redact section of a collector config. The processor's own
// Config, which is public, has the same keys and says what each means.
type Config struct {
	Surrogates       SurrogateMode       `mapstructure:"surrogates"`
	Content          ContentMode         `mapstructure:"content"`
	MetadataKeys     []string            `mapstructure:"metadata_keys"`
	Rules            []Rule              `mapstructure:"rules"`
	DefaultAllowKeys *bool               `mapstructure:"default_allow_keys"`
	Replacement      Replacement         `mapstructure:"replacement"`
	HashKey          configopaque.String `mapstructure:"hash_key"`
	Audit            bool                `mapstructure:"audit"`
	CacheSizeMiB     int                 `mapstructure:"cache_size_mib"`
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

// Replacement is a value of the `replacement` setting. Unset is ReplacementMarker.
type Replacement string

// The replacements.
const (
	ReplacementMarker Replacement = "marker" // [REDACTED:email]
	ReplacementHash   Replacement = "hash"   // the same with a keyed hash, so that values stay distinct
)

const (
	minHashKeyBytes     = 32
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
	errs = append(errs, c.validateReplacement())
	count := len(c.Rules)
	for _, rule := range c.Rules {
		count += min(1, len(rule.AllowKeys))
	}
	if count > redact.MaxRules {
		errs = append(errs, fmt.Errorf("`rules` can hold at most %d rules, found %d; one with `allow_keys` counts twice", redact.MaxRules, count))
	}
	for i, rule := range c.Rules {
		if err := rule.validate(c); err != nil {
			errs = append(errs, fmt.Errorf("rules::%d: %w", i, err))
		}
	}
	return errors.Join(errs...)
}

func (c Config) validateReplacement() error {
	switch hashes := c.Replacement == ReplacementHash; {
	case !hashes && c.Replacement != ReplacementMarker && c.Replacement != "":
		return fmt.Errorf("`replacement` must be marker or hash, found %q", c.Replacement)
	case !hashes && c.HashKey != "":
		return errors.New("`hash_key` needs `replacement: hash`")
	case hashes && len(c.HashKey) < minHashKeyBytes:
		return fmt.Errorf("`replacement: hash` needs a `hash_key` of at least %d bytes, found %d; `openssl rand -hex 32` makes one",
			minHashKeyBytes, len(c.HashKey))
	}
	return nil
}
