package record

import (
	"cmp"
	"slices"
)

// withoutRetries leaves out each answer that the agent did not take, and asked for again.
// Two customers may send the same request too, so it counts the calls that go on from each.
func withoutRetries(outlines []*outline) []*outline {
	slices.SortFunc(outlines, func(a, b *outline) int { return cmp.Compare(a.start, b.start) })
	takers, givers, alike := tally{}, tally{}, map[uint64][]*outline{}
	for _, o := range outlines {
		takers.add(o.takes(), 1)
		givers.add(o.gives(), 1)
		alike[o.heard.request] = append(alike[o.heard.request], o)
	}
	isTaken := map[*outline]bool{}
	for _, o := range slices.Backward(outlines) {
		if isTaken[o] = takers.most(o.gives()) > 0 || o.heard.isDelivered; isTaken[o] {
			takers.add(o.gives(), -1)
		}
	}
	isRetried := map[*outline]bool{}
	for _, same := range alike {
		surplus := 0
		if h, given := same[0].heard, givers.most(same[0].takes()); h.isMidTurn && given > 0 {
			surplus = len(same) - given
		}
		for i, o := range same[:len(same)-1] {
			if !isTaken[o] && (surplus > 0 || o.heard.asksForTools || same[i+1].heard.isDelivered) {
				isRetried[o], surplus = true, surplus-1
			}
		}
	}
	return slices.DeleteFunc(outlines, func(o *outline) bool { return isRetried[o] })
}

// takes lists the hashes by which a request may go on from an answer, and gives those of its own answer.
func (o *outline) takes() []uint64 { return []uint64{o.resumes.whole, o.previous, o.heard.resultsOf} }

func (o *outline) gives() []uint64 {
	keys := []uint64{o.leaves.whole, o.asked}
	for _, response := range o.responses {
		keys = append(keys, response.id)
	}
	return keys
}

type tally map[uint64]int

func (t tally) add(keys []uint64, n int) {
	for _, key := range keys {
		if key != 0 {
			t[key] += n
		}
	}
}

func (t tally) most(keys []uint64) (most int) {
	for _, key := range keys {
		most = max(most, t[key])
	}
	return most
}
