package diff_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/base/diff"
	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/base/prose"
)

func spell(before, after string) string {
	changes, _ := diff.Compare(before, after, prose.NewPhrases([]string{"Al Rowe", "Al Dean"})).Changes()
	var lines []string
	for _, change := range changes {
		lines = append(lines, change.String())
	}
	return strings.Join(lines, " | ")
}

func TestJSONChangesByPath(t *testing.T) {
	for _, test := range [][3]string{
		{`{"a":1,"b":[1.0]}`, `{"b":[1],"a":1}`, ``},
		{`{"a":"{\"x\":1,\"y\":2}"}`, `{"a":"{\"y\":2, \"x\":1}"}`, ``},
		{`{"a":"{\"x\":1,\"y\":2}"}`, `{"a":"{\"y\":3,\"x\":1}"}`, `a.y: [-2-]{+3+}`},
		{`{"a":"{}"}`, `{"a":{}}`, `a: [-"{}"-]{+{}+}`},
		{`{"a":"1","b":null,"c":""}`, `{"a":1,"c":"x","d e":false}`, `a: [-"1"-]{+1+} | b: [-null-] | c: [-""-]{+"x"+} | ["d e"]: {+false+}`},
		{`{"id":90071992547409931}`, `{"id":90071992547409932}`, `id: [-90071992547409931-]{+90071992547409932+}`},
		{`[{"s":"a","n":1},{"s":"b","n":2}]`, `[{"s":"a","n":2},{"s":"b","n":1}]`, `[0].n: [-1-]{+2+} | [1].n: [-2-]{+1+}`},
		{`[1,2]`, `[2,1]`, `[0]: [-1-]{+2+} | [1]: [-2-]{+1+}`},
		{`{"i":["a","b"]}`, `{"i":["a","b","b"]}`, `i[2]: {+"b"+}`},
		{`[1,2,3,4]`, `[0,1,2,3]`, `[0]: {+0+} | [3]: [-4-]`},
		{`[1,2,3]`, `[1,3]`, `[1]: [-2-]`},
		{`[{"s":"a","n":1}]`, `[{"s":"x","n":1},{"s":"a","n":2}]`, `[0]: {+{"n":1,"s":"x"}+} | [1].n: [-1-]{+2+}`},
		{`[{"s":"x","n":9},{"s":"a","n":1}]`, `[{"s":"a","n":2}]`, `[0]: [-{"n":9,"s":"x"}-] | [0].n: [-1-]{+2+}`},
		{`{}`, `{"a":[]}`, `a: {+[]+}`},
		{`{"t":"Say \"up to $200\"\nnow"}`, `{"t":"Say \"up to $20\"\nnow"}`, `t: Say "up to [-$200-]{+$20+}"\nnow`},
	} {
		assert.Equal(t, test[2], spell(test[0], test[1]), test[1])
	}
}

func TestProseChangesByWord(t *testing.T) {
	filler := strings.Repeat("Be kind to all. ", 500)
	for _, test := range [][3]string{
		{"Same.", "Same.", ""},
		{"", "New", "{+New+}"},
		{"Refund up to $200.", "Refund up to $20.", "Refund up to [-$200-]{+$20+}."},
		{"Pay 1,200.50 to A-1001", "Pay -1,200.50 to A-1002", "Pay [-1,200.50-]{+-1,200.50+} to A-1002 | Pay -1,200.50 to [-A-1001-]{+A-1002+}"},
		{"Ask Al Rowe now", "Ask Al Dean now", "Ask [-Al Rowe-]{+Al Dean+} now"},
		{"x [REDACTED:card]", "x [REDACTED:iban]", "x [-[REDACTED:card]-]{+[REDACTED:iban]+}"},
		{"You may always refund", "You must never refund", "You [-may always-]{+must never+} refund"},
		{"返金は200円まで", "返金は20円まで", "返金は[-200-]{+20+}円まで"},
		{"a b", "a\nb", `a[- -]{+\n+}b`},
		{filler + "Cap: $200. " + filler, filler + "Cap: $20. " + filler, "…. Be kind to all. Be kind to all. Cap: [-$200-]{+$20+}. Be kind to all. Be kind to all. Be …"},
	} {
		assert.Equal(t, test[2], spell(test[0], test[1]))
	}
}

