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
const Version = 1

// Verdict is the outcome of a check or a case run.
type Verdict string

// Unknown is neither a pass nor a failure: the evidence is not there.
const (
	Passed  Verdict = "passed"
	Failed  Verdict = "failed"
	Unknown Verdict = "unknown"
)

// Result is a case run's verdict. It holds no case text.
type Result struct {
	Verdict Verdict `json:"verdict"`
	// Check is the first that failed, or else the first that is unknown.
	Check  string `json:"check,omitzero"`
	Detail string `json:"detail,omitzero"`
	// AfterMiss names the first call that the recording could not answer, since
	// that may be the cause of a failure and not the agent's change.
	AfterMiss string `json:"afterMiss,omitzero"`
}

// finding is one check's outcome. The zero value passes.
type finding struct {
	verdict Verdict
	detail  string
}

func fail(format string, args ...any) finding {
	return finding{Failed, fmt.Sprintf(format, args...)}
}

func unknown(format string, args ...any) finding {
	return finding{Unknown, fmt.Sprintf(format, args...)}
}

type check struct {
	name string
	run  func(*evidence) finding
}

// derivedChecks run from causes to symptoms, so the first to fail says the most.
var derivedChecks = []check{
	{"no_error", checkNoError},
	{"refusals", checkRefusals},
	{"writes", checkWrites},
	{"reads", checkReads},
	{"end_state", checkEndState},
	{"answer", checkAnswer},
}

// Grader applies the derived checks and those of a checks file.
type Grader struct {
	file   *benchmark.ChecksFile
	digest string
	checks []userCheck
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
		compiled, err := compile(written)
		if err != nil {
			return nil, fmt.Errorf("checks.%d (%s): %w", i, written.Name, err)
		}
		g.checks = append(g.checks, compiled)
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
		slices.ContainsFunc(run.Facts, func(fact benchspan.Facts) bool { return fact.Str(benchspan.Failure) == benchspan.FailureAgent })
}

// Grade gives a case run's verdict.
func (g *Grader) Grade(run CaseRun) Result {
	e, flaw := run.evidence()
	if e == nil {
		return Result{Verdict: Unknown, Check: "evidence", Detail: flaw}
	}
	outage := Result{Verdict: Unknown, Check: "provider", Detail: "the model provider failed, so the turn says nothing of the agent"}
	if e.modelNeverAnswered() {
		return outage
	}
	if accepted := g.file.Cases[run.Case.ID].Accepted; accepted != nil && accepted.Expect != nil {
		e.checks, e.accepted = *accepted.Expect, true
	}
	checks := slices.Clone(derivedChecks)
	for _, own := range g.checksOf(run.Case) {
		checks = append(checks, check{own.Name, own.run})
	}

	result := Result{Verdict: Passed}
	for _, check := range checks {
		switch found := check.run(e); {
		case found.verdict == Failed && e.providerFailed():
			return outage
		case found.verdict == Failed:
			return Result{Verdict: Failed, Check: check.name, Detail: found.detail, AfterMiss: e.firstMiss()}
		case found.verdict == Unknown && result.Verdict == Passed:
			result = Result{Verdict: Unknown, Check: check.name, Detail: found.detail}
		}
	}
	return result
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
