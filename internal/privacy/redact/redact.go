// Package redact replaces the personal values and secrets in a text, whatever
// JSON or URL escaping they are under, and leaves every other byte as it was.
//
// A walker decodes the text layer by layer, has package detect scan what it
// uncovers, and maps the matches back to the original bytes. Those findings
// depend on no record, so they can be cached. A Scope then decides, for one
// span, which of them its surrogates cover, and splices markers over the rest.
package redact

import (
	"sync"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// Kind names what a finding is.
type Kind = detect.Kind

// The kinds of markers that no detector reports.
const (
	KindSurrogate Kind = "surrogate" // a masked surrogate
	KindContent   Kind = "content"   // withheld by policy
	KindSize      Kind = "size"      // withheld for being over MaxValueBytes
	KindDepth     Kind = "depth"     // withheld for being over MaxNesting or MaxEncodings
)

// Limits of one value. A value that is past one of them is withheld.
const (
	MaxValueBytes = 64 << 20
	MaxNesting    = 1000 // objects and arrays inside one another
	MaxEncodings  = 32   // JSON or URL escaping inside more of it
)

// Options configure a Redactor. The zero value runs the built-in detectors with no cache.
type Options struct {
	// NoDetectors turns the built-in detectors off. Rules still apply.
	NoDetectors bool
	// MaskSurrogates replaces surrogates instead of keeping them.
	MaskSurrogates bool
	// HashKey, if set, adds a keyed hash of each value to its marker.
	HashKey []byte
	// Rules holds at most MaxRules rules.
	Rules []Rule
	// Standalone says which rules apply to a text that is in no span.
	Standalone ActiveRules
	// CacheBytes bounds the memory for findings in texts that repeat.
	CacheBytes int
}

// Redactor holds what scopes share. It is safe for concurrent use.
type Redactor struct {
	options Options
	rules   []compiledRule
	cache   *cache
	scopes  sync.Pool
}

// New returns a Redactor.
func New(options Options) *Redactor {
	if options.CacheBytes > 0 && !options.NoDetectors { // it serves a stream, whose first request should not wait
		detect.Load()
	}
	return &Redactor{options: options, rules: compileRules(options.Rules), cache: newCache(options.CacheBytes)}
}
