package pin

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// sample draws n cases, or all if n is 0, and keeps their order. It takes a
// turn of each conversation before a second of any, since those say less.
func sample(cases []benchmark.Case, n int, seed uint64) []benchmark.Case {
	if n == 0 || n >= len(cases) {
		return cases
	}
	turns := map[string]int{}
	drawn := drawOrder(cases, seed, func(c benchmark.Case) []int {
		key := c.Stratum + "\x00" + c.Conversation
		turns[key]++
		return []int{turns[key]}
	})
	chosen := byID(drawn[:n])
	return slices.DeleteFunc(slices.Clone(cases), func(c benchmark.Case) bool { return chosen[c.ID].ID == "" })
}

// drawOrder puts first one case of each stratum, and then the rest in proportion
// to the strata's sizes. It shows the cases to lateness in a seeded order, and
// within a stratum takes first those that it scores lowest.
//
// That order comes from a hash of each id, so new recordings displace few of
// the cases that an earlier draw chose.
func drawOrder(cases []benchmark.Case, seed uint64, lateness func(benchmark.Case) []int) []benchmark.Case {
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

	order := make([]benchmark.Case, len(tickets))
	for i, t := range tickets {
		order[i] = t.Case
	}
	return order
}
