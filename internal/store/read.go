package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/format/benchspan"
)

// memberRows selects the rows of the case runs that match a condition: those
// with the stamp, and the unstamped rest of any trace that a single case run
// has stamped. The join is made on read, so order of arrival does not count.
func memberRows(condition string) string {
	const columns = `f.trace_id, f.span_id, f.content_key, f.parent_id, f.is_log, f.failed,
		f.started_at, f.ended_at, f.attrs, f.chunk_id`
	return `
		SELECT f.case_id, f.repeat, ` + columns + ` FROM facts f WHERE run_id <> '' AND ` + condition + `
		UNION ALL
		SELECT t.case_id, t.repeat, ` + columns + `
		FROM (SELECT DISTINCT trace_id, run_id, case_id, repeat FROM facts WHERE run_id <> '' AND ` + condition + `) t
		CROSS JOIN facts f
		WHERE f.trace_id = t.trace_id AND f.run_id = '' AND f.trace_id <> $1 AND NOT EXISTS (
			SELECT 1 FROM facts other WHERE other.trace_id = t.trace_id AND other.run_id <> ''
				AND (other.run_id, other.case_id, other.repeat) <> (t.run_id, t.case_id, t.repeat))`
}

const (
	inCaseRuns = `run_id = $2 AND (case_id, repeat) >= ($3, $4) AND (case_id, repeat) <= ($5, $6)`
	inRun      = `run_id = $2`
	inCaseRun  = `run_id = $2 AND case_id = $3 AND repeat = $4`
)

// noTrace is the id of records outside any trace, which join nothing.
var noTrace = make([]byte, len(pcommon.TraceID{}))

// caseRunsPerPage is how many case runs' facts EachCaseRun reads at a time.
const caseRunsPerPage = 64

// EachCaseRun calls visit with the facts of every case run of a run, in order,
// holding a few case runs' at a time. Facts come in order of their start. visit
// may use the store.
func (s *Store) EachCaseRun(ctx context.Context, runID string, visit func(benchspan.CaseRun, []benchspan.Facts) error) error {
	caseRuns, err := s.CaseRuns(ctx, runID)
	if err != nil {
		return err
	}
	for page := range slices.Chunk(caseRuns, caseRunsPerPage) {
		first, last := page[0], page[len(page)-1]
		facts, err := s.readFacts(ctx, runID, inCaseRuns, first.CaseID, first.Repeat, last.CaseID, last.Repeat)
		if err != nil {
			return err
		}
		for _, caseRun := range page {
			if len(facts[caseRun]) == 0 {
				continue // deleted since it was listed
			}
			if err := visit(caseRun, facts[caseRun]); err != nil {
				return err
			}
		}
	}
	return nil
}

// Facts returns the facts of one case run, in order of their start.
func (s *Store) Facts(ctx context.Context, caseRun benchspan.CaseRun) ([]benchspan.Facts, error) {
	caseRun = storable(caseRun)
	facts, err := s.readFacts(ctx, caseRun.RunID, inCaseRun, caseRun.CaseID, caseRun.Repeat)
	return facts[caseRun], err
}

func (s *Store) readFacts(ctx context.Context, runID, condition string, args ...any) (map[benchspan.CaseRun][]benchspan.Facts, error) {
	found := map[benchspan.CaseRun][]benchspan.Facts{}
	err := s.eachRow(ctx, func(row *sql.Rows) error {
		caseRun := benchspan.CaseRun{RunID: runID}
		facts, err := scanFacts(row, &caseRun)
		found[caseRun] = append(found[caseRun], facts)
		return err
	}, `SELECT case_id, repeat, trace_id, span_id, parent_id, is_log, failed, started_at, ended_at, attrs
		FROM (`+memberRows(condition)+`) members ORDER BY started_at, span_id, content_key, trace_id`,
		append([]any{noTrace, storableID(runID)}, args...)...)
	if err != nil {
		return nil, fmt.Errorf("read the spans of run %s: %w", runID, err)
	}
	return found, nil
}

func scanFacts(row *sql.Rows, caseRun *benchspan.CaseRun) (benchspan.Facts, error) {
	var facts benchspan.Facts
	var traceID, spanID, parentID, attrs []byte
	var start, end int64
	err := row.Scan(&caseRun.CaseID, &caseRun.Repeat, &traceID, &spanID, &parentID, &facts.IsLog, &facts.Failed, &start, &end, &attrs)
	if err != nil {
		return facts, err
	}
	copy(facts.TraceID[:], traceID)
	copy(facts.SpanID[:], spanID)
	copy(facts.ParentID[:], parentID)
	facts.Start, facts.End = pcommon.Timestamp(start), pcommon.Timestamp(end)
	return facts, json.Unmarshal(attrs, &facts.Attrs)
}

