// Package policy is the one place that says what is personal in a project. It
// reads the bench_redact section of a collector config, for spans and for all
// the text that is in no span: recordings, workers' logs and artifacts.
package policy

import (
	"context"
	"fmt"
	"sync"

	"github.com/benchcol/benchcol/internal/privacy/redact"
)

// Policy is a compiled Config. It is safe for concurrent use.
type Policy struct {
	config     Config
	standalone redact.ActiveRules
	redactor   *redact.Redactor
}

// New compiles a valid Config.
func New(config Config) (*Policy, error) {
	options := redact.Options{
		NoDetectors:    config.Content == ContentPass,
		MaskSurrogates: config.Surrogates == SurrogatesMask,
		CacheBytes:     config.CacheSizeMiB << 20,
	}
	for i, rule := range config.Rules {
		compiled, err := rule.compile()
		if err != nil {
			return nil, fmt.Errorf("rules::%d: %w", i, err)
		}
		options.Rules = append(options.Rules, compiled)
		// With no span to ask, a condition is unknown: its rule finds but does not allow.
		options.Standalone.Finding |= 1 << i
		if !rule.isConditional() {
			options.Standalone.Allowing |= 1 << i
		}
	}
	return &Policy{config, options.Standalone, redact.New(options)}, nil
}

// Default returns the policy of a project that sets none.
func Default() *Policy { return defaultPolicy() }

var defaultPolicy = sync.OnceValue(func() *Policy {
	p, _ := New(DefaultConfig()) // it has no rule to fail
	return p
})

// Load returns the policy of the project in root. See ReadFile for named.
func Load(ctx context.Context, root, named string) (*Policy, error) {
	file, err := ReadFile(ctx, root, named)
	if err != nil {
		return nil, err
	}
	return file.Policy()
}

// Redactor finds and replaces by this policy's detectors, rules and allow-lists.
func (p *Policy) Redactor() *redact.Redactor { return p.redactor }

// Standalone returns the rules for what is no span or log record.
func (p *Policy) Standalone() redact.ActiveRules { return p.standalone }

// Withholds reports whether no content may be kept, whatever is found in it.
func (p *Policy) Withholds() bool { return p.config.Content == ContentWithhold }

// Text returns what may be kept of an agent's text that is in no span.
func (p *Policy) Text(text string) string {
	if p.Withholds() && text != "" {
		return redact.KindContent.Marker()
	}
	return p.redactor.Text(text)
}
