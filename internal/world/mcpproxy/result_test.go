package mcpproxy

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
)

func TestToolResultRebuildsEveryRecordedForm(t *testing.T) {
	const text = `"content":[{"type":"text","text":"{\"n\":1}"}]`
	for name, c := range map[string]struct{ schema, recorded, want string }{
		"a value":                   {`null`, `{"n":1}`, text},
		"a tool message":            {`null`, `"{\"n\":1}"`, text},
		"content":                   {`null`, `[{"type":"text","text":"{\"n\":1}"}]`, text},
		"the AI SDK's output":       {`null`, `{"type":"content","value":[{"type":"text","text":"{\"n\":1}"}]}`, text},
		"a whole result":            {`null`, `{` + text + `,"isError":true}`, text + `,"isError":true`},
		"a whole result, as text":   {`null`, `"{\"content\":[]}"`, `"content":[]`},
		"an empty list":             {`null`, `[]`, `"content":[{"type":"text","text":"[]"}]`},
		"a value with a content":    {`null`, `{"id":1,"content":[]}`, `"content":[{"type":"text","text":"{\"id\":1,\"content\":[]}"}]`},
		"an object that is due":     {`{"type":"object"}`, `"{\"n\":1}"`, text + `,"structuredContent":{"n":1}`},
		"a boxed number":            {`{"properties":{"result":{"type":"integer"}}}`, `"7"`, `"content":[{"type":"text","text":"7"}],"structuredContent":{"result":7}`},
		"a boxed text holding JSON": {`{"properties":{"result":{"type":"string"}}}`, `"{\"n\":1}"`, text + `,"structuredContent":{"result":"{\"n\":1}"}`},
	} {
		t.Run(name, func(t *testing.T) {
			shape := outputShapes([]byte(`{"tools":[{"name":"t","outputSchema":` + c.schema + `}]}`))["t"]
			got := toolResult(answer{Result: jsontext.Value(c.recorded)}, shape)
			assert.JSONEq(t, `{"resultType":"complete",`+c.want+`}`, string(got))
		})
	}
}
