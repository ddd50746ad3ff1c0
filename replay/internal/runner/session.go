// Package runner drives cases through workers, the world and the pipeline.
package runner

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/privacy/policy"
	"github.com/benchcol/benchcol/internal/privacy/redact"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/grade"
	"github.com/benchcol/benchcol/internal/world/remote"
	"github.com/benchcol/benchcol/replay/internal/host"
	"github.com/benchcol/benchcol/replay/internal/pipeline"
	"github.com/benchcol/benchcol/replay/internal/tape"
)

const (
	defaultCaseTimeout = 10 * time.Minute
	// Unless it is set, a start may take as long as a case, within these.
	minStartTimeout = 10 * time.Second
	maxStartTimeout = 2 * time.Minute
)

// Settings are what all the case runs of a session share.
type Settings struct {
	Root     string
	Out      string // default <Root>/.otis-bench
	Store    string // its location
	Manifest *benchmark.Manifest
	// Fixtures and Remote answer what a recording cannot. Either may be nil.
	Fixtures func(caseID string) []benchmark.Fixture
	Remote   *remote.Corpus
	// Notes have the accepted changes, whose writes the world answers too.
	Notes map[string]benchmark.CaseNotes
	// Functions run after each turn of the Cases that they select.
	Functions []host.Check
	Cases     map[string]benchmark.Case
	// Judging is for Judge.
	Judging grade.Judging

	RunID           string
	LockfileVersion string

	CollectorConfig string
	CaseTimeout     time.Duration
	StartTimeout    time.Duration
	// Linger is how long after its last turn a worker is watched for late writes.
	Linger time.Duration

	// Watch, if set, sees each answered call. Workers call it concurrently.
	Watch func(Exchange)
	// Warn, if set, hears of a risk before the case that runs it, one at a time.
	Warn func(text string)
	// Proof is the job's.
	Proof *Proof
	// Tape is set for suites and forks.
	Tape *Tape
}

// Spans reads back what the pipeline has stored.
type Spans interface {
	Facts(ctx context.Context, caseRun benchspan.CaseRun) ([]benchspan.Facts, error)
	Telemetry(ctx context.Context, caseRun benchspan.CaseRun) (store.Telemetry, error)
}

// Session is one run's pipeline and tracer.
type Session struct {
	Settings
	// Policy is the pipeline's, for the text that does not go through it.
	Policy *policy.Policy

	store    Spans
	pipeline *pipeline.Pipeline
	provider *sdktrace.TracerProvider
	tracer   trace.Tracer
	// providers is set where the tools are held at the API of a live model.
	providers *tape.Live
	// hosts has the command line for each of the manifest's modules.
	hosts map[string][]string
	// stamps maps a case run's pcommon.TraceID to its *benchspan.Stamp. They are
	// kept to the end, since spans may come late.
	stamps sync.Map

	lossMu sync.Mutex
	loss   error
}

// NewRunID makes an id that sorts by time.
func NewRunID() string {
	var random [4]byte
	_, _ = rand.Read(random[:]) // never fails
	return fmt.Sprintf("run_%s_%s", time.Now().UTC().Format("20060102T150405"), hex.EncodeToString(random[:]))
}

// Open starts a session that writes to settings.Store, of which spans is an
// open handle. The caller must Close it.
func Open(ctx context.Context, settings Settings, spans Spans) (*Session, error) {
	settings.Out = cmp.Or(settings.Out, filepath.Join(settings.Root, store.DefaultDir))
	settings.CaseTimeout = cmp.Or(settings.CaseTimeout, defaultCaseTimeout)
	settings.StartTimeout = cmp.Or(settings.StartTimeout, min(max(settings.CaseTimeout, minStartTimeout), maxStartTimeout))
	hosts, err := host.Commands(settings.Root, settings.Manifest)
	if err != nil {
		return nil, err
	}
	if err := store.MakeDir(settings.Out); err != nil {
		return nil, err
	}

	s := &Session{Settings: settings, store: spans, hosts: hosts}
	if s.holdsAtModel() && settings.Tape == nil {
		if s.providers, err = tape.NamedProviders(); err != nil {
			return nil, err
		}
	}
	if err := s.startPipeline(ctx); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Session) startPipeline(ctx context.Context) error {
	config, err := policy.ReadFile(ctx, s.Root, s.CollectorConfig)
	if err != nil {
		return err
	}
	if s.Policy, err = config.Policy(); err != nil {
		return err
	}
	s.pipeline, err = pipeline.Start(ctx, pipeline.Settings{Store: s.Store, Config: config, OnLoss: s.noteLoss})
	if err != nil {
		return err
	}
	s.provider = newTracerProvider(s.pipeline, benchspan.Sender{
		IsRunner:  true,
		Attribute: func(id pcommon.TraceID, _ pcommon.Timestamp) *benchspan.Stamp { return s.stampOf(id) },
	})
	s.tracer = s.provider.Tracer(scopeName)
	return nil
}

func (s *Session) newStamp(recording *benchmark.Sealed, repeat int) *benchspan.Stamp {
	return &benchspan.Stamp{
		CaseRun:         benchspan.CaseRun{RunID: s.RunID, CaseID: recording.ID, Repeat: repeat},
		LockfileVersion: s.LockfileVersion,
		Redaction:       redact.NewRecord(recording.Redaction.Surrogates).Encode(),
	}
}

func (s *Session) stampOf(id pcommon.TraceID) *benchspan.Stamp {
	value, _ := s.stamps.Load(id)
	stamp, _ := value.(*benchspan.Stamp)
	return stamp
}

func (s *Session) noteLoss(err error) {
	s.lossMu.Lock()
	defer s.lossMu.Unlock()
	s.loss = cmp.Or(s.loss, err)
}

// lost returns the first loss of telemetry, after which a run proves nothing.
func (s *Session) lost() error {
	s.lossMu.Lock()
	defer s.lossMu.Unlock()
	return s.loss
}

// Close stores the spans that are still queued, even if ctx has ended.
func (s *Session) Close(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	return errors.Join(s.provider.Shutdown(ctx), s.pipeline.Shutdown(ctx), s.lost())
}
