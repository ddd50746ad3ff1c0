package benchredactprocessor

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

type generator struct{ *rand.Rand }

func (g generator) pick(options ...string) string { return options[g.IntN(len(options))] }

func (g generator) from(alphabet string, n int) string {
	out := make([]byte, n)
	for i := range out {
		out[i] = alphabet[g.IntN(len(alphabet))]
	}
	return string(out)
}

// personal returns a value that needs no cue to be found.
func (g generator) personal() string {
	const digits, letters = "0123456789", "abcdefghijklmnopqrstuvwxyz"
	switch g.IntN(6) {
	case 0:
		return g.from(letters, 6) + g.pick(".", "_", "-", "") + g.from(letters+digits, 5) + "@example." + g.pick("org", "co.uk")
	case 1:
		return g.pick("+1 415-", "(312) ", "202-", "+44 207 ") + g.from("23456789", 3) + "-" + g.from(digits, 4)
	case 2:
		card, sum := "4"+g.from(digits, 14), 0
		for i, c := range card {
			sum += []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 2, 4, 6, 8, 1, 3, 5, 7, 9}[int(c-'0')+10*(1-i%2)]
		}
		card += fmt.Sprint((10 - sum%10) % 10)
		return strings.Join([]string{card[:4], card[4:8], card[8:12], card[12:]}, g.pick("", " ", "-"))
	case 3:
		return g.from("12345678", 3) + "-" + g.from(digits, 2) + "-" + g.from(digits, 4)
	case 4:
		return fmt.Sprintf("203.%d.%d.%d", g.IntN(256), g.IntN(256), 1+g.IntN(254))
	}
	return "sk-" + "proj-X7" + g.from(letters+digits+strings.ToUpper(letters), 40)
}

// wrapped puts values into a sentence, under up to three layers of encoding.
func (g generator) wrapped(values ...string) string {
	text := g.pick("", "see ", "Résumé:\n", "宛先", `a "quote" `) + strings.Join(values, g.pick(" and ", ", ", "\n", "; ")) + g.pick("", ".", " soon", "\tok")
	for range g.IntN(4) {
		quoted, _ := json.Marshal(text)
		switch g.IntN(4) {
		case 0:
			text = `[{"role":"user","content":` + string(quoted) + `}]`
		case 1:
			text = string(quoted)
		case 2:
			text = strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
		case 3:
			text = `{"n":1,"parts":[` + string(quoted) + `]}`
		}
	}
	return text
}

func (g generator) inAttributes(attrs pcommon.Map, text string) {
	if g.IntN(6) == 0 {
		attrs.PutBool(text, true)
		return
	}
	value := attrs.PutEmpty(g.pick("app.note", "gen_ai.input.messages", "gen_ai.tool.definitions", "gen_ai.request.model", "otis.bench.args", "otis.bench.cause"))
	g.inValue(value, text)
}

func (g generator) inValue(value pcommon.Value, text string) {
	switch g.IntN(6) {
	case 0:
		g.inValue(value.SetEmptySlice().AppendEmpty(), text)
	case 1:
		g.inAttributes(value.SetEmptyMap(), text)
	case 2:
		value.SetEmptyBytes().FromRaw([]byte(text))
	default:
		value.SetStr(text)
	}
}

// telemetry is one span and one log record, and a way to set each of their fields.
type telemetry struct {
	traces        ptrace.Traces
	logs          plog.Logs
	own, ofSource []func(string)
}

func (g generator) telemetry(surrogates ...string) telemetry {
	traces, span := newSpan(surrogates...)
	logs, record := newLog(surrogates...)
	event, link := span.Events().AppendEmpty(), span.Links().AppendEmpty()
	in := func(attrs pcommon.Map) func(string) { return func(text string) { g.inAttributes(attrs, text) } }
	spans, records := traces.ResourceSpans().At(0), logs.ResourceLogs().At(0)
	spanScope, logScope := spans.ScopeSpans().At(0), records.ScopeLogs().At(0)
	return telemetry{traces, logs, []func(string){
		span.SetName, span.Status().SetMessage, span.TraceState().FromRaw, in(span.Attributes()),
		event.SetName, in(event.Attributes()), link.TraceState().FromRaw, in(link.Attributes()),
		record.SetEventName, record.SetSeverityText, in(record.Attributes()), func(text string) { g.inValue(record.Body(), text) },
	}, []func(string){
		spans.SetSchemaUrl, in(spans.Resource().Attributes()), records.SetSchemaUrl, in(records.Resource().Attributes()),
		spanScope.SetSchemaUrl, spanScope.Scope().SetName, spanScope.Scope().SetVersion, in(spanScope.Scope().Attributes()),
		logScope.SetSchemaUrl, logScope.Scope().SetName, in(logScope.Scope().Attributes()),
	}}
}

func (g gateway) both(data telemetry) string {
	return tracesJSON(g.t, g.traces(data.traces)) + "\n" + logsJSON(g.t, g.logs(data.logs))
}

func eachRedactingMode(t *testing.T, test func(t *testing.T, g gateway, random generator)) {
	for _, surrogates := range []SurrogateMode{SurrogatesKeep, SurrogatesMask, SurrogatesIgnore} {
		for _, content := range []ContentMode{ContentDetect, ContentWithhold} {
			t.Run(string(surrogates)+" "+string(content), func(t *testing.T) {
				test(t, newGateway(t, modes(surrogates, content)), generator{rand.New(rand.NewPCG(3, 4))})
			})
		}
	}
	t.Run("hash", func(t *testing.T) { test(t, newGateway(t, hashing), generator{rand.New(rand.NewPCG(3, 4))}) })
}

func TestValuePlantedInAnyFieldIsGone(t *testing.T) {
	eachRedactingMode(t, func(t *testing.T, g gateway, random generator) {
		for i := range 500 {
			surrogate, planted := random.personal(), random.personal()
			data := random.telemetry(surrogate)
			fields := slices.Concat(data.own, data.ofSource)
			text := random.wrapped(surrogate, planted)
			fields[i%len(fields)](text)
			require.Contains(t, views(tracesJSON(t, data.traces)+logsJSON(t, data.logs)), planted)
			require.False(t, strings.Contains(views(g.both(data)), planted), "%q is left of %q in field %d", planted, text, i%len(fields))
		}
	})
}

func TestRedactingTwiceEqualsOnce(t *testing.T) {
	eachRedactingMode(t, func(t *testing.T, g gateway, random generator) {
		for range 100 {
			surrogate := random.personal()
			data := random.telemetry(surrogate, "Mara Quill")
			for _, set := range slices.Concat(data.own, data.ofSource) {
				set(random.wrapped(random.personal(), surrogate, random.pick("I'm Odile Varnhart", "Odile", "Dr. Mara Quill", "password=plum83")))
			}
			require.Equal(t, g.both(data), g.both(data))
		}
	})
}

func TestSurrogatesSurviveByteForByte(t *testing.T) {
	g, random := newGateway(t), generator{rand.New(rand.NewPCG(5, 6))}
	for range 300 {
		surrogates := []string{random.personal(), random.personal(), random.personal()}
		data := random.telemetry(surrogates...)
		for _, set := range data.own {
			set(random.wrapped(surrogates[random.IntN(3):]...))
		}
		require.Equal(t, tracesJSON(t, data.traces)+"\n"+logsJSON(t, data.logs), g.both(data))
	}
}