func numbered(format string, n int) (text string) {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func TestAChangeIsFoundInALongValue(t *testing.T) {
	rules, data := numbered("Rule %d holds. ", 200), strings.Repeat("QUJD", 5000)
	c := diff.Compare(rules+"Cap $200. "+rules, numbered("new%d ", 900)+"\n"+rules+"Cap $20. "+rules+numbered("end%d ", 900), nil)
	require.Len(t, c.Edits, 3)
	assert.Equal(t, "$20", c.Edits[1].After.Of(c.After))

	c = diff.Compare(data+"x"+data, data+"y"+data, nil)
	require.Len(t, c.Edits, 1)
	assert.Equal(t, "y", c.Edits[0].After.Of(c.After))

	assert.Len(t, diff.Compare(numbered("w%d is a ", 300), numbered("v%d is a ", 300), nil).Edits, 300)
}

func TestChangesAreBounded(t *testing.T) {
	long := strings.Repeat("é Al Rowe ", 2000)
	c := diff.Compare("{"+numbered(`"k%d":1,`, 50)+`"a":0}`, "{"+numbered(`"k%d":2,`, 50)+`"a":"`+long+`"}`, prose.NewPhrases([]string{"Al Rowe"}))
	changes, more := c.Changes()
	assert.Len(t, changes, 20)
	assert.Equal(t, 31, more)
	assert.Regexp(t, `^"(é Al Rowe ){30,40}(é ?)?…$`, changes[0].New)
	encoded, err := json.Marshal(changes[1])
	require.NoError(t, err)
	assert.JSONEq(t, `{"path":"k0","old":"1","new":"2"}`, string(encoded))

	deep := func(leaf string) string { return strings.Repeat("[", 5000) + leaf + strings.Repeat("]", 5000) }
	c = diff.Compare(deep("1"), deep("2"), nil)
	assert.Len(t, c.Edits, 1)
	assert.Less(t, len(c.After), 15_000)
}

// Applying the edits to one text gives the other.
func FuzzWords(f *testing.F) {
	f.Add("a b. c\nd", "a [x] é. -1 c")
	f.Add(numbered("%d a ", 400), numbered("a %d. ", 300))
	f.Fuzz(func(t *testing.T, before, after string) {
		c := diff.Compare(before, after, prose.NewPhrases([]string{"a b"}))
		if c.IsJSON {
			return
		}
		patched, at := "", 0
		for _, edit := range c.Edits {
			patched, at = patched+before[at:edit.Before.Start]+edit.After.Of(after), edit.Before.End
		}
		require.Equal(t, after, patched+before[at:])
		changes, _ := c.Changes()
		require.True(t, utf8.ValidString(fmt.Sprint(changes)))
	})
}

func TestLayoutsKeepTheValuesAndEditsMeanADifference(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var value func(depth int) any
	value = func(depth int) any {
		items, members := []any{}, map[string]any{}
		if depth == 0 {
			return []any{nil, true, "", "a b", "a \"c\""}[random.IntN(5)]
		}
		for range random.IntN(5) {
			items = append(items, value(random.IntN(depth)))
			members[fmt.Sprint(random.IntN(3))] = items[len(items)-1]
		}
		return []any{items, items, members}[random.IntN(3)]
	}
	for range 3000 {
		before, after := string(jsonvalue.Encode(value(3))), string(jsonvalue.Encode(value(3)))
		c := diff.Compare(before, after, nil)
		require.JSONEq(t, before, c.Before)
		require.JSONEq(t, after, c.After)
		require.Equal(t, before == after, len(c.Edits) == 0, "%s\n%s", before, after)
	}
}

// BenchmarkUnlike shows that the worst input costs in step with its size.
func BenchmarkUnlike(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		for name, values := range map[string][2]string{
			"words": {numbered("a%d ", n), numbered("b%d ", n)},
			"items": {"[" + numbered(`{"a":%d},`, n) + "0]", "[" + numbered(`{"b":%d},`, n/2) + "0]"},
		} {
			b.Run(fmt.Sprint(name, n), func(b *testing.B) {
				b.SetBytes(int64(len(values[0]) + len(values[1])))
				for b.Loop() {
					diff.Compare(values[0], values[1], nil)
				}
			})
		}
	}
}
