package ci

import (
	"context"
	"errors"
	"fmt"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
	"github.com/benchcol/benchcol/replay/internal/project"
)

const (
	// outageRuns in a row without the model end a run. Until one is seen, only every
	// spotCheck-th case run is graded.
	outageRuns = 16
	spotCheck  = 8
)

var (
	errOneCause = errors.New("every case run has failed for one cause")
	errOutage   = fmt.Errorf("the model provider failed in %d case runs in a row", outageRuns)
)

// lookout grades blocking cases while they run, to stop a run whose rest would tell
// nothing new. It gives no verdict: that comes from the stored spans, as always.
type lookout struct {
	job *job
	// soFar has a place for every case run, and is unknown where none was graded.
	soFar *grade.Summary
	cases map[string]*grade.CaseSummary
	// mayBeOneCause holds until a case run has ruled that out.
	mayBeOneCause bool
	// unstarted counts the case runs that a stop would still save.
	unstarted, seen, outages int
}

func (j *job) newLookout(run gate.Run) *lookout {
	soFar := j.grader.Summarize(run.Plan.Cases).Finish(run.Plan.Repeats)
	return &lookout{
		job: j, soFar: soFar, cases: soFar.ByID(), mayBeOneCause: run.Purpose != store.ConfirmationRun,
		unstarted: len(run.Plan.Cases)*run.Plan.Repeats - project.Workers(j.Concurrency),
	}
}

func (l *lookout) check(ctx context.Context, done benchspan.CaseRun, flush func(context.Context) error) error {
	c := l.cases[done.CaseID]
	if l.unstarted--; l.unstarted <= 0 || c.Role != benchmark.Blocking {
		return nil
	}
	if l.seen++; !l.mayBeOneCause && l.outages == 0 && l.seen%spotCheck != 0 {
		return nil
	}
	if err := flush(ctx); err != nil {
		return err
	}
	caseRun, err := grade.LoadCaseRun(ctx, l.job.project.Store, done, c.Case)
	if err != nil {
		return err
	}
	result := l.job.grader.Grade(caseRun)
	if l.outages++; result.Verdict != grade.Unknown || result.Check != "provider" {
		l.outages = 0
	}
	if l.outages == outageRuns {
		return errOutage
	}
	if l.mayBeOneCause {
		c.Runs[done.Repeat].Result = result
		isRed, open := l.job.result.OneCause(l.soFar)
		if isRed {
			return errOneCause
		}
		l.mayBeOneCause = open && result.Verdict == grade.Failed
	}
	return nil
}
