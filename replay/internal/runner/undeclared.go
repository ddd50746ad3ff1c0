package runner

import (
	"context"
	"fmt"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
)

// checkUnasked stops before a write that the model's API cannot hold, since it never passes there.
func (s *slot) checkUnasked(recording *benchmark.Sealed, at stakes) error {
	if !s.holdsAtModel() {
		return nil
	}
	unasked := unaskedWrites(recording, at.writes)
	p := s.Proof
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, write := range unasked {
		if !p.holdsAll && !p.declared.has(write.Tool, s.Manifest) {
			return unproven("case %s was not run: it records a call to %q that no answer of the model asks for, which \"seam\": \"model\" cannot hold\n"+
				"wrap that tool, or give it \"kind\": \"live\" in %s if it may run for real", recording.ID, write.Tool, benchmark.ManifestName)
		}
	}
	return nil
}

// undeclared names a case's writes that a worker has left out of its declaration, and
// has never called. The agent may have lost such a tool, or may wrap it later.
func (s *slot) undeclared(at stakes) (tools []string, isSuspect bool) {
	p := s.Proof
	p.mu.Lock()
	defer p.mu.Unlock()
	if s.holdsAtModel() || p.holdsAll || len(p.declared) == 0 {
		return nil, false
	}
	for _, write := range at.writes {
		if !p.declared.has(write.Tool, s.Manifest) && !p.called.has(write.Tool, s.Manifest) && !slices.Contains(tools, write.Tool) {
			tools = append(tools, write.Tool)
		}
	}
	return tools, !p.isPartial
}

// tryUndeclared lets the first case with an undeclared write end before a second begins,
// so that a forgotten tool which shows in the spans runs once. The caller must
// release it with the case run's error.
func (s *slot) tryUndeclared(recording *benchmark.Sealed, at stakes) (release func(error), _ error) {
	if tools, _ := s.undeclared(at); len(tools) == 0 {
		return func(error) {}, nil
	}
	p := s.Proof
	p.trying.Lock()
	tools, isSuspect := s.undeclared(at)
	tools = slices.DeleteFunc(tools, func(tool string) bool { return p.tried.has(tool, s.Manifest) })
	if len(tools) == 0 || p.trialFailed != nil {
		defer p.trying.Unlock()
		return func(error) {}, p.trialFailed
	}
	for _, tool := range tools {
		if p.tried.add(tool); isSuspect && s.Warn != nil {
			s.Warn(fmt.Sprintf("case %s records the write %q, which is not among the wrapped tools: if the agent has it unwrapped, it runs for real", recording.ID, tool))
		}
	}
	return func(err error) {
		p.trialFailed = err
		p.trying.Unlock()
	}, nil
}

// examineUndeclared stops at an undeclared write that the model asked for, and the world never saw.
func (s *slot) examineUndeclared(ctx context.Context, result *Result, at stakes) error {
	tools, _ := s.undeclared(at)
	if len(tools) == 0 {
		return nil
	}
	observed, err := s.observed(ctx, result)
	for _, tool := range tools {
		if slices.ContainsFunc(observed.UnseenTools, func(unseen string) bool { return observe.SameTool(unseen, tool) }) {
			return unproven("in case %s, the model asked for %q, which is not wrapped and may have run for real; wrap every tool before running again", result.CaseRun.CaseID, tool)
		}
	}
	return err
}
