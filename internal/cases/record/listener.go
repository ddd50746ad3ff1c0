package record

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"sync"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/cases/input"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// Listener takes in an agent's model calls as they are answered. They wait in the
// spool like any other input. It is safe for concurrent use.
type Listener struct {
	mu     sync.Mutex
	intake *intake
	calls  int
	// responses finds a response by the hash of an id that later requests may use for a part of it.
	responses map[uint64]extent
	failure   error
	isClosed  bool
}

// Call names a model call that a Listener took in.
type Call struct {
	id     pcommon.TraceID
	number int
}

func (c Call) place() input.Place { return input.Place{File: "call", Line: c.number} }

// listen lets source feed the intake until it returns.
func (in *intake) listen(source func(*Listener) error) error {
	l := &Listener{intake: in, responses: map[uint64]extent{}}
	err := source(l)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.isClosed = true
	return errors.Join(err, l.failure)
}

// Exchange takes in the JSON bodies of one call.
func (l *Listener) Exchange(request, response string, start, end time.Time) Call {
	sum := sha256.Sum256([]byte(start.Format(time.RFC3339Nano) + request + response))
	l.mu.Lock()
	defer l.mu.Unlock()
	l.calls++
	call := Call{pcommon.TraceID(sum[:]), l.calls}
	if l.isClosed {
		return call
	}
	traces, span := piece(call.id, onlySpanOf(call.id))
	span.SetStartTimestamp(pcommon.NewTimestampFromTime(start))
	span.SetEndTimestamp(pcommon.NewTimestampFromTime(end))
	genai.DescribeExchange(span, genai.WithItems(request, l.responseWith), response)
	l.failure = cmp.Or(l.failure, l.intake.Traces(call.place(), traces), l.keepItems(response))
	return call
}

// Delivered says that a call's answer reached the user, and what they had said, if that is known.
// reply is what they got, if that is not the answer as it stands.
func (l *Listener) Delivered(call Call, said, reply string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.isClosed {
		traces, span := piece(call.id, onlySpanOf(call.id))
		genai.DescribeDelivery(span, said)
		genai.DescribeReply(span, reply)
		l.failure = cmp.Or(l.failure, l.intake.Traces(call.place(), traces))
	}
}

func (l *Listener) keepItems(response string) error {
	ids := genai.OutputItems(response)
	if len(ids) == 0 {
		return nil
	}
	at, err := l.intake.spool.put([]byte(response))
	for _, id := range ids {
		l.responses[hashOf(id)] = at
	}
	return err
}

func (l *Listener) responseWith(item string) string {
	at, isKnown := l.responses[hashOf(item)]
	if !isKnown {
		return ""
	}
	response, err := l.intake.spool.get(at)
	l.failure = cmp.Or(l.failure, err)
	return string(response)
}

// onlySpanOf is the id of the one span in a model call's own trace.
func onlySpanOf(call pcommon.TraceID) pcommon.SpanID { return pcommon.SpanID(call[:]) }

// piece starts a span, or an addition to the one with that id.
func piece(trace pcommon.TraceID, id pcommon.SpanID) (ptrace.Traces, ptrace.Span) {
	traces := ptrace.NewTraces()
	span := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans().AppendEmpty()
	span.SetTraceID(trace)
	span.SetSpanID(id)
	return traces, span
}
