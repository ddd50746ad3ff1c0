package redact

import (
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// keeping redacts one text as a span with these surrogates.
func keeping(r *Redactor, text string, surrogates ...string) string {
	scope := r.Scope()
	defer scope.Close()
	scope.Begin(NewLiterals(surrogates), ActiveRules{})
	scope.Read(text, Key{})
	return scope.Replace(text, Key{})
}

func TestUntouchedBytesStayAsTheyWere(t *testing.T) {
	assert.Equal(t,
		"{ \"a\" :\t1.50E+2, \"b\":\"\\u00e9\\/ [REDACTED:email] \\ud83d\xff\" }",
		Text("{ \"a\" :\t1.50E+2, \"b\":\"\\u00e9\\/ ida\\u0040example.org \\ud83d\xff\" }"))
}

func TestNumberBecomesAStringAtAnyDepth(t *testing.T) {
	input, want := `{"card":4012888888881881,"n":2}`, `{"card":"[REDACTED:card]","n":2}`
	for range 12 {
		require.Equal(t, want, Text(input))
		input, want = `{"inner":`+quote(input)+`}`, `{"inner":`+quote(want)+`}`
	}
	assert.Equal(t, `["[REDACTED:card]",4.012888888881881e-15]`, Text(`[4.012888888881881e15,4.012888888881881e-15]`))
	assert.Equal(t, "q=%7B%22cvv%22%3A%22[REDACTED:secret]%22%7D", Text("q="+url.QueryEscape(`{"cvv":737}`)))
}

func TestRedactedMemberNamesStayDistinct(t *testing.T) {
	assert.Equal(t, `{"[REDACTED:email]":1,"[REDACTED:email]#2":2}`, Text(`{"a@example.org":1,"b@example.org":2}`))
}

func TestValues(t *testing.T) {
	document := `{"to":"ida\u0040example.org","first_name":"Odile","inner":"{\"card\":4012888888881881,\"t\":\"ODILE\"}","url":"?cc=ida%40example.org"}`
	assert.Equal(t, []string{"4012888888881881", "ODILE", "Odile", "ida@example.org"}, Values(document))
	assert.Empty(t, Values("nothing here"))
}

func TestValuesAsSurrogatesKeepEveryExample(t *testing.T) {
	for _, texts := range examples {
		for _, example := range texts {
			input, _ := unmarked(example)
			assert.Equal(t, input, keeping(defaults, input, Values(input)...))
		}
	}
}

func TestSubstitutionEscapesAsTheValueWas(t *testing.T) {
	replacements := map[string]string{"Odile": `Zoë "Z"`, "4012888888881881": "4242424242424242", "ida@example.org": "a+b@example.com", "737": "007"}
	document := func(name, card, email, cvv string) string {
		inner := `{"first_name":` + quote(name) + `,"card":` + card + `,"cvv":` + cvv + `}`
		return `{"note":` + quote("ask "+name) + `,"result":` + quote(inner) + `,"url":"?to=` + url.QueryEscape(email) + `"}`
	}
	substitution := Substitution{Detects: func(Found) bool { return true }, Replace: func(found Found) string { return replacements[found.Value] }}
	got, ok := substitution.Apply(document("Odile", "4012888888881881", "ida@example.org", "737"))
	require.True(t, ok)
	assert.Equal(t, document(`Zoë "Z"`, "4242424242424242", "a+b@example.com", `"007"`), got)

	_, ok = substitution.Apply(strings.Repeat("[", MaxNesting+1))
	assert.False(t, ok)
}

func TestSurrogatesCoverByPosition(t *testing.T) {
	const address = "418 Larkspur Hollow Road, Springfield, Oregon"
	for _, c := range []struct{ example, surrogates string }{
		{"ship to " + address, address},
		{"ship to 18 Tanner Lane, «address:Springfield, OR 97477»", "18 Tanner Lane"},
		{"4242 4242 4242 4242 006", "4242 4242 4242 4242"}, // all 19 digits pass the checksum too
		{"ship to «address:418 Larkspur Hollow Road»", address},
		{"4012\u00a08888\u00a08888\u00a01881", "4012\u00a08888\u00a08888\u00a01881"},
		{"«card:4012888888881881»", "4012|8888|1881"},
		{"«email:ida@example.org»", "ida|@|example.org"},
		{"«email:x.ida@example.org»", "ida@example.org"},
		{"«email:IDA@example.org»", "ida@example.org"},
		{`{"full_name":"«name:Mara Okonedo»","t":"Mara Quill and «name:Mara»"}`, "Mara Quill"},
	} {
		input, want := unmarked(c.example)
		assert.Equal(t, want, keeping(defaults, input, strings.Split(c.surrogates, "|")...))
	}
}

func history(messages int, last string) string {
	var items []string
	for i := range messages {
		items = append(items, fmt.Sprintf(`{"role":"user","content":"message %d is for Odile, at mara.quill@example.com, as before"}`, i))
	}
	return "[" + strings.Join(append(items, last), ",") + "]"
}

func TestCacheCarriesNothingFromSpanToSpan(t *testing.T) {
	cached := New(Options{CacheBytes: 1 << 20})
	for i := range 40 {
		text := history(i/8, []string{`{}`, `{"first_name":"Odile"}`}[i/2%2])
		surrogates := [][]string{nil, {"mara.quill@example.com"}}[i%2]
		require.Equal(t, keeping(defaults, text, surrogates...), keeping(cached, text, surrogates...))
	}
	assert.NotEmpty(t, cached.cache.young)
}

func TestAScopeReusesNothingThatWasFoundUnderOtherRules(t *testing.T) {
	options := Options{CacheBytes: 1 << 20, Rules: []Rule{{Kind: "word", Patterns: []*regexp.Regexp{regexp.MustCompile("before")}}}}
	scope := New(options).Scope()
	defer scope.Close()
	for i := range 12 {
		rules := ActiveRules{Finding: RuleSet(i / 4 % 2)}
		for text, key := range map[string]Key{history(2+i, `{}`): {}, "the model before": {Key: detect.SchemaKey()}} {
			scope.Begin(nil, rules)
			scope.Read(text, key)
			assert.Equal(t, rules.Finding == 0, strings.Contains(scope.Replace(text, key), "before"), "span %d: %s", i, text)
		}
	}
}

func TestAListOfToolsLosesOnlyItsFindings(t *testing.T) {
	const tools = `[{"name":"greet","description":"Greets Odile Varnhart, or whoever else is there."},{"name":"write","description":"Writes a letter to the desk, at %s."}]`
	scope, key := defaults.Scope(), Key{Key: detect.SchemaKey()}
	defer scope.Close()
	for range 2 {
		for value, want := range map[string]string{"noon": "noon", "ida@example.org": "[REDACTED:email]"} {
			scope.Begin(nil, ActiveRules{})
			scope.Read(fmt.Sprintf(tools, value), key)
			assert.Equal(t, fmt.Sprintf(tools, want), scope.Replace(fmt.Sprintf(tools, value), key))
		}
	}
}

func TestCacheStaysWithinItsBudget(t *testing.T) {
	const budget = 64 << 10
	r := New(Options{CacheBytes: budget})
	var group sync.WaitGroup
	for worker := range 4 {
		group.Go(func() {
			for i := range 1000 {
				text := fmt.Sprintf("%060d to ida@example.org", worker*1000+i/2)
				assert.NotContains(t, keeping(r, text), "ida")
			}
		})
	}
	group.Wait()
	size := 0
	for _, generation := range []map[flatKey][]piece{r.cache.young, r.cache.old} {
		for _, pieces := range generation {
			size += sizeOf(pieces)
		}
	}
	assert.NotEmpty(t, r.cache.old)
	assert.LessOrEqual(t, size, budget)
}

func TestCleanTextAllocatesNothing(t *testing.T) {
	scope := New(Options{CacheBytes: 1 << 20}).Scope()
	texts := make([]string, 101)
	for i := range texts {
		result := fmt.Sprintf(`{"flight":"HAT%d","departs":"2024-05-20 06:00:00","url":"https://example.com/?q=a%%20b","price":121.5}`, i)
		texts[i] = `[{"role":"tool","content":` + quote(result) + `},{"role":"user","content":"Thanks! Price: $121 for 2.\nBook it."}]`
	}
	assert.Zero(t, testing.AllocsPerRun(len(texts)-1, func() {
		scope.Begin(nil, ActiveRules{})
		scope.Read(texts[0], Key{})
		if !scope.Clean() {
			t.Error("found something in", texts[0])
		}
		texts = texts[1:]
	}))
}

func TestPastALimitTheValueIsWithheld(t *testing.T) {
	nested := func(n int) string { return strings.Repeat("[", n) + `"ida@example.org"` + strings.Repeat("]", n) }
	assert.Contains(t, Text(nested(MaxNesting)), `["[REDACTED:email]"]`)
	assert.Equal(t, `"[REDACTED:depth]"`, Text(nested(MaxNesting+1)))

	encoded := func(n int) string { return "ida%" + strings.Repeat("25", n-2) + "40example.org" }
	assert.Equal(t, "[REDACTED:email]", Text(encoded(MaxEncodings)))
	assert.Equal(t, "[REDACTED:depth]", Text(encoded(MaxEncodings+1)))

	assert.Equal(t, "[REDACTED:size]", Text(strings.Repeat("a", MaxValueBytes+1)))
}

func TestRecord(t *testing.T) {
	assert.Equal(t, `{"version":1,"surrogates":[]}`, NewRecord(nil).Encode())
	record := NewRecord([]string{"b", "", "a<", "b", strings.Repeat("x", MaxSurrogateBytes+1)})
	assert.Equal(t, `{"version":1,"surrogates":["a<","b"]}`, record.Encode())
	parsed, err := ParseRecord(record.Encode())
	require.NoError(t, err)
	assert.Equal(t, record, parsed)
}
