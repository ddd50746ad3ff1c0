// Package grade judges case runs from their stored spans alone, and runs from
// the summaries of their case runs.
package grade

import (
	"fmt"
	"path/filepath"
	"slices"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

// Version changes whenever the same spans could get another verdict, so that no
// older result is served from a cache.
const Version = 2

// Verdict is the outcome of an expectation or a case run.
type Verdict string

// Unknown is neither a pass nor a failure: the evidence is not there.
const (
	Passed  Verdict = "passed"
	Failed  Verdict = "failed"
	Unknown Verdict = "unknown"
)

// derived gives the expectations that every case has. They go from causes to
// symptoms, so the first to fail says the most.
var derived = []func(*evidence) []Outcome{
	expectNoError, expectNoMishap, expectRoute, expectPauses, expectRefusals, expectWrites, expectNoTrespass, expectEndState, expectAnswer, expectPath,
}

// Grader applies the derived expectations and those of a checks file.
type Grader struct {
	file   *benchmark.ChecksFile
	digest string
	checks []userCheck
	// costLimits are of a whole run, and not of a case run.
	costLimits []benchmark.UserCheck
}

// Load reads the checks file in root, if there is one.
func Load(root string) (*Grader, error) {
	file, err := benchmark.LoadChecksFile(root)
	if err != nil {
		return nil, err
	}
	grader, err := newGrader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(root, benchmark.ChecksFileName), err)
	}
	return grader, nil
}

// Parse reads a checks file's text. No text stands for no file.
func Parse(data []byte) (*Grader, error) {
	if len(data) == 0 {
		return newGrader(benchmark.NewChecksFile())
	}
	file, err := benchmark.ParseChecksFile(data)
	if err != nil {
		return nil, err
	}
	return newGrader(file)
}

func newGrader(file *benchmark.ChecksFile) (*Grader, error) {
	encoded, err := file.Encode()
	if err != nil {
		return nil, err
	}
	g := &Grader{file: file, digest: benchmark.Hash(encoded)}
	for i, written := range file.Checks {
		if written.CostLimit != nil {
			g.costLimits = append(g.costLimits, written)
			continue
		}
		compiled, err := compile(written)
		if err != nil {
			return nil, fmt.Errorf("checks.%d (%s): %w", i, written.Name, err)
		}
		g.checks = append(g.checks, compiled)
	}
	for _, judge := range file.Judges {
		g.checks = append(g.checks, asCheck(judge))
	}
	return g, nil
}

// Digest identifies what the checks file says, whatever its layout and encoding.
func (g *Grader) Digest() string { return g.digest }

// File is the checks file. Its Encode gives text for Parse.
func (g *Grader) File() *benchmark.ChecksFile { return g.file }

// CaseRun is what is stored of one repeat of one case, in any order.
type CaseRun struct {
	Case   benchmark.Case
	Repeat int
	Facts  []benchspan.Facts
	// Traces may be nil unless NeedsSpans says otherwise.
	Traces *ptrace.Traces
}

// NeedsSpans reports whether grading must read more than a case run's facts.
func (g *Grader) NeedsSpans(run CaseRun) bool {
	return slices.ContainsFunc(g.checksOf(run.Case), userCheck.readsSpans) ||
		slices.ContainsFunc(run.Facts, hasErrorText)
}

// Grade gives a case run's verdict.
func (g *Grader) Grade(run CaseRun) Result {
	result, _ := g.grade(run)
	return result
}

// Expectations gives each of a case run's, with its result.
func (g *Grader) Expectations(run CaseRun) []Outcome {
	_, outcomes := g.grade(run)
	return outcomes
}

func (g *Grader) grade(run CaseRun) (Result, []Outcome) {
	e, flaw := run.evidence()
	if e == nil {
		return ungraded("evidence", flaw)
	}
	return g.gradeEvidence(e, run.Case)
}

func (g *Grader) gradeEvidence(e *evidence, c benchmark.Case) (Result, []Outcome) {
	e.accept(g.file.Cases[c.ID].Accepted)
	outcomes := g.derive(e)
	for _, own := range g.checksOf(c) {
		found := own.run(e)
		if outcomes = append(outcomes, own.outcome(found)); found.tool != "" {
			e.concerns(Subject{ID: own.id(), Tool: found.tool})
		}
	}
	result := resultOf(outcomes)
	if why := e.whyNotServed(result.Verdict); why != "" {
		return ungraded("provider", why)
	}
	result.AfterMiss = e.firstMiss()
	return result, outcomes
}

func (g *Grader) derive(e *evidence) (outcomes []Outcome) {
	e.strictReads = g.file.StrictReads
	for _, expect := range derived {
		outcomes = append(outcomes, expect(e)...)
	}
	for i, outcome := range outcomes {
		outcomes[i].Advisory = outcome.Advisory || slices.Contains(g.file.Drift, outcome.ID)
	}
	return e.excuseUnanswered(outcomes)
}

func ungraded(id, why string) (Result, []Outcome) {
	outcomes := []Outcome{unknown("%s", why).as(Effect, id, id)}
	return resultOf(outcomes), outcomes
}

func (r CaseRun) evidence() (*evidence, string) {
	e, flaw := gather(r.Facts)
	if e != nil && r.Traces != nil {
		e.traces = *r.Traces
	}
	return e, flaw
}

// checksOf lists the users' checks that select a case and are not waived for it.
func (g *Grader) checksOf(c benchmark.Case) []userCheck {
	accepted := g.file.Cases[c.ID].Accepted
	var checks []userCheck
	for _, check := range g.checks {
		if check.Selects(c) && (accepted == nil || !slices.Contains(accepted.Waive, check.Name)) {
			checks = append(checks, check)
		}
	}
	return checks
}
