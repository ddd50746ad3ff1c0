package benchstampprocessor

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/client"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	"go.opentelemetry.io/otel/sdk/metric/metricdata/metricdatatest"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/processor/benchstampprocessor/internal/metadatatest"
)

type attrs = map[string]any

func TestStamp(t *testing.T) {
	background := context.Background()
	withHeaders := client.NewContext(background, client.Info{Metadata: client.NewMetadata(map[string][]string{
		"Otis-Bench-Run-Id": {"header"}, "otis.bench.repeat": {"2"}, "Authorization": {"secret"},
	})})
	known := &benchspan.Stamp{CaseRun: benchspan.CaseRun{RunID: "r", CaseID: "c", Repeat: 1}, LockfileVersion: "v", Redaction: "record"}
	fromWorker := func(stamp *benchspan.Stamp) context.Context {
		return benchspan.WithSender(withHeaders, benchspan.Sender{
			Attribute: func(pcommon.TraceID, pcommon.Timestamp) *benchspan.Stamp { return stamp },
		})
	}
	forged := attrs{benchspan.RunID: "forged", benchspan.Redaction: "forged", benchspan.Kind: "call", benchspan.Tier: "captured"}

	for name, test := range map[string]struct {
		ctx                  context.Context
		resource, item, want attrs
	}{
		"nothing to go by": {ctx: background, item: attrs{"a": "b"}, want: attrs{"a": "b"}},
		"resource": {
			ctx:      background,
			resource: attrs{benchspan.RunID: "r", benchspan.CaseID: "c", benchspan.Repeat: "3", "host": "h"},
			item:     attrs{benchspan.CaseID: "c"},
			want:     attrs{benchspan.RunID: "r", benchspan.CaseID: "c", benchspan.Repeat: int64(3)},
		},
		"headers":                 {ctx: withHeaders, want: attrs{benchspan.RunID: "header", benchspan.Repeat: int64(2)}},
		"resource before headers": {ctx: withHeaders, resource: attrs{benchspan.RunID: "r"}, want: attrs{benchspan.RunID: "r"}},
		"another case's record is not inherited": {
			ctx:      background,
			resource: attrs{benchspan.CaseID: "other", benchspan.Redaction: "record"},
			item:     attrs{benchspan.RunID: "r", benchspan.CaseID: "c"},
			want:     attrs{benchspan.RunID: "r", benchspan.CaseID: "c"},
		},
		"the runner overrides the agent": {
			ctx: fromWorker(known), item: forged,
			want: attrs{
				benchspan.RunID: "r", benchspan.CaseID: "c", benchspan.Repeat: int64(1),
				benchspan.LockfileVersion: "v", benchspan.Redaction: "record",
			},
		},
		"unattributed in the runner": {ctx: fromWorker(nil), resource: forged, item: forged, want: attrs{}},
	} {
		t.Run(name, func(t *testing.T) {
			telemetry := componenttest.NewTelemetry()
			defer func() { assert.NoError(t, telemetry.Shutdown(background)) }()
			s, err := newStamper(metadatatest.NewSettings(telemetry), createDefaultConfig().(*Config))
			require.NoError(t, err)

			traces, logs := ptrace.NewTraces(), plog.NewLogs()
			spans, records := traces.ResourceSpans().AppendEmpty(), logs.ResourceLogs().AppendEmpty()
			span := spans.ScopeSpans().AppendEmpty().Spans().AppendEmpty()
			record := records.ScopeLogs().AppendEmpty().LogRecords().AppendEmpty()
			require.NoError(t, spans.Resource().Attributes().FromRaw(test.resource))
			require.NoError(t, records.Resource().Attributes().FromRaw(test.resource))
			require.NoError(t, span.Attributes().FromRaw(test.item))
			require.NoError(t, record.Attributes().FromRaw(test.item))

			_, err = s.processTraces(test.ctx, traces)
			require.NoError(t, err)
			_, err = s.processLogs(test.ctx, logs)
			require.NoError(t, err)
			assert.Equal(t, test.want, span.Attributes().AsRaw())
			assert.Equal(t, test.want, record.Attributes().AsRaw())

			unattributed := []metricdata.DataPoint[int64]{{Value: 0}}
			if test.want[benchspan.RunID] == nil {
				unattributed[0].Value = 2
			}
			metadatatest.AssertEqualProcessorBenchStampUnattributedItems(t, telemetry, unattributed, metricdatatest.IgnoreTimestamp())
		})
	}
}

func TestInvalidFallbacks(t *testing.T) {
	assert.EqualError(t, (&Config{Fallbacks: []string{"header"}}).Validate(), `fallbacks: "header" must be resource or headers`)
	assert.EqualError(t, (&Config{Fallbacks: []string{"headers", "headers"}}).Validate(), `fallbacks: "headers" is listed twice`)
}
