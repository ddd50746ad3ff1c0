package store

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

const (
	signalTraces = "traces"
	signalLogs   = "logs"
)

var errUnencodable = errors.New("telemetry cannot be encoded")

// maxKeyBytes keeps a run id and a case id within what PostgreSQL can index.
const maxKeyBytes = 512

// owner is what a chunk's spans have in common: a case run or, without a stamp,
// a trace, which a case run may claim later. So a chunk is deleted whole.
type owner struct {
	caseRun benchspan.CaseRun
	trace   pcommon.TraceID
}

func ownerOf(attrs pcommon.Map, trace pcommon.TraceID) owner {
	if caseRun := benchspan.CaseRunOf(attrs); caseRun.RunID != "" {
		return owner{caseRun: storable(caseRun)}
	}
	return owner{trace: trace}
}

// storable gives a case run ids that every engine takes. One that is too long,
// or is not text, is replaced by its hash, so that it cannot fail its request.
func storable(caseRun benchspan.CaseRun) benchspan.CaseRun {
	return benchspan.CaseRun{RunID: storableID(caseRun.RunID), CaseID: storableID(caseRun.CaseID), Repeat: caseRun.Repeat}
}

func storableID(id string) string {
	if len(id) <= maxKeyBytes && utf8.ValidString(id) && !strings.ContainsRune(id, 0) {
		return id
	}
	return fmt.Sprintf("sha256:%x", shortHash([]byte(id)))
}

// chunk is the part of one request that has one owner.
type chunk struct {
	owner
	signal   string
	id       []byte
	storedAt int64
	object   string // where the body is kept, unless in the database
	body     []byte
	rows     []factRow
}

type factRow struct {
	benchspan.Facts
	contentKey []byte
	attrs      string
}

func (c *chunk) addRow(facts benchspan.Facts, contentKey []byte) {
	// factValue leaves only types that always encode.
	attrs, _ := json.Marshal(facts.Attrs, jsonvalue.Lenient)
	c.rows = append(c.rows, factRow{Facts: facts, contentKey: contentKey, attrs: string(attrs)})
}

func (c *chunk) seal(encoded []byte, err error) error {
	if err != nil {
		return fmt.Errorf("%w: %w", errUnencodable, err)
	}
	c.body = compress(encoded)
	c.id, c.storedAt = shortHash(c.body), time.Now().UnixNano()
	return nil
}

// traceChunks splits a request by owner, keeping resources and scopes.
func traceChunks(traces ptrace.Traces) ([]*chunk, error) {
	type part struct {
		chunk
		traces ptrace.Traces
	}
	parts := map[owner]*part{}
	var order []*part
	for _, resource := range traces.ResourceSpans().All() {
		for _, scope := range resource.ScopeSpans().All() {
			targets := map[*part]ptrace.SpanSlice{}
			for _, span := range scope.Spans().All() {
				key := ownerOf(span.Attributes(), span.TraceID())
				p := parts[key]
				if p == nil {
					p = &part{chunk: chunk{owner: key, signal: signalTraces}, traces: ptrace.NewTraces()}
					parts[key], order = p, append(order, p)
				}
				if _, ok := targets[p]; !ok {
					targets[p] = appendSpanScope(p.traces, resource, scope)
				}
				span.CopyTo(targets[p].AppendEmpty())
				p.addRow(benchspan.SpanFacts(span), spanKey(span))
			}
		}
	}
	chunks := make([]*chunk, len(order))
	for i, p := range order {
		chunks[i] = &p.chunk
		if err := p.seal((&ptrace.ProtoMarshaler{}).MarshalTraces(p.traces)); err != nil {
			return nil, err
		}
	}
	return chunks, nil
}

func appendSpanScope(to ptrace.Traces, resource ptrace.ResourceSpans, scope ptrace.ScopeSpans) ptrace.SpanSlice {
	resourceCopy := to.ResourceSpans().AppendEmpty()
	resource.Resource().CopyTo(resourceCopy.Resource())
	resourceCopy.SetSchemaUrl(resource.SchemaUrl())
	scopeCopy := resourceCopy.ScopeSpans().AppendEmpty()
	scope.Scope().CopyTo(scopeCopy.Scope())
	scopeCopy.SetSchemaUrl(scope.SchemaUrl())
	return scopeCopy.Spans()
}

// logChunks is traceChunks for log records. pdata's two trees share no types.
func logChunks(logs plog.Logs) ([]*chunk, error) {
	type part struct {
		chunk
		logs plog.Logs
	}
	parts := map[owner]*part{}
	var order []*part
	for _, resource := range logs.ResourceLogs().All() {
		for _, scope := range resource.ScopeLogs().All() {
			targets := map[*part]plog.LogRecordSlice{}
			for _, record := range scope.LogRecords().All() {
				key := ownerOf(record.Attributes(), record.TraceID())
				p := parts[key]
				if p == nil {
					p = &part{chunk: chunk{owner: key, signal: signalLogs}, logs: plog.NewLogs()}
					parts[key], order = p, append(order, p)
				}
				if _, ok := targets[p]; !ok {
					targets[p] = appendLogScope(p.logs, resource, scope)
				}
				record.CopyTo(targets[p].AppendEmpty())
				p.addRow(benchspan.LogFacts(record), logKey(record))
			}
		}
	}
	chunks := make([]*chunk, len(order))
	for i, p := range order {
		chunks[i] = &p.chunk
		if err := p.seal((&plog.ProtoMarshaler{}).MarshalLogs(p.logs)); err != nil {
			return nil, err
		}
	}
	return chunks, nil
}

func appendLogScope(to plog.Logs, resource plog.ResourceLogs, scope plog.ScopeLogs) plog.LogRecordSlice {
	resourceCopy := to.ResourceLogs().AppendEmpty()
	resource.Resource().CopyTo(resourceCopy.Resource())
	resourceCopy.SetSchemaUrl(resource.SchemaUrl())
	scopeCopy := resourceCopy.ScopeLogs().AppendEmpty()
	scope.Scope().CopyTo(scopeCopy.Scope())
	scopeCopy.SetSchemaUrl(scope.SchemaUrl())
	return scopeCopy.LogRecords()
}

// spanKey is empty for a span that has its ids. Spans without them are told
// apart by content, or all but the first would pass for resends.
func spanKey(span ptrace.Span) []byte {
	if !span.TraceID().IsEmpty() && !span.SpanID().IsEmpty() {
		return []byte{}
	}
	return contentKey(span.Attributes(), span.Name(), span.StartTimestamp(), span.EndTimestamp())
}

func logKey(record plog.LogRecord) []byte {
	return contentKey(record.Attributes(), record.EventName(), record.Timestamp(), record.ObservedTimestamp(),
		record.SeverityNumber(), record.Body().AsString())
}

func contentKey(attrs pcommon.Map, fields ...any) []byte {
	// fmt prints maps in key order, so the order of attributes does not count.
	return shortHash(fmt.Appendf(nil, "%#v %#v", fields, attrs.AsRaw()))
}

func shortHash(data []byte) []byte {
	sum := sha256.Sum256(data)
	return sum[:16]
}
