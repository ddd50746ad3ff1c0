//go:build unix

// Package run_test drives the real binary from conversations to a verdict.
package run_test

import (
	"github.com/benchcol/benchcol/dev/internal/projecttest"
)

type report struct {
	Status                            string
	CaseRuns, Passed, Failed, Unknown int
	Tiers                             map[string]int
	Failures                          []struct{ CaseID, Check, Detail, Rerun string }
}

// benchcol runs a command with --json that prints a report.
func benchcol(p *projecttest.Project, status int, args ...string) (r report) {
	p.Benchcol(status, append(args, "--json")...).JSON(&r)
	return r
}

func (r report) failedCases() (ids []string) {
	for _, failure := range r.Failures {
		ids = append(ids, failure.CaseID)
	}
	return ids
}