// Telemetry is a case run's spans and log records as they were stored.
type Telemetry struct {
	Traces ptrace.Traces
	Logs   plog.Logs
}

// Telemetry returns each span and log record of a case run once.
func (s *Store) Telemetry(ctx context.Context, caseRun benchspan.CaseRun) (Telemetry, error) {
	caseRun = storable(caseRun)
	found := Telemetry{Traces: ptrace.NewTraces(), Logs: plog.NewLogs()}
	// A chunk may also hold resent or unrelated spans, so the rows say which
	// of its spans to take.
	wanted := map[string]rowSet{}
	var chunkIDs [][]byte
	err := s.eachRow(ctx, func(row *sql.Rows) error {
		var chunkID, traceID, spanID, key []byte
		if err := row.Scan(&chunkID, &traceID, &spanID, &key); err != nil {
			return err
		}
		if wanted[string(chunkID)] == nil {
			wanted[string(chunkID)], chunkIDs = rowSet{}, append(chunkIDs, chunkID)
		}
		wanted[string(chunkID)][string(traceID)+string(spanID)+string(key)] = true
		return nil
	}, `SELECT chunk_id, trace_id, span_id, content_key FROM (`+memberRows(inCaseRun)+`) members ORDER BY started_at, span_id, content_key`,
		noTrace, caseRun.RunID, caseRun.CaseID, caseRun.Repeat)
	for i := 0; err == nil && i < len(chunkIDs); i++ {
		err = s.readChunk(ctx, chunkIDs[i], wanted[string(chunkIDs[i])], found)
	}
	if err != nil {
		return Telemetry{}, fmt.Errorf("read the spans of case %s in run %s: %w", caseRun.CaseID, caseRun.RunID, err)
	}
	return found, nil
}

// rowSet holds the keys of the rows that are still to be found.
type rowSet map[string]bool

func (r rowSet) take(traceID pcommon.TraceID, spanID pcommon.SpanID, contentKey []byte) bool {
	key := string(traceID[:]) + string(spanID[:]) + string(contentKey)
	defer delete(r, key)
	return r[key]
}

func (s *Store) readChunk(ctx context.Context, id []byte, rows rowSet, into Telemetry) error {
	c := &chunk{id: id}
	err := s.db.QueryRowContext(ctx, `SELECT signal, object, body FROM chunks WHERE id = $1`, id).Scan(&c.signal, &c.object, &c.body)
	if err == nil {
		err = s.download(ctx, c)
	}
	if err != nil {
		return err
	}
	body, err := decompress(c.body)
	if err != nil {
		return err
	}
	if c.signal == signalLogs {
		return rows.takeLogs(body, into.Logs)
	}
	return rows.takeSpans(body, into.Traces)
}

func (r rowSet) takeSpans(encoded []byte, into ptrace.Traces) error {
	traces, err := (&ptrace.ProtoUnmarshaler{}).UnmarshalTraces(encoded)
	if err != nil {
		return err
	}
	// A chunk has one scope under each resource.
	traces.ResourceSpans().RemoveIf(func(resource ptrace.ResourceSpans) bool {
		spans := resource.ScopeSpans().At(0).Spans()
		spans.RemoveIf(func(span ptrace.Span) bool { return !r.take(span.TraceID(), span.SpanID(), spanKey(span)) })
		return spans.Len() == 0
	})
	traces.ResourceSpans().MoveAndAppendTo(into.ResourceSpans())
	return nil
}

func (r rowSet) takeLogs(encoded []byte, into plog.Logs) error {
	logs, err := (&plog.ProtoUnmarshaler{}).UnmarshalLogs(encoded)
	if err != nil {
		return err
	}
	logs.ResourceLogs().RemoveIf(func(resource plog.ResourceLogs) bool {
		records := resource.ScopeLogs().At(0).LogRecords()
		records.RemoveIf(func(record plog.LogRecord) bool { return !r.take(record.TraceID(), record.SpanID(), logKey(record)) })
		return records.Len() == 0
	})
	logs.ResourceLogs().MoveAndAppendTo(into.ResourceLogs())
	return nil
}
