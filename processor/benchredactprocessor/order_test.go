package benchredactprocessor

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFlattenedMessagesAreReadByTheirNumbers(t *testing.T) {
	const question = 9
	g, random := newGateway(t), rand.New(rand.NewPCG(1, 2))
	name := func(i int) string { return fmt.Sprintf("gen_ai.prompt.%d.content", i) }
	for range 20 {
		traces, span := newSpan()
		for _, i := range random.Perm(question + 2) {
			text := map[int]string{question: "What is your PIN?", question + 1: "4821"}[i]
			span.Attributes().PutStr(name(i), text+" ok")
		}
		span.Attributes().PutStr("gen_ai.completion.0.tool_calls.0.arguments", `{"code":"4821"}`)
		g.traces(traces)
		attrs := span.Attributes().AsRaw()
		assert.Equal(t, "[REDACTED:secret] ok", attrs[name(question+1)])
		assert.JSONEq(t, `{"code":"[REDACTED:secret]"}`, attrs["gen_ai.completion.0.tool_calls.0.arguments"].(string))
	}
}
