package benchstoreexporter

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/config/configopaque"
	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/confmap/confmaptest"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	"go.opentelemetry.io/otel/sdk/metric/metricdata/metricdatatest"

	"github.com/benchcol/benchcol/exporter/benchstoreexporter/internal/metadatatest"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/store"
)

func TestInvalidConfigs(t *testing.T) {
	all, err := confmaptest.LoadConf(filepath.Join("testdata", "invalid_configs.yaml"))
	require.NoError(t, err)
	for name, want := range map[string]string{
		"empty_store":                "store: the store's path is empty",
		"url_store":                  "not a mysql:// URL",
		"misspelt_key":               "invalid keys: stor",
		"disk_queue_that_also_waits": "wait_for_result",
	} {
		section, err := all.Sub(name)
		require.NoError(t, err)
		config := createDefaultConfig()
		if err = section.Unmarshal(config); err == nil {
			err = confmap.Validate(config)
		}
		assert.ErrorContains(t, err, want, name)
	}
}

func TestDefaultsFollowTheQueue(t *testing.T) {
	type limits struct {
		sizer string
		size  int64
		retry time.Duration
	}
	for _, test := range []struct {
		queue map[string]any
		want  limits
	}{
		{map[string]any{}, limits{"bytes", 128 << 20, 5 * time.Second}},
		{map[string]any{"queue_size": 50}, limits{"requests", 50, 5 * time.Second}},
		{map[string]any{"sizer": "requests"}, limits{"requests", 1000, 5 * time.Second}},
		{map[string]any{"sizer": "bytes", "queue_size": 50}, limits{"bytes", 50, 5 * time.Second}},
		{map[string]any{"wait_for_result": false, "storage": "file_storage"}, limits{"bytes", 128 << 20, 0}},
	} {
		config := createDefaultConfig().(*Config)
		require.NoError(t, confmap.NewFromStringMap(map[string]any{"sending_queue": test.queue}).Unmarshal(config))
		require.NoError(t, confmap.Validate(config))
		queue := config.Queue.Get()
		assert.Equal(t, test.want, limits{queue.Sizer.String(), queue.QueueSize, config.Retry.MaxElapsedTime}, test.queue)
	}
}

func TestAcknowledgedTelemetryIsCommitted(t *testing.T) {
	ctx, telemetry := t.Context(), componenttest.NewTelemetry()
	t.Cleanup(func() { assert.NoError(t, telemetry.Shutdown(context.Background())) })
	config := createDefaultConfig().(*Config)
	config.Store = configopaque.String(filepath.Join(t.TempDir(), "bench.db"))

	spanExporter, err := NewFactory().CreateTraces(ctx, metadatatest.NewSettings(telemetry), config)
	require.NoError(t, err)
	require.NoError(t, spanExporter.Start(ctx, componenttest.NewNopHost()))
	logExporter, err := NewFactory().CreateLogs(ctx, metadatatest.NewSettings(telemetry), config)
	require.NoError(t, err)
	require.NoError(t, logExporter.Start(ctx, componenttest.NewNopHost()))

	traces := ptrace.NewTraces()
	span := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans().AppendEmpty()
	span.SetTraceID(pcommon.TraceID{1})
	span.SetSpanID(pcommon.SpanID{1})
	span.Attributes().PutStr(benchspan.RunID, "run")
	logs := plog.NewLogs()
	logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords().AppendEmpty().SetTraceID(span.TraceID())
	require.NoError(t, spanExporter.ConsumeTraces(ctx, traces))
	require.NoError(t, spanExporter.ConsumeTraces(ctx, traces))
	require.NoError(t, logExporter.ConsumeLogs(ctx, logs))

	// Read before the shutdown, which would flush a queue that had acknowledged early.
	reader, err := store.OpenExisting(ctx, string(config.Store))
	require.NoError(t, err)
	defer reader.Close()
	facts, err := reader.Facts(ctx, benchspan.CaseRun{RunID: "run"})
	require.NoError(t, err)
	assert.Len(t, facts, 2)
	ignored := []metricdatatest.Option{metricdatatest.IgnoreTimestamp(), metricdatatest.IgnoreExemplars()}
	metadatatest.AssertEqualExporterBenchStoreStoredItems(t, telemetry, []metricdata.DataPoint[int64]{{Value: 2}}, ignored...)
	metadatatest.AssertEqualExporterBenchStoreDuplicateItems(t, telemetry, []metricdata.DataPoint[int64]{{Value: 1}}, ignored...)

	require.NoError(t, spanExporter.Shutdown(ctx))
	require.NoError(t, logExporter.Shutdown(ctx))
}

func TestAStoreThatCannotOpenStopsTheStart(t *testing.T) {
	blocker := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(blocker, nil, 0o600))
	config := createDefaultConfig().(*Config)
	config.Store = configopaque.String(filepath.Join(blocker, "bench.db"))

	spanExporter, err := NewFactory().CreateTraces(t.Context(), metadatatest.NewSettings(componenttest.NewTelemetry()), config)
	require.NoError(t, err)
	assert.ErrorContains(t, spanExporter.Start(t.Context(), componenttest.NewNopHost()), string(config.Store))
	assert.NoError(t, spanExporter.Shutdown(t.Context()))
}
