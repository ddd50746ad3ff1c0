package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"sync"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
	"github.com/benchcol/benchcol/replay/internal/worker"
)

// mostAlone is how many cases run alone, at most, while none has settled the proof.
const mostAlone = 4

// UnprovenError stops a job whose runner cannot show that it holds the tools. What
// ran before it says nothing of the agent.
type UnprovenError struct {
	// EndedEarly says that cases showed nothing either way, where others still might.
	EndedEarly bool
	reason     string
}

func (e *UnprovenError) Error() string { return e.reason }

func unproven(format string, args ...any) error {
	return &UnprovenError{reason: fmt.Sprintf(format, args...)}
}

// Proof is what a job has seen of its hold on the agent. All its sessions share one.
type Proof struct {
	mu   sync.Mutex
	seen sign
	// isConnected says that a worker's spans showed a model which asked for no tool.
	// That explains a case without calls, and proves nothing of the next.
	isConnected bool
	// ranAlone counts cases, and riskedWrite says that one of them records a write.
	ranAlone    int
	riskedWrite bool
	// blanks are the cases that ended early and showed nothing, and blank says why of the last.
	blanks map[string]bool
	blank  error

	declared, called    toolSet
	holdsAll, isPartial bool

	// trying is held by the first case to run with an undeclared write, and guards the rest.
	trying      sync.Mutex
	tried       toolSet
	trialFailed error
}

// NewProof is for Settings.Proof.
func NewProof() *Proof {
	return &Proof{blanks: map[string]bool{}, declared: toolSet{}, called: toolSet{}, tried: toolSet{}}
}

func (p *Proof) declare(declaration worker.Declaration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.seen = max(p.seen, seamSign)
	p.holdsAll, p.isPartial = p.holdsAll || declaration.HoldsAll, p.isPartial || declaration.Partial
	for _, tool := range declaration.Tools {
		p.declared.add(tool)
	}
}

// nextAlone chooses the case run that must have the agent to itself, among those that
// have not run. It gives -1 once the rest may run together.
func (s *Session) nextAlone(ctx context.Context, work Work, hasRun map[int]*Result) (int, error) {
	p := s.Proof
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.seen >= s.wantedSign() && p.ranAlone == 0 {
		p.ranAlone++
		return 0, nil
	}
	if p.seen >= s.wantedSign() || (p.isConnected && p.ranAlone >= mostAlone) {
		return -1, nil
	}
	best, rank, err := s.bestProof(ctx, work, hasRun)
	if err != nil {
		return -1, err
	}
	if best < 0 {
		if s.providers != nil { // with no model request at all, the service may only have been called wrongly
			return -1, p.blank
		}
		return -1, nil
	}
	// A case that ended early may have made its writes first.
	if p.blank != nil && !p.isConnected && (p.ranAlone >= mostAlone || (rank == provesWithWrites && p.riskedWrite)) {
		return -1, p.blank
	}
	p.ranAlone++
	p.riskedWrite = p.riskedWrite || rank == provesWithWrites
	return best, nil
}

// bestProof prefers a case that has not ended early before, and then one of a higher rank.
func (s *Session) bestProof(ctx context.Context, work Work, hasRun map[int]*Result) (best, rank int, _ error) {
	best, isFresh, read := -1, false, map[string]bool{}
	for i := 0; i < work.Count && (!isFresh || rank < provesHarmlessly); i++ {
		if hasRun[i] != nil {
			continue
		}
		recording, _, err := work.Load(ctx, i)
		if err != nil {
			return -1, rank, err
		}
		if read[recording.ID] {
			break // only repeats follow
		}
		read[recording.ID] = true
		own, fresh := s.stakesOf(recording).rank(s.Proof.seen), !s.Proof.blanks[recording.ID]
		if own > provesNothing && ((fresh && !isFresh) || (fresh == isFresh && own > rank)) {
			best, rank, isFresh = i, own, fresh
		}
	}
	return best, rank, nil
}

// run is runCase, which stops the job at the first sign that a tool may run for real.
func (s *slot) run(ctx context.Context, recording *benchmark.Sealed, repeat int) (_ *Result, err error) {
	at := s.stakesOf(recording)
	if err := s.checkUnasked(recording, at); err != nil {
		return nil, err
	}
	release, err := s.tryUndeclared(recording, at)
	if err != nil {
		return nil, err
	}
	defer func() { release(err) }()
	result, err := s.runCase(ctx, recording, repeat)
	if err != nil {
		return nil, err
	}
	seen := s.Proof.note(result, at)
	switch {
	case result.tapeRequests == 0 && (at.shows == modelSign || s.holdsAtModel()):
		err = s.examineModel(ctx, result, at.shows > seen)
	case at.shows > seen && s.holdsAtModel():
		s.noteSideCalls(result)
	case at.shows > seen:
		err = s.examineSeam(ctx, result)
	}
	if err == nil {
		err = s.examineUndeclared(ctx, result, at)
	}
	return result, err
}

