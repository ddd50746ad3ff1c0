package ci

import (
	"fmt"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/verdict/gate"
)

const probeRepeats = 2

func (j *job) plannedRepeats() int {
	if j.result.Job.Kind == gate.Smoke {
		return 1
	}
	return j.Repeats
}

// budget says what the job may spend on its part of the cases that are due. A cap is
// the whole job's, and its shards share it as they do the cases.
func (j *job) budget(due []benchmark.Case, needsProbe bool) error {
	result, own := &j.result, j.shard.Of(due)
	result.Scope = gate.Scope{Blocking: gate.CountBlocking(due), AllCases: len(due) == len(j.project.Version.Cases)}
	var probe, ownProbe int
	if needsProbe {
		probe = probeRepeats
	}
	if j.shard.Index <= 1 {
		ownProbe = probe
	}
	most := ownProbe + result.MostCaseRuns(own, j.plannedRepeats())
	if result.MayEscalate() {
		most += result.MostCaseRuns(j.project.Version.Cases, j.Repeats)
	}
	if j.MaxCaseRuns > 0 {
		if least := probe + len(due)*j.plannedRepeats(); j.MaxCaseRuns < least {
			return fmt.Errorf("--max-case-runs is %d, and this job needs %d even if every case passes", j.MaxCaseRuns, least)
		}
		most = min(most, ownProbe+int(float64(j.MaxCaseRuns-probe)*float64(len(own))/float64(len(due))))
	}
	result.Spending.Most = most
	j.log("this job plans %s, and spends at most %d if there is doubt", terminal.Count(ownProbe+len(own)*j.plannedRepeats(), "case run"), most)
	return nil
}

func (j *job) caseRunsLeft() int { return j.result.Spending.Most - j.result.Spending.Spent }
