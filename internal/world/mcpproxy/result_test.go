package mcpproxy

import (
	"encoding/json"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

func blocks(texts ...string) string {
	list := []object{}
	for _, text := range texts {
		list = append(list, textBlock(text))
	}
	return string(encode(list))
}

func quoted(text string) string { return string(encode(text)) }

func TestToolResultRebuildsEveryRecordedForm(t *testing.T) {
	const image = `"content":[{"type":"image","data":"QQ==","mimeType":"image/png"}]`
	text := `"content":` + blocks(`{"n":1}`)
	own := func(recorded string) [2]string { return [2]string{recorded, `"content":` + blocks(recorded)} }
	for name, c := range map[string][2]string{
		"a value":                 {`{"n":1}`, text},
		"a tool message":          {quoted(`{"n":1}`), text},
		"prose":                   {`"It shipped."`, `"content":` + blocks("It shipped.")},
		"blocks":                  {blocks("a", "b"), `"content":` + blocks("a", "b")},
		"one block":               {`{"type":"text","text":"{\"n\":1}"}`, text},
		"one block, as text":      {quoted(`{"type":"text","text":"{\"n\":1}"}`), text},
		"a block in Python":       {quoted(`{'type': 'text', 'text': '{"n":1}'}`), text},
		"LangChain's blocks":      {`[{"type":"text","text":"{\"n\":1}","id":"lc_1"}]`, text},
		"the AI SDK's output":     {`{"type":"content","value":` + blocks(`{"n":1}`) + `}`, text},
		"the AI SDK's image":      {`{"type":"content","value":[{"type":"image-data","data":"QQ==","mediaType":"image/png"}]}`, image},
		"the Agents SDK's image":  {`{"type":"image","image_url":"data:image/png;base64,QQ=="}`, image},
		"a whole result":          {`{` + text + `,"isError":true}`, text + `,"isError":true`},
		"a whole result, as text": {quoted(`{"content":[]}`), `"content":[]`},
		"Python's dump": {
			`{"meta":null,"content":[{"type":"text","text":"{\"n\":1}","annotations":null,"meta":null}],"structured_content":{"n":1},"is_error":false}`,
			text + `,"structuredContent":{"n":1}`,
		},
		"Python's repr": {
			quoted(`meta=None content=[TextContent(type='text', text='{"n":1}', annotations=None, meta=None)] structuredContent=None isError=True`),
			text + `,"isError":true`,
		},
		"an embedded resource": {
			`{"type":"resource","resource":{"uri":"a:b","mime_type":null,"text":"c"}}`, `"content":[{"type":"resource","resource":{"uri":"a:b","text":"c"}}]`,
		},
		"a failure that lost its mark": {`"Error executing tool find: no"`, `"isError":true,"content":` + blocks("Error executing tool find: no")},
		"an empty list":                own(`[]`),
		"a list":                       own(`[{"id":1},{"id":2}]`),
		"a list of texts":              own(`["a","b"]`),
		"a value with a content":       own(`{"id":1,"content":[]}`),
		"a value like a block":         own(`{"type":"text","text":"hi","author":"Ann"}`),
		"a list like blocks":           own(`[{"type":"image","data":"a.png"}]`),
		"a value with an odd type":     own(`{"type":["text"],"text":"hi"}`),
		"nothing":                      own(`null`),
	} {
		t.Run(name, func(t *testing.T) {
			got, isMended := toolResult(answer{Result: jsontext.Value(c[0])}, nil, nil)
			assert.JSONEq(t, `{"resultType":"complete",`+c[1]+`}`, string(got))
			assert.False(t, isMended)
		})
	}
}

func TestAFailureNeedsNoStructuredContent(t *testing.T) {
	for _, message := range []string{"no such order", blocks("no such order"), `{"isError":true,"content":` + blocks("no such order") + `}`} {
		got, _ := toolResult(answer{Error: &failure{"tool", message}}, newSchema(order), nil)
		assert.JSONEq(t, `{"resultType":"complete","isError":true,"content":`+blocks("no such order")+`}`, string(got))
	}
}

const order = `{"type":"object","properties":{"id":{"type":"string"},"cents":{"type":"integer"}},"required":["id","cents"],"additionalProperties":false}`

func boxOf(name, inner string) string {
	return `{"type":"object","properties":{"` + name + `":` + inner + `},"required":["` + name + `"],"$defs":{"Order":` + order + `}}`
}

func TestStructuredContentFitsTheOutputSchema(t *testing.T) {
	const (
		a, b       = `{"id":"A","cents":1}`, "{\n  \"id\": \"B\",\n  \"cents\": 9007199254740993\n}"
		orders     = `{"type":"array","items":{"$ref":"#/$defs/Order"}}`
		texts      = `{"type":"array","items":{"type":"string"}}`
		text       = `{"type":"string"}`
		maybeOrder = `{"anyOf":[{"$ref":"#/$defs/Order"},{"type":"null"}]}`
		page       = `{"type":"object","properties":{"items":{"type":"array"},"more":{"type":"boolean"}},"required":["items","more"]}`
	)
	both := `[` + a + `,` + b + `]`
	for name, c := range map[string]struct {
		schema, recorded, structured, content string
		isMended                              bool
	}{
		"an object":                 {order, a, a, blocks(a), false},
		"any object":                {`{"type":"object"}`, quoted(a), a, blocks(a), false},
		"an object of other fields": {`{"properties":{"note":{"type":"string"}}}`, a, a, blocks(a), false},
		"JSON beside a summary":     {order, blocks("Found it.", a), a, blocks("Found it.", a), false},
		"a whole result":            {order, `{"content":` + blocks("Found it.") + `,"structuredContent":` + a + `}`, a, blocks("Found it."), false},
		"a whole result of text":    {order, `{"content":` + blocks(a) + `}`, a, blocks(a), false},
		"a boxed number":            {boxOf("result", `{"type":"integer"}`), `"7"`, `{"result":7}`, blocks("7"), false},
		"boxed prose":               {boxOf("result", text), `"One.\nTwo."`, `{"result":"One.\nTwo."}`, blocks("One.\nTwo."), false},
		"a boxed text of digits":    {boxOf("result", text), `7`, `{"result":"7"}`, blocks("7"), false},
		"a boxed text in quotes":    {boxOf("result", text), quoted(`"a"`), `{"result":"\"a\""}`, blocks(`"a"`), false},
		"a boxed text holding JSON": {boxOf("result", text), a, `{"result":` + quoted(a) + `}`, blocks(a), false},
		"a box":                     {boxOf("result", texts), `{"result":["a"]}`, `{"result":["a"]}`, blocks(`{"result":["a"]}`), false},
		"a list":                    {boxOf("result", orders), both, `{"result":` + both + `}`, blocks(both), false},
		"a block for each item":     {boxOf("result", orders), blocks(a, b), `{"result":` + both + `}`, blocks(a, b), false},
		"joined items":              {boxOf("result", orders), quoted(a + "\n" + b), `{"result":` + both + `}`, blocks(a, b), false},
		"the only item":             {boxOf("result", orders), a, `{"result":[` + a + `]}`, blocks(a), false},
		"no item":                   {boxOf("result", orders), `[]`, `{"result":[]}`, blocks("[]"), false},
		"no block":                  {boxOf("result", orders), `""`, `{"result":[]}`, blocks(), false},
		"a block for each text":     {boxOf("result", texts), blocks("1", "b\nc"), `{"result":["1","b\nc"]}`, blocks("1", "b\nc"), false},
		"joined texts":              {boxOf("result", texts), `"a\nb"`, `{"result":["a","b"]}`, blocks("a", "b"), false},
		"the only text":             {boxOf("result", texts), `"1 2"`, `{"result":["1 2"]}`, blocks("1 2"), false},
		"an optional object":        {boxOf("result", maybeOrder), a, `{"result":` + a + `}`, blocks(a), false},
		"None":                      {boxOf("result", maybeOrder), `""`, `{"result":null}`, blocks(), false},
		"None, shown as no blocks":  {boxOf("result", maybeOrder), `[]`, `{"result":null}`, blocks(), false},
		"a list under a name":       {boxOf("orders", orders), both, `{"orders":` + both + `}`, blocks(both), false},
		"a schema of a list":        {texts, `["a"]`, `["a"]`, blocks(`["a"]`), false},
		"a schema that is broken":   {`{"type":"object","properties":{"id":{"$ref":"other.json"}}}`, a, a, blocks(a), false},

		"prose":                      {order, `"It shipped."`, `{"id":"asked","cents":0}`, blocks("It shipped."), true},
		"prose for the only text":    {boxOf("summary", text), `"It shipped."`, `{"summary":"It shipped."}`, blocks("It shipped."), true},
		"prose for a list":           {boxOf("names", texts), `"Found none."`, `{"names":[]}`, blocks("Found none."), true},
		"a list beside other fields": {page, `[1]`, `{"items":[1],"more":false}`, blocks("[1]"), true},
		"a field of the ledger's":    {order, `{"id":"A","cents":1,"why":"late"}`, a, blocks(`{"id":"A","cents":1,"why":"late"}`), true},
		"a field that is new":        {order, `{"content":[],"structuredContent":{"id":"A"}}`, `{"id":"A","cents":0}`, blocks(), true},
		"an item that lacks a field": {boxOf("result", orders), `[{"id":"A"}]`, `{"result":[{"id":"A","cents":0}]}`, blocks(`[{"id":"A"}]`), true},
		"an optional one that does":  {boxOf("result", maybeOrder), `{"id":"A"}`, `{"result":{"id":"A","cents":0}}`, blocks(`{"id":"A"}`), true},
	} {
		t.Run(name, func(t *testing.T) {
			got, isMended := toolResult(answer{Result: jsontext.Value(c.recorded)}, newSchema(c.schema), jsontext.Value(`{"id":"asked"}`))
			structured := gjson.GetBytes(got, "structuredContent").Raw
			assert.Equal(t, decode([]byte(c.structured)), decode([]byte(structured)))
			if !c.isMended { // a model may be shown it, so the order of its members counts
				assert.Equal(t, gjson.Get(c.structured, "@ugly").Raw, structured)
			}
			assert.JSONEq(t, c.content, gjson.GetBytes(got, "content").Raw)
			assert.Equal(t, c.isMended, isMended)
		})
	}
}

func TestBlanksMeetTheirConstraints(t *testing.T) {
	for constraints, want := range map[string]string{
		`"enum":["open","held"]`:                                                    `"open"`,
		`"const":3`:                                                                 `3`,
		`"type":"integer","exclusiveMinimum":0`:                                     `1`,
		`"type":"integer","minimum":7,"multipleOf":5`:                               `10`,
		`"type":"number","exclusiveMinimum":0,"exclusiveMaximum":1`:                 `0.5`,
		`"type":"integer","maximum":-2`:                                             `-2`,
		`"type":"string","minLength":2`:                                             `"--"`,
		`"type":"string","format":"date"`:                                           `"1970-01-01"`,
		`"type":"string","format":"email","pattern":"^(?!\\.)\\w+@"`:                `"nobody@example.com"`,
		`"type":"string","pattern":"^(ORD|RET)-[A-Z]{2}\\d+x?$","minLength":9`:      `"ORD-AA000"`,
		`"type":["string","null"]`:                                                  `null`,
		`"type":"array","minItems":1,"items":{"$ref":"#/$defs/Order"}`:              `[{"id":"","cents":0}]`,
		`"type":"array","minItems":2,"prefixItems":[{"const":1},{"type":"string"}]`: `[1,""]`,
		`"allOf":[{"$ref":"#/$defs/Order"}]`:                                        `{"id":"","cents":0}`,
		`"oneOf":[{"type":"boolean"},{"type":"string"}]`:                            `false`,
	} {
		output := newSchema(boxOf("a/b c", "{"+constraints+"}"))
		blank := output.mend(nil)
		assert.JSONEq(t, `{"a/b c":`+want+`}`, string(jsonvalue.Encode(blank)), constraints)
		assert.True(t, output.fits(blank), constraints)
	}
}

func TestMendingEndsOnASchemaThatNothingFits(t *testing.T) {
	for _, endless := range []string{`{"$ref":"#"}`, `{"$ref":"#/properties/a"}`, `{"allOf":[{"$ref":"#/properties/a"}]}`} {
		got, _ := toolResult(answer{Result: jsontext.Value(`"prose"`)}, newSchema(boxOf("a", endless)), nil)
		assert.True(t, json.Valid(got), endless)
	}
}

func TestResourceResultRebuildsEveryRecordedForm(t *testing.T) {
	const contents = `{"uri":"shop:terms","mimeType":"text/plain","text":"30 days"}`
	for recorded, want := range map[string]string{
		`{"contents":[` + contents + `],"ttlMs":60000,"cacheScope":"public"}`:                                   contents,
		quoted(`{"contents":[` + contents + `]}`):                                                               contents,
		`{"meta":null,"contents":[{"uri":"shop:terms","mime_type":"text/plain","meta":null,"text":"30 days"}]}`: contents,
		`[` + contents + `,{"uri":"shop:logo","blob":"QQ=="}]`:                                                  contents + `,{"uri":"shop:logo","blob":"QQ=="}`,
		contents:                contents,
		`{"contents":[]}`:       ``,
		`"30 days"`:             `{"uri":"shop:asked","text":"30 days"}`,
		`{"contents":["book"]}`: `{"uri":"shop:asked","text":"{\"contents\":[\"book\"]}"}`,
	} {
		assert.JSONEq(t, `{"resultType":"complete","ttlMs":0,"cacheScope":"private","contents":[`+want+`]}`,
			string(resourceResult(jsontext.Value(recorded), "shop:asked")), recorded)
	}
}

func TestARecordedFailureOfARequestKeepsItsWords(t *testing.T) {
	assert.Equal(t, &jsonrpc.Error{Code: -32002, Message: "not found"}, protocolError(&failure{"tool", "MCP error -32002: not found"}))
	assert.Equal(t, "not found", protocolError(&failure{"tool", "not found"}).Message)
	assert.Equal(t, "benchcol: not recorded", protocolError(&failure{"miss", "not recorded"}).Message)
}
