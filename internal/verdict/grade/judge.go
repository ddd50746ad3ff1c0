package grade

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/benchcol/benchcol/internal/base/llm"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

const (
	judgeConcurrency = 4
	// maxJudgeFailures in a row end a judge's work, so that an outage costs seconds.
	maxJudgeFailures = 3
)

// Judging is what the model judges need. The endpoint comes from the environment.
type Judging struct {
	Judges     []benchmark.Judge
	Manifest   *benchmark.Manifest
	Recordings benchmark.FindRecording
}

// Judged is a judge's opinion of a case run, whose case span is Root.
type Judged struct {
	benchspan.Opinion
	Recording *benchmark.Sealed
	Repeat    int
	Root      benchspan.Facts
}

// Ready finds a blocking judge that has no endpoint, before any of cases is paid for.
func (j Judging) Ready(cases []benchmark.Case) error {
	_, err := llm.FromEnv()
	for _, judge := range j.Judges {
		if err != nil && judge.Blocking && slices.ContainsFunc(cases, judge.Selects) {
			return fmt.Errorf("%s: judge %q is blocking, and %w", benchmark.ChecksFileName, judge.Name, err)
		}
	}
	return nil
}

// Ask puts each judge's question about the case runs that it selects, and hands
// the opinions to keep, concurrently. An endpoint's failure is an opinion with no result.
func (j Judging) Ask(ctx context.Context, db Store, runID string, keep func(Judged)) error {
	run, err := db.Run(ctx, runID)
	if err != nil {
		return err
	}
	roots := map[benchspan.CaseRun]benchspan.Facts{}
	err = db.EachCaseRun(ctx, runID, func(id benchspan.CaseRun, facts []benchspan.Facts) error {
		if e, _ := gather(facts); e != nil && !e.modelNeverAnswered() {
			roots[id] = benchspan.Facts{TraceID: e.root.TraceID, SpanID: e.root.SpanID}
		}
		return nil
	})
	if err != nil {
		return err
	}
	planned := map[string]benchmark.Case{}
	for _, c := range run.Plan.Cases {
		planned[c.ID] = c
	}
	client, unset := llm.FromEnv()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(judgeConcurrency)
	for _, judge := range j.Judges {
		p := &panel{judge: judge, client: client, stopped: unset}
		for id, root := range roots {
			if c, isPlanned := planned[id.CaseID]; !isPlanned || !judge.Selects(c) || ctx.Err() != nil {
				continue
			}
			group.Go(func() error {
				recording, err := j.Recordings(ctx, id.CaseID)
				if err != nil {
					return err
				}
				// The stored spans are the redacted ones.
				telemetry, err := db.Telemetry(ctx, id)
				if err != nil {
					return err
				}
				opinion := p.opinion(ctx, recording, ReadTranscript(telemetry.Traces), j.Manifest)
				if ctx.Err() == nil {
					keep(Judged{opinion, recording, id.Repeat, root})
				}
				return context.Cause(ctx)
			})
		}
	}
	return group.Wait()
}

// panel is one judge at work on one run.
type panel struct {
	judge  benchmark.Judge
	client *llm.Client

	mu       sync.Mutex
	failures int
	stopped  error
}

func (p *panel) opinion(ctx context.Context, recording *benchmark.Sealed, run Transcript, manifest *benchmark.Manifest) benchspan.Opinion {
	opinion := benchspan.Opinion{Name: p.judge.Name, Digest: p.judge.Digest()}
	record, err := recordOf(recording, run, manifest)
	var reply string
	if err == nil {
		reply, err = p.ask(ctx, record)
	}
	if err != nil {
		opinion.Cause = err.Error()
	} else if opinion.Pass, opinion.Reason = readReply(reply); opinion.Pass == nil {
		opinion.Cause = "the model's reply held no verdict"
	}
	return opinion
}

func (p *panel) ask(ctx context.Context, record string) (string, error) {
	p.mu.Lock()
	stopped := p.stopped
	p.mu.Unlock()
	if stopped != nil {
		return "", stopped
	}
	reply, err := p.client.AskFor(ctx, p.judge.Model, instructionsFor(p.judge), record, replySchema)
	p.mu.Lock()
	defer p.mu.Unlock()
	if err == nil {
		p.failures = 0
	} else if p.failures++; p.failures >= maxJudgeFailures {
		p.stopped = err
	}
	return reply, err
}