func (p *Proof) note(result *Result, at stakes) sign {
	p.mu.Lock()
	defer p.mu.Unlock()
	before := p.seen
	for _, call := range result.Calls {
		p.seen = max(p.seen, seamSign)
		p.called.add(call.Tool)
	}
	if result.tapeRequests > 0 {
		if p.seen = max(p.seen, modelSign); at.shows == toolsSign && (!result.onlySideCalls || len(result.Calls) > 0) {
			p.seen = toolsSign
		}
	}
	if p.seen > before && p.seen >= modelSign {
		p.blank = nil
	}
	return p.seen
}

func (s *slot) observed(ctx context.Context, result *Result) (observe.Observed, error) {
	if err := s.provider.ForceFlush(ctx); err != nil {
		return observe.Observed{}, err
	}
	facts, err := s.store.Facts(ctx, result.CaseRun)
	return observe.Read(facts), err
}

// examineSeam is for a case that should have called the world, in a job where none has.
func (s *slot) examineSeam(ctx context.Context, result *Result) error {
	observed, err := s.observed(ctx, result)
	if err != nil {
		return err
	}
	switch {
	case observed.ModelCalls > 0 && observed.ToolCalls == 0:
		s.Proof.mu.Lock()
		defer s.Proof.mu.Unlock()
		s.Proof.isConnected = true
		return nil
	case result.Error != nil && len(observed.UnseenTools) == 0:
		s.noteBlank(result, result.cause)
		return nil
	}
	return unproven("in case %s, no tool call reached benchcol and no wrapped tool was declared, so the tools may have run for real\n"+
		"wrap the tools, in a process that benchcol starts, or set \"seam\": \"model\" in %s\n"+
		"if they are wrapped, update the seam, which then declares them\n"+
		"the worker's output is in %s", result.CaseRun.CaseID, benchmark.ManifestName, s.log.Path)
}

// examineModel is for a case that sent the runner no model request. Once another has,
// that is a missing call, unless something shows that a model was called.
func (s *slot) examineModel(ctx context.Context, result *Result, isUnproven bool) error {
	observed, err := s.observed(ctx, result)
	if err != nil || (observed.ModelCalls == 0 && !isUnproven) {
		return err
	}
	_, isWorkers := errors.AsType[*worker.Failure](result.Error)
	if observed.ModelCalls == 0 && result.Error != nil && (isWorkers || !providerError.MatchString(result.Error.Error())) {
		s.noteBlank(result, result.cause)
		return nil
	}
	what := "no model call reached benchcol, so the agent may have called a real provider and run its real tools"
	if s.Tape != nil {
		what = "no model call reached the tape, so the agent may have called a real provider"
	}
	return unproven("in case %s, %s\n"+
		"its client must take its base URL from OPENAI_BASE_URL, ANTHROPIC_BASE_URL or GOOGLE_GEMINI_BASE_URL: if it or a .env file sets another, remove that\n"+
		"the worker's output is in %s", result.CaseRun.CaseID, what, s.log.Path)
}

// providerError is how clients word a provider that is out of reach, or that
// turns the dummy key down.
var providerError = regexp.MustCompile(`(?i)\b(40[0134]|429|5\d\d) [a-z{]|(status|code|http|error)\D{0,8}\b[45]\d\d\b|api.?key|unauthori[sz]ed|authentication|` +
	`connection (error|refused|reset)|connecterror|cannot connect|dial tcp|fetch failed|econn|enotfound|getaddrinfo|urlopen error|no such host`)

// noteSideCalls is for a case whose tools' model was not heard from. A guardrail may have stopped it short of that.
func (s *slot) noteSideCalls(result *Result) {
	s.noteBlank(result, cmp.Or(result.cause, "no model request that reached benchcol offered a tool or gave the answer, "+
		"so the agent may have called another provider and run its real tools"))
}

func (s *slot) noteBlank(result *Result, cause string) {
	p, id := s.Proof, result.CaseRun.CaseID
	p.mu.Lock()
	defer p.mu.Unlock()
	p.blanks[id] = true
	p.blank = &UnprovenError{EndedEarly: true, reason: fmt.Sprintf("no case got far enough to show that its tools are held: in case %s, %s", id, s.withLog(cause))}
}
