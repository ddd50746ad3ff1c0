package suite

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/base/terminal"
)

func reworded(id, recorded, sent string) Case {
	c := Case{Recording: id, Findings: []Finding{{Kind: ChangedRequest, Path: PathSystem}, {Step: 2, Kind: ChangedRequest, Path: PathSystem}}}
	c.Diffs = []Diff{NewDiff(c.Findings[0], recorded, sent, false, nil)}
	c.Judge(nil)
	return c
}

func TestOneEditInManyRecordingsIsOneChange(t *testing.T) {
	cases := []Case{reworded("rec_odd", "Pay $50.", "Pay $20."), {Recording: "rec_old", Findings: []Finding{{Kind: ChangedRequest, Path: PathSystem}}}}
	for i := range 200 {
		cases = append(cases, reworded(fmt.Sprint("rec_", i), fmt.Sprintf("Shop %d pays $200.", i), fmt.Sprintf("Shop %d pays $20.", i)))
	}
	var text strings.Builder
	out := terminal.NewTable(&text)
	assert.False(t, WriteChanges(out, &Gate{Cases: cases}, ""))
	require.NoError(t, out.Flush())
	assert.Equal(t, `
What changed, as [-recorded-]{+sent+}:
  changed request at system, in 202 recordings
    in 200 recordings, such as rec_0:
      Shop 0 pays [-$200-]{+$20+}.
    in rec_odd:
      Pay [-$50-]{+$20+}.
    no text is kept for 1 recording
`, text.String())
}

func TestDiffsAreBounded(t *testing.T) {
	long := strings.Repeat("Be kind to all. ", 5000)
	d := reworded("rec_1", long+"Pay $200.", long+"Pay $20.").Diffs[0]
	assert.False(t, d.IsWhole())
	assert.Equal(t, "$20", d.Changes[0].New)

	var budget DiffBudget
	trim := func(d Diff) []Diff {
		c := Case{Diffs: []Diff{d}}
		budget.Trim(&c)
		return c.Diffs
	}
	wide := reworded("rec_1", strings.Repeat("a. same. ", 20)+long[:60_000], strings.Repeat(strings.Repeat("b ", 100)+". same. ", 20)+long[:50_000]).Diffs[0]
	assert.True(t, trim(wide)[0].IsWhole())
	assert.False(t, trim(wide)[0].IsWhole(), "a repeat has only its changes")
	for range 5000 {
		trim(wide)
	}
	assert.Empty(t, trim(wide))
	for i := range 5000 {
		wide.Edit = fmt.Sprint(i)
		if kept := trim(wide); i == 0 {
			assert.True(t, kept[0].IsWhole(), "repeats leave room for a new edit")
		}
	}
	assert.Empty(t, trim(wide))
	assert.LessOrEqual(t, budget.fresh+budget.repeats, 16<<20)
}

func TestComparePastGates(t *testing.T) {
	clean := func(id string) Case { return Case{Recording: id, Outcome: Clean} }
	gate := func(id string, cases ...Case) *Gate {
		return NewGate(Header{ID: id, Revision: 1}, Definition{Name: "nightly"}, cases)
	}
	a := gate("a", clean("gone"), clean("breaks"), reworded("mends", "x", "y"), reworded("shifts", "x", "y"), clean("stays"))
	b := gate("b", clean("stays"), reworded("shifts", "x", "z"), clean("mends"), reworded("breaks", "x", "z"), clean("new"))
	c := CompareGates(a, b, nil)
	assert.Equal(t, "A against B: 1 regressed, 1 fixed, 2 unchanged", c.Summary)
	var text strings.Builder
	require.NoError(t, c.WriteText(&text))
	assert.Regexp(t, `(?s)breaks  regressed.*B +diverged +step 0.*mends  fixed.*A +diverged +step 0.*shifts  unchanged.*another way.*gone  only in A.*new  only in B.*FAILED`, text.String())
	assert.NotContains(t, text.String(), "stays")

	for want, change := range map[string]func(*Gate){
		"":                            func(g *Gate) { g.Entry, g.MaxDivergence = "rewrite:run", 1 },
		"one and the same":            func(g *Gate) { g.ID = "a" },
		"different suites":            func(g *Gate) { g.Suite = "other" },
		"different definitions":       func(g *Gate) { g.Revision++ },
		"intended different changes":  func(g *Gate) { g.Intended = []string{PathSystem} },
		"have no recording in common": func(g *Gate) { g.Cases[0].Recording = "other" },
	} {
		b := gate("b", clean("stays"))
		change(b)
		c := CompareGates(a, b, nil)
		assert.Equal(t, want == "", c.Passed, want)
		assert.Contains(t, c.Verdict(), want)
	}
}
