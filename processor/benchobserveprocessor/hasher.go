package benchobserveprocessor

import (
	"hash/maphash"
	"regexp"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/privacy/redact"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
	"github.com/benchcol/benchcol/internal/telemetry/recipe"
)

// source is all that a hash depends on, still undecoded.
type source struct {
	surface string
	prompt  genai.Prompt
	tools   genai.Toolset
	record  string
}

type hashed struct {
	hash       string
	visibility genai.Visibility
}

// hasher remembers hashes, since every model call repeats its prompt and tools.
// Its keys are 128-bit fingerprints under random seeds, so it keeps no text.
type hasher struct {
	patterns []*regexp.Regexp
	seeds    [2]maphash.Seed
	cache    *lru.Cache[[2]uint64, hashed]
}

func newHasher(cfg *Config) (*hasher, error) {
	patterns, err := cfg.compilePatterns()
	if err != nil {
		return nil, err
	}
	cache, err := lru.New[[2]uint64, hashed](cfg.CacheSize)
	return &hasher{patterns: patterns, seeds: [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}, cache: cache}, err
}

func (h *hasher) hash(from source, tools *recipe.ToolHasher) (result hashed, cached bool) {
	key := [2]uint64{maphash.Comparable(h.seeds[0], from), maphash.Comparable(h.seeds[1], from)}
	if result, cached = h.cache.Get(key); !cached {
		result = h.compute(from, tools)
		h.cache.Add(key, result)
	}
	return result, cached
}

func (h *hasher) compute(from source, tools *recipe.ToolHasher) hashed {
	if from.surface == benchspan.SurfacePrompt {
		text, visibility := from.prompt.Text()
		if visibility != genai.Shown {
			return hashed{visibility: visibility}
		}
		masks := recipe.Masks{Patterns: h.patterns}
		if from.record != "" {
			record, _ := redact.ParseRecord(from.record) // bench_redact counts the malformed ones
			masks.Surrogates = record.Surrogates
		}
		return hashed{recipe.Prompt(text, masks), visibility}
	}
	definitions, visibility := from.tools.Definitions()
	switch {
	case visibility != genai.Shown:
		return hashed{visibility: visibility}
	case from.surface == benchspan.SurfaceMCP:
		return hashed{tools.MCPSurface(definitions), visibility}
	}
	return hashed{tools.Tools(definitions), visibility}
}
