package services

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/suite"
)

// Google's client runs its own tool loop against the tape, whole and streamed.
func TestGeminiOffline(t *testing.T) {
	s := newShop(t, onGemini)
	s.capture()
	s.model.Drain()
	s.add("python/taped_gemini.py", "../../../../replay/seam/python/benchcol_seam.py")
	s.Benchcol(0, "suite", "create", "all", "--entry", "taped_gemini:run_turn")
	assert.Equal(t, "2 clean", s.runSuite(0).Summary)
	s.Setenv("STREAM", "1")
	assert.Equal(t, "2 clean", s.runSuite(0).Summary)

	s.Edit("prompt.txt", soundRule, brokenRule)
	changed := s.runSuite(1)
	require.Equal(t, "2 diverged", changed.Summary)
	assert.Equal(t, "system", changed.Cases[0].FirstDivergence.Path)
}

// The tape's answers ask for tools as the live model's do, and must be held too.
func TestSuiteAndForkOfAService(t *testing.T) {
	s := newShop(t, onAISDK)
	s.capture()
	s.model.Drain()
	s.Benchcol(0, "init")
	s.Benchcol(0, "suite", "create", "all")
	gate := s.runSuite(0)
	require.Equal(t, "2 clean", gate.Summary)

	assert.Contains(t, s.Benchcol(0, "fork", gate.Cases[1].Recording, "--at", "0").Stdout, answers[1])
	assert.Empty(t, s.DrainRealCalls(), "a real tool ran")
}

// runSuite runs the suite "all", which may reach neither the provider nor a real tool.
func (s *shop) runSuite(status int) (gate suite.Gate) {
	s.t.Helper()
	s.Benchcol(status, "suite", "run", "all", "--json", "--concurrency", "1").JSON(&gate)
	assert.Empty(s.t, s.model.Drain(), "the provider was asked")
	assert.Empty(s.t, s.DrainRealCalls(), "a real tool ran")
	return gate
}
