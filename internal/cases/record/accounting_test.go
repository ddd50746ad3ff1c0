package record

import (
	"compress/gzip"
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/cases/input"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

var trials = flag.Int("trials", 12, "damaged copies of each capture")

// memoryLibrary spares each trial a database.
type memoryLibrary struct {
	Store
	recordings []*benchmark.Sealed
}

func (m *memoryLibrary) ErasedValues(context.Context) ([]string, error) { return nil, nil }

func (m *memoryLibrary) Recordings(context.Context, benchmark.Labels) ([]store.RecordingInfo, error) {
	return nil, nil
}

func (m *memoryLibrary) AddRecordings(_ context.Context, recordings []*benchmark.Sealed) (int, error) {
	m.recordings = append(m.recordings, recordings...)
	return len(recordings), nil
}

// evidence is a capture with each span in a batch of its own, and its logs.
type evidence struct {
	spans []ptrace.Traces
	logs  string
}

func spanOf(batch ptrace.Traces) (ptrace.ScopeSpans, ptrace.Span) {
	scope := batch.ResourceSpans().At(0).ScopeSpans().At(0)
	return scope, scope.Spans().At(0)
}

func cloneOf(batch ptrace.Traces) ptrace.Traces {
	clone := ptrace.NewTraces()
	batch.CopyTo(clone)
	return clone
}

func evidenceOf(t *testing.T, path string) (e evidence) {
	for line := range strings.Lines(string(must(io.ReadAll(must(gzip.NewReader(strings.NewReader(contentOf(t, path)))))))) {
		traces := must((&ptrace.JSONUnmarshaler{}).UnmarshalTraces([]byte(line)))
		if traces.SpanCount() == 0 {
			e.logs += line
		}
		for _, resource := range traces.ResourceSpans().All() {
			for _, scope := range resource.ScopeSpans().All() {
				for _, span := range scope.Spans().All() {
					batch := ptrace.NewTraces()
					into := batch.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty()
					into.Scope().SetName(scope.Scope().Name())
					span.CopyTo(into.Spans().AppendEmpty())
					e.spans = append(e.spans, batch)
				}
			}
		}
	}
	return e
}

func (e evidence) record(t *testing.T) (Result, []*benchmark.Sealed) {
	var text strings.Builder
	for _, batch := range e.spans {
		text.WriteString(tracesJSON(t, batch))
	}
	var library memoryLibrary
	result, err := Record(t.Context(), &library, []string{input.Stdin}, Options{Synthetic: true, Stdin: strings.NewReader(text.String() + e.logs)})
	require.NoError(t, err)
	return result, library.recordings
}

// damage changes one span of a model or a tool, and says how.
func (e *evidence) damage(random *rand.Rand) string {
	var at int
	var role genai.Role
	for role != genai.RoleModel && role != genai.RoleTool {
		at = random.IntN(len(e.spans))
		scope, span := spanOf(e.spans[at])
		role = genai.ReadSpan(scope.Scope().Name(), span).Role
	}
	batch := cloneOf(e.spans[at])
	scope, span := spanOf(batch)
	what := fmt.Sprintf("%s span %s", role, span.SpanID())
	switch random.IntN(6) {
	case 0, 1:
		e.spans = slices.Delete(e.spans, at, at+1)
		return "dropped " + what
	case 2:
		e.spans = append(e.spans, batch)
		return "resent " + what
	case 3:
		span.SetSpanID(pcommon.SpanID{1, byte(random.Uint32()), byte(random.Uint32())})
		scope.Scope().SetName(scope.Scope().Name() + ".second")
		e.spans = append(e.spans, batch)
		return "doubled " + what
	case 4:
		e.spans[at] = batch
		span.Attributes().RemoveIf(func(key string, _ pcommon.Value) bool {
			return genai.HoldingOf(key) != genai.HoldsMetadata && !strings.Contains(key, "type") || strings.Contains(key, "output_messages") || strings.Contains(key, "completion")
		})
		span.Events().RemoveIf(func(ptrace.SpanEvent) bool { return true })
		return "emptied " + what
	}
	if role == genai.RoleTool { // as by another machine's clock
		e.spans[at] = batch
		skew := pcommon.Timestamp(random.Int64N(40e6) - 20e6)
		span.SetStartTimestamp(span.StartTimestamp() + skew)
		span.SetEndTimestamp(span.EndTimestamp() + skew)
	}
	return "skewed " + what
}

// callsOf tells a turn's calls, each with a word of its outcome that every copy of it has.
func callsOf(recording *benchmark.Sealed) (calls []string) {
	for _, step := range stepsOf(recording, benchmark.StepTool) {
		outcome := "failed"
		for _, word := range []string{"Middlemarch", "2031-03-15", "released"} {
			if strings.Contains(string(step.Result), word) {
				outcome = word
			}
		}
		calls = append(calls, step.Tool+canonical(step.Args)+outcome)
	}
	slices.Sort(calls)
	return calls
}

func TestDamagedEvidenceIsRecordedRightlyOrMarked(t *testing.T) {
	for _, path := range must(filepath.Glob("testdata/*/*.otlp.jsonl.gz")) {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".otlp.jsonl.gz"), func(t *testing.T) {
			t.Parallel()
			whole, random := evidenceOf(t, path), rand.New(rand.NewPCG(15, uint64(len(path))))
			result, turns := whole.record(t)
			// A call that the model made in code shows in its span and nowhere else.
			if len(turns) == 0 || len(result.Incomplete) > 0 || strings.Contains(path, "smolagents_code") {
				return
			}
			for range *trials {
				e := evidence{slices.Clone(whole.spans), whole.logs}
				var done []string
				for range 1 + random.IntN(2) {
					done = append(done, e.damage(random))
				}
				random.Shuffle(len(e.spans), func(i, j int) { e.spans[i], e.spans[j] = e.spans[j], e.spans[i] })
				result, recordings := e.record(t)
				assert.NotEmpty(t, len(recordings)+len(result.Skipped), done)
				for _, recording := range recordings {
					if len(recording.Gaps()) > 0 || recording.Unfinished {
						continue
					}
					texts := textsOf(recording)
					at := slices.IndexFunc(turns, func(turn *benchmark.Sealed) bool {
						return slices.Contains(textsOf(turn)[len(textsOf(turn))-1:], texts[len(texts)-1])
					})
					if assert.NotEqual(t, -1, at, "%v gave %s", done, story(recording)) {
						assert.Equal(t, callsOf(turns[at]), callsOf(recording), "%v gave %s", done, story(recording))
					}
				}
			}
		})
	}
}
