package runner

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"go.opentelemetry.io/otel/attribute"

	"github.com/benchcol/benchcol/internal/format/benchspan"
)

func TestCachedAndThoughtTokensCount(t *testing.T) {
	assert.Equal(t, []attribute.KeyValue{attribute.Int(benchspan.InputTokens, 111)},
		billedApart([]byte(`{"usage":{"input_tokens":1,"cache_read_input_tokens":10,"cache_creation_input_tokens":100}}`)))
	assert.Equal(t, []attribute.KeyValue{attribute.Int(benchspan.OutputTokens, 11)},
		billedApart([]byte(`{"usageMetadata":{"candidatesTokenCount":1,"thoughtsTokenCount":10}}`)))
	assert.Empty(t, billedApart([]byte(`{"usage":{"prompt_tokens":1}}`)))
}
