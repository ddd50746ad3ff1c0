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
	config Config
	// ruleBits has the redactor's rules for each of the config's.
	ruleBits   []redact.RuleSet
	standalone redact.ActiveRules
	redactor   *redact.Redactor
	// ownRules has no detectors, and is nil if there is no rule.
	ownRules *redact.Redactor
}

// New compiles a valid Config.
func New(config Config) (*Policy, error) {
	p := &Policy{config: config}
	var rules []redact.Rule
	for i, rule := range config.Rules {
		compiled, err := rule.compile()
		if err != nil {
			return nil, fmt.Errorf("rules::%d: %w", i, err)
		}
		bits := redact.RuleSet(1) << len(rules)
		if rules = append(rules, compiled); len(rule.AllowKeys) > 0 {
			rules, bits = append(rules, redact.Rule{Kind: redact.KindSpared, Keys: rule.AllowKeys}), bits|bits<<1
		}
		p.ruleBits = append(p.ruleBits, bits)
		p.standalone.Finding |= bits
		if !rule.isConditional() {
			p.standalone.Allowing |= bits
		}
	}
	p.redactor = redact.New(redact.Options{
		NoDetectors:    config.Content == ContentPass,
		MaskSurrogates: config.Surrogates == SurrogatesMask,
		HashKey:        []byte(config.HashKey),
		Rules:          rules,
		Standalone:     p.standalone,
		CacheBytes:     config.CacheSizeMiB << 20,
	})
	if len(rules) > 0 {
		p.ownRules = redact.New(redact.Options{NoDetectors: true, Rules: rules, Standalone: p.standalone})
	}
	return p, nil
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

// Withholds reports whether no content may be kept, whatever is found in it.
func (p *Policy) Withholds() bool { return p.config.Content == ContentWithhold }

// Standalone returns the rules for what is no span or log record. There a
// condition is unknown, so its rule finds but does not allow.
func (p *Policy) Standalone() redact.ActiveRules { return p.standalone }

// Text returns what may be kept of an agent's text that is in no span. Such text
// carries no record, so its case's surrogates count only where they are to be masked.
func (p *Policy) Text(text string, surrogates ...string) string {
	if p.Withholds() && text != "" {
		return redact.KindContent.Marker()
	}
	if p.config.Surrogates != SurrogatesMask {
		surrogates = nil
	}
	return p.redactor.Text(text, surrogates...)
}

// Together returns what may be kept of texts that belong to one case, as it would be
// on one of its spans: a name that one text gives away goes from all, and surrogates stay.
func (p *Policy) Together(texts, surrogates []string) []string {
	kept := make([]string, len(texts))
	scope := p.redactor.Scope()
	defer scope.Close()
	scope.Begin(redact.NewLiterals(surrogates), p.standalone)
	for _, text := range texts {
		scope.Read(text, redact.Key{})
	}
	for i, text := range texts {
		if p.Withholds() {
			kept[i] = p.Text(text)
		} else {
			kept[i] = scope.Replace(text, redact.Key{})
		}
	}
	return kept
}

// Recheck is Text for what was protected before, perhaps under another policy. It
// applies `content` and the rules. The detectors have had their turn, and would
// only take what was kept on purpose.
func (p *Policy) Recheck(text string, surrogates ...string) string {
	switch {
	case p.Withholds():
		return p.Text(text)
	case p.ownRules == nil:
		return text
	}
	return p.ownRules.Text(text, surrogates...)
}
