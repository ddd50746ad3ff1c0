package pin

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// sample draws n cases, or all if n is 0, and keeps their order. It takes a
// turn of each conversation before a second of any, since those say less.
func sample(cases []benchmark.Case, n int, seed uint64) []benchmark.Case {
	if n == 0 || n >= len(cases) {
		return cases
	}
	turns := map[string]int{}
	chosen := draw(cases, n, seed, func(c benchmark.Case) []int {
		key := c.Stratum + "\x00" + c.Conversation
		turns[key]++
		return []int{turns[key]}
	})
	return slices.DeleteFunc(slices.Clone(cases), func(c benchmark.Case) bool { return !chosen[c.ID] })
}

// markSmoke picks the n cases that would notice the most: blocking ones first,
// then one for each tool, then one for each sequence of tools. Where n covers
// the version it marks none, which means the same.
func markSmoke(cases []benchmark.Case, recordings source.Recordings, n int) {
	var chosen map[string]bool
	if n < len(cases) {
		seen := map[[4]string]int{}
		chosen = draw(cases, n, 0, func(c benchmark.Case) []int {
			count := func(kind, name string) int {
				key := [4]string{c.Stratum, string(c.Role), kind, name}
				seen[key]++
				return seen[key]
			}
			tools := toolsOf(recordings.Open(c.ID))
			tracking, noNewTool := 0, 1
			if c.Role == benchmark.Tracking {
				tracking = 1
			}
			for _, tool := range tools {
				if count("tool", tool) == 1 {
					noNewTool = 0
				}
			}
			return []int{tracking, noNewTool, count("path", strings.Join(tools, "\x00"))}
		})
	}
	for i := range cases {
		cases[i].Smoke = chosen[cases[i].ID]
	}
}

// draw chooses n cases: one of each stratum, and the rest in proportion to the
// strata's sizes. It shows the cases to lateness in a seeded order, and within
// a stratum takes first those that it scores lowest.
//
// That order comes from a hash of each id, so new recordings displace few of
// the cases that an earlier draw chose.
func draw(cases []benchmark.Case, n int, seed uint64, lateness func(benchmark.Case) []int) map[string]bool {
	type ticket struct {
		benchmark.Case
		lot      string
		lateness []int
		place    int // in its stratum
	}
	tickets := make([]ticket, len(cases))
	for i, c := range cases {
		tickets[i] = ticket{Case: c, lot: benchmark.Hash(fmt.Appendf(nil, "%d %s", seed, c.ID))}
	}
	slices.SortFunc(tickets, func(a, b ticket) int { return cmp.Compare(a.lot, b.lot) })
	for i := range tickets {
		tickets[i].lateness = lateness(tickets[i].Case)
	}
	slices.SortStableFunc(tickets, func(a, b ticket) int { return slices.Compare(a.lateness, b.lateness) })
	size := map[string]int{}
	for i, t := range tickets {
		tickets[i].place = size[t.Stratum]
		size[t.Stratum]++
	}
	// By place/size, so that every stratum is drawn on at the same rate.
	slices.SortStableFunc(tickets, func(a, b ticket) int {
		return cmp.Compare(int64(a.place)*int64(size[b.Stratum]), int64(b.place)*int64(size[a.Stratum]))
	})

	chosen := make(map[string]bool, n)
	for _, t := range tickets[:n] {
		chosen[t.ID] = true
	}
	return chosen
}
