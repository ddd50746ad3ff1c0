// Package remote is the world's last resort before a miss: a read that another
// recording made, or else a result that a model invents in the tool's shape.
package remote

import (
	"context"
	"fmt"
	"maps"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/world"
)

// Model answers one question.
type Model func(ctx context.Context, system, user string) (string, error)

// Corpus holds the reads of many recordings, and none of their other text. Once
// they are added, it is safe for concurrent use.
type Corpus struct {
	manifest *benchmark.Manifest
	model    Model // nil if none is configured
	added    map[string]bool
	reads    map[question]world.RemoteAnswer
	shapes   map[string]*resultShape // by tool
	// generated maps a question to its *generation, so that the repeats of a
	// case see the same answer.
	generated sync.Map
}

type question struct {
	scope, tool, args string
}

// NewCorpus starts an empty corpus. model may be nil.
func NewCorpus(manifest *benchmark.Manifest, model Model) *Corpus {
	return &Corpus{
		manifest: manifest, model: model,
		added: map[string]bool{}, reads: map[question]world.RemoteAnswer{}, shapes: map[string]*resultShape{},
	}
}

// Add takes a recording's reads. Where recordings disagree, the later one wins.
func (c *Corpus) Add(recording *benchmark.Sealed) error {
	if c.added[recording.ID] {
		return nil
	}
	c.added[recording.ID] = true
	answers, err := world.New(c.manifest, recording)
	if err != nil {
		return err
	}
	scope := scopeOf(recording)
	for _, read := range answers.SharedReads() {
		if c.shapes[read.Tool] == nil {
			c.shapes[read.Tool] = &resultShape{}
		}
		c.shapes[read.Tool].learn(read.Result)
		// What an author made up for one case is not true of another.
		if !recording.Authored {
			c.reads[question{scope, read.Tool, read.CanonicalArgs}] = world.RemoteAnswer{Result: read.Result, Surrogates: recording.Redaction.Surrogates, From: recording.ID}
		}
	}
	return nil
}

// scopeOf keeps one tenant's or environment's data from answering for another's:
// the same arguments need not mean the same thing there.
func scopeOf(recording *benchmark.Sealed) string {
	mapped := maps.Clone(recording.Context)
	delete(mapped, "recordedAt")
	encoded, _ := json.Marshal(mapped, json.Deterministic(true), jsonvalue.Lenient) // it was decoded from JSON
	return fmt.Sprintf("%q %s", recording.Labels.Environment, encoded)
}

// Answer looks for a read on behalf of a case. With no answer and no error, there
// is nothing to go by.
func (c *Corpus) Answer(ctx context.Context, asker *benchmark.Sealed, tool, canonicalArgs string) (world.RemoteAnswer, error) {
	asked := question{scopeOf(asker), tool, canonicalArgs}
	if answer, ok := c.reads[asked]; ok || c.model == nil || c.shapes[tool] == nil {
		return answer, nil
	}
	result, err := c.generate(ctx, asked)
	return world.RemoteAnswer{Result: result}, err
}
