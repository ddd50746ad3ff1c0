package viewer

import (
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/store"
)

var anyLink = regexp.MustCompile(`href="([^"]*)"`)

// assertLinksLeadSomewhere follows each link to its anchor, from a page and from all that it
// leads to. Of the pages that differ only in their parameters' values, it reads the links of one.
func (f *fixture) assertLinksLeadSomewhere(start string) (reached []string) {
	f.t.Helper()
	pages, kinds := map[string]string{start: f.html(start)}, map[string]bool{}
	for waiting := []string{start}; len(waiting) > 0; waiting = waiting[1:] {
		from, err := url.Parse(waiting[0])
		require.NoError(f.t, err)
		for _, found := range anyLink.FindAllStringSubmatch(pages[waiting[0]], -1) {
			to, err := from.Parse(html.UnescapeString(found[1]))
			require.NoError(f.t, err)
			address := to.RequestURI()
			if _, isRead := pages[address]; !isRead {
				response := f.send(http.MethodGet, address, nil)
				assert.Equal(f.t, http.StatusOK, response.Code, "%s leads to %s", from, to)
				pages[address] = response.Body.String()
				if kind := fmt.Sprint(to.Path, slices.Sorted(maps.Keys(to.Query()))); !kinds[kind] && len(to.Query()) <= 2 {
					kinds[kind], waiting = true, append(waiting, address)
				}
			}
			assert.True(f.t, to.Fragment == "" || strings.Contains(pages[address], `id="`+to.Fragment+`"`), "%s leads to %s, which has no such part", from, to)
		}
	}
	return slices.Collect(maps.Keys(pages))
}

func TestNoLinkIsDeadAfterAPruneAndAnErasure(t *testing.T) {
	for _, where := range []string{"local", "team server"} {
		t.Run(where, func(t *testing.T) {
			f := newFixture(t)
			erased, kept := f.record("Erase me"), f.record("Keep me")
			f.pinTurns("", url.Values{"case": {erased.ID, kept.ID}})
			if where != "local" {
				f.Project = nil
			}
			plan := of(erased, kept, benchmark.Case{ID: "rec_elsewhere", Stratum: "refunds", Role: benchmark.Blocking, Weight: 1})
			f.run("run_old", plan, right)
			f.setBaseline("ver_1", "run_old")
			f.openChannel("listNotes")
			plan.Baseline = "run_old"
			f.run("run_new", plan, wrong)
			f.keepVerdict("run_new")
			f.runAs(store.Run{ID: "run_again", Follows: "run_new", Plan: plan}, wrong)
			fork := suite.NewHeader(suite.KindFork)
			fork.Recording = erased.ID
			f.run(fork.ID+"_1", of(erased), right)
			require.NoError(t, f.db.AddSuiteResult(t.Context(), suite.NewFork(fork, 0, []suite.Branch{{RunID: fork.ID + "_1", Case: replayed(erased.ID, 0, "Pay $2.")}})))
			gate := f.gate(suite.Definition{}, replayed(erased.ID, 0, "Pay $20."), replayed(kept.ID, 9, "Pay $20."))
			assert.Subset(t, f.assertLinksLeadSomewhere("/"), []string{gate, resultPath(fork.ID), RunPath("run_old"), casePath("run_new", erased.ID), recordingPath(erased.ID)})

			f.eraseRecording(erased.ID)
			assert.NotContains(t, f.assertLinksLeadSomewhere("/"), recordingPath(erased.ID))
			for _, keep := range [][]string{{"run_new"}, nil} {
				pruned, err := f.db.Prune(t.Context(), store.Retention{Before: time.Now(), Keep: keep})
				require.NoError(t, err)
				require.NotEmpty(t, pruned.Runs)
				assert.Contains(t, f.assertLinksLeadSomewhere("/"), gate)
			}
		})
	}
}
