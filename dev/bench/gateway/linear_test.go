//go:build unix

package gateway_test

import (
	"fmt"
	"strings"
	"testing"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/privacy/redact"
)

// hardUnits are repeated to make texts on which a careless scanner is quadratic.
var hardUnits = []string{
	"1", "1 ", "1-", "1.", "4012 ", "+1", "(1)", "@", "a@", "a.", "@a.", "a@b.co ", "a-", ":", "a:", "1:", "=", "a=", "=a+", `\`, `\"`, "%", "%41", "&",
	`"`, "{", `{"`, `{"a":1 x`, `{"a":'`, `[{"a":1},`, "<a>", "<", ">", "://", "://a:", "eyJ", "eyJhbGciOiJIUzI1NiJ9-", "sk-", "sk-a1-",
	"-----BEGIN PRIVATE KEY", "password:[", "password=", `password="`, "password ", "password:a", "token=", "token=1", "token is ", "Bearer ",
	"Cookie:", "Cookie: a=", "address:1 ", "Mr. ", "Aa ", "I'm Odile Varnhart. ", "DE89 ", "[REDACTED:", ";base64,", "aB3aB3aB3aB3aB3aB3/", "é", "\u00a0",
	"name? ", "name?\n", "your name\nUser: ", "Marta ", "marta okonjo ", "A. ", "de ", "one ", "12 oak ", "12 Oak St ", "rue ", "apt 1 ", "mrn 1", "ida1 ", "@ida ", "hi ",
	"我叫王", "路1号", "a|b\n", "name,Ida\n", "username ", "Cookie: a=b; ", "%41 ida@example.org", `{"content":"your name and PIN?"},{"content":"zedu 4821"},`,
}

// BenchmarkLinearity prints how much more a byte costs in an input that is 16
// times as large. Near 1 is linear, and near 16 quadratic.
func BenchmarkLinearity(b *testing.B) {
	b.Run("16 MB of digits", func(b *testing.B) { growth(b, 1<<20, repeated("1")) })
	b.Run("16 MB of at signs", func(b *testing.B) { growth(b, 1<<20, repeated("@")) })
	b.Run("16 MB of messages", func(b *testing.B) {
		growth(b, 1<<20, repeated(`{"role":"user","content":"I'm Odile Varnhart, at odile@example.org or +1 415-555-0132."},`))
	})
	b.Run("16 MB nested 990 deep", func(b *testing.B) {
		growth(b, 1<<20, repeated(strings.Repeat(`{"a":[`, 495)+`"ida@example.org"`+strings.Repeat("]}", 495)))
	})
	b.Run("10,000 surrogates", func(b *testing.B) { growth(b, 625, surrogatesAndOthers) })
	b.Run("100,000 keys to rename", func(b *testing.B) { growth(b, 6250, addressesAsKeys) })
	b.Run("256 KB of each hard text", func(b *testing.B) {
		var fills []fill
		for _, unit := range hardUnits {
			fills = append(fills, repeated(unit))
		}
		growth(b, 16<<10, fills...)
	})
}

// fill gives a span attributes of some size.
type fill func(attrs pcommon.Map, size int)

func repeated(unit string) fill {
	return func(attrs pcommon.Map, size int) { attrs.PutStr("text", strings.Repeat(unit, size/len(unit))) }
}

func surrogatesAndOthers(attrs pcommon.Map, size int) {
	var surrogates, all []string
	for i := range size {
		surrogates = append(surrogates, fmt.Sprintf("user%05d@example.com", 2*i))
		all = append(all, surrogates[i], fmt.Sprintf("user%05d@example.com", 2*i+1))
	}
	attrs.PutStr(benchspan.Redaction, redact.NewRecord(surrogates).Encode())
	attrs.PutStr("text", strings.Join(all, " and "))
}

func addressesAsKeys(attrs pcommon.Map, size int) {
	members := map[string]any{}
	for i := range size {
		members[fmt.Sprintf("user%06d@example.com", i)] = i
	}
	_ = attrs.FromRaw(members) // it fails only for other types
}

// growth reports the worst of the fills, each at its best of three runs.
func growth(b *testing.B, small int, fills ...fill) {
	for b.Loop() {
		var worstGrowth, worstSeconds float64
		for _, fill := range fills {
			seconds := func(size int) float64 {
				best := 0.0
				for run := range 3 {
					traces := ptrace.NewTraces()
					fill(traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans().AppendEmpty().Attributes(), size)
					if spent := redacting(b, newRedactor(b), traces).Seconds(); run == 0 || spent < best {
						best = spent
					}
				}
				return best
			}
			large := seconds(16 * small)
			growth := large / 16 / seconds(small)
			worstGrowth, worstSeconds = max(worstGrowth, growth), max(worstSeconds, large)
		}
		b.ReportMetric(worstGrowth, "x-cost-per-byte")
		b.ReportMetric(worstSeconds, "CPU-s")
	}
}
