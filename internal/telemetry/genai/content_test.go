package genai

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestHoldingOf(t *testing.T) {
	for key, want := range map[string]Holding{
		"gen_ai.request.model":                   HoldsMetadata,
		"gen_ai.usage.cache_read.input_tokens":   HoldsMetadata,
		"gen_ai.output.type":                     HoldsMetadata,
		"gen_ai.output.messages":                 HoldsContent,
		"llm.input_messages.70.message.role":     HoldsMetadata,
		"llm.input_messages.70.message.content":  HoldsContent,
		"llm.tools.3.tool.json_schema":           HoldsToolSchema,
		"ai.prompt.tools":                        HoldsToolSchema,
		"ai.prompt." + strings.Repeat("x.", 100): HoldsContent,
		"gen_ai.request.model.notes":             HoldsUnknown,
		"vendorx.llm.raw_input":                  HoldsUnknown,
		"":                                       HoldsUnknown,
	} {
		assert.Equal(t, want, HoldingOf(key), key)
	}
}
