package benchredactprocessor

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestValuesOfEveryType(t *testing.T) {
	image := []byte("\x89PNG\r\n" + strings.Repeat("\x00", minMediaBytes) + "a@b.co")
	for key, c := range map[string]struct{ value, want any }{
		"int":    {4012888888881881, "[REDACTED:card]"},
		"double": {4012888888881881.0, "[REDACTED:card]"},
		"score":  {0.4012888888881881, 0.4012888888881881},
		"cvv":    {737, "[REDACTED:secret]"},
		"bytes":  {[]byte("\xff ida@example.org"), []byte("\xff [REDACTED:email]")},
		"image":  {image, image},
		"args":   {[]any{"--password", "plum", "--all"}, []any{"--password", "[REDACTED:secret]", "--all"}},
		"header": {map[string]any{"name": "Cookie", "value": "a=b"}, map[string]any{"name": "Cookie", "value": "[REDACTED:secret]"}},
		"row":    {map[string]any{"name": "Pim Okonedo", "dob": "1987-03-14"}, map[string]any{"name": "[REDACTED:name]", "dob": "[REDACTED:birth_date]"}},

		"customer.address.city":    {"Austin", "[REDACTED:address]"},
		"http.request.header.auth": {[]any{"Basic dXNlcjpwdw=="}, []any{"[REDACTED:secret]"}},
		"k8s.secret.name":          {"db-creds", "db-creds"},
		"server.address":           {"api.example.com", "api.example.com"},
		"service.version":          {"10.2.3.4", "10.2.3.4"},
		"gen_ai.agent.name":        {"Sharon", "Sharon"},
	} {
		assert.Equal(t, map[string]any{key: c.want}, newGateway(t).attributes(map[string]any{key: c.value}))
	}
}

func TestRenamedKeysKeepTheirValuesAndOrder(t *testing.T) {
	traces, span := newSpan()
	for i, key := range []string{"a@example.org", "plain", "b@example.org"} {
		span.Attributes().PutInt(key, int64(i))
	}
	newGateway(t).traces(traces)
	var keys []string
	for key, value := range span.Attributes().All() {
		assert.EqualValues(t, len(keys), value.Int())
		keys = append(keys, key)
	}
	assert.Equal(t, []string{"[REDACTED:email]", "plain", "[REDACTED:email]#3"}, keys)
}

func TestNameShownInOneFieldLeavesAllButSchemas(t *testing.T) {
	const schema = `[{"name":"book","parameters":{"properties":{"first_name":{"description":"such as 'Oduya'"},"dob":{"description":"born 1990-01-01"}}}}]`
	g := newGateway(t)
	assert.Equal(t,
		map[string]any{"a": "[REDACTED:name] left", "b": `{"first_name":"[REDACTED:name]"}`, "gen_ai.tool.definitions": schema, "input.value": schema},
		g.attributes(map[string]any{"a": "Oduya left", "b": `{"first_name":"Oduya"}`, "gen_ai.tool.definitions": schema, "input.value": schema}))
	assert.Equal(t, "Oduya left", g.prompt("Oduya left"), "another span has not shown it")
}
