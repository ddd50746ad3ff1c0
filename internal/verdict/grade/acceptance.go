package grade

import (
	"errors"
	"fmt"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

// acceptance gives the entry under which a case run would pass, and under which
// doing anything else would not. The caller adds the reason.
func (g *Grader) acceptance(run CaseRun) (*benchmark.Acceptance, error) {
	e, flaw := run.evidence()
	switch {
	case e == nil:
		return nil, fmt.Errorf("it cannot be graded: %s", flaw)
	case e.providerFailed():
		return nil, errors.New("its model provider failed; run it again")
	case checkNoError(e).verdict == Failed:
		return nil, errors.New("its turn ended with an error, and that is never an intended change")
	}
	accepted := &benchmark.Acceptance{}
	for _, check := range derivedChecks {
		if found := check.run(e); found.verdict != "" {
			accepted.Changes = append(accepted.Changes, found.detail)
			accepted.Expect = e.asExpected()
		}
	}
	for _, check := range g.checks {
		if !check.Selects(run.Case) {
			continue
		}
		if found := check.run(e); found.verdict == Failed {
			accepted.Changes = append(accepted.Changes, check.Name+": "+found.detail)
			accepted.Waive = append(accepted.Waive, check.Name)
		}
	}
	return accepted, nil
}

// asExpected turns what the case run did into checks. What the recording left
// free stays free.
func (e *evidence) asExpected() *benchmark.Checks {
	checks := &benchmark.Checks{Version: benchmark.ChecksVersion, Reads: e.readsAsExpected()}
	for _, call := range e.calls {
		if digest := call.Str(benchspan.RefusalDigest); digest != "" {
			checks.Refused = append(checks.Refused, benchmark.Expectation{Name: call.Str(benchspan.Tool), Digest: digest})
		}
	}
	// A refusal may end the turn.
	mayAbort := len(checks.Refused) > 0
	checks.Answer = e.root.Bool(benchspan.Answered) && !mayAbort

	free := map[string]int{}
	for _, write := range e.checks.Writes {
		if write.Optional && mayAbort && write.Digest != "" {
			checks.Writes = append(checks.Writes, write)
			free[write.Digest]++
		}
	}
	for _, call := range e.calls {
		if digest := call.Str(benchspan.WriteDigest); free[digest] > 0 {
			free[digest]--
		} else if digest != "" {
			checks.Writes = append(checks.Writes, benchmark.Expectation{Name: call.Str(benchspan.Tool), Digest: digest})
		}
	}

	// Only the recording says which fields are the same in every correct run.
	actual := e.finalFields()
	for _, field := range e.checks.EndState {
		if digest, has := actual[fieldOf(field.Digest)]; has {
			checks.EndState = append(checks.EndState, benchmark.Expectation{Name: field.Name, Digest: digest})
		}
	}
	return checks
}

// readsAsExpected requires the new reads, and frees those that were not made.
func (e *evidence) readsAsExpected() []benchmark.Expectation {
	unexpected := map[string]bool{}
	for _, call := range e.calls {
		for _, digest := range call.Strs(benchspan.ReadDigests) {
			unexpected[digest] = true
		}
	}
	reads := slices.DeleteFunc(slices.Clone(e.checks.Reads), func(read benchmark.Expectation) bool { return read.Digest == "" })
	for i, read := range reads {
		reads[i].Optional = read.Optional || !unexpected[read.Digest]
		delete(unexpected, read.Digest)
	}
	for _, digest := range sortedKeys(unexpected) {
		reads = append(reads, benchmark.Expectation{Name: "entity", Digest: digest})
	}
	return reads
}
