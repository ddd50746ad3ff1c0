package benchgatewayextension

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/confmap"
)

func TestInvalidConfigs(t *testing.T) {
	require.NoError(t, confmap.Validate(createDefaultConfig()))
	for _, test := range []struct {
		key   string
		value any
		want  string
	}{
		{"forward_headers", []string{"AUTHORIZATION"}, "meant for the gateway"},
		{"forward_headers", []string{"X-Tenant", "Cookie"}, "meant for the gateway"},
		{"forward_headers", []string{"otis.bench.redaction"}, "meant for the gateway"},
		{"forward_headers", []string{"Content-Encoding"}, "the sender's own connection"},
		{"forward_headers", []string{"tenant-bin"}, "the sender's own connection"},
		{"forward_headers", []string{"X-Tenant X-Project"}, "is not a header's name"},
		{"drop_statuses", []int{200}, "drop_statuses: 200"},
		{"drop_statuses", []int{503}, "always retried"},
		{"max_in_flight_mib", 0, "max_in_flight_mib is 0"},
		{"memory_mib", 1, "memory_mib is 1"},
		{"memory_mib", 1 << 30, "must be from 256"},
	} {
		config := createDefaultConfig()
		require.NoError(t, confmap.NewFromStringMap(map[string]any{test.key: test.value}).Unmarshal(config))
		assert.ErrorContains(t, confmap.Validate(config), test.want, test.value)
	}
}
