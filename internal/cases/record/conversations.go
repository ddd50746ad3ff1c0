package record

import (
	"bytes"
	"cmp"
	"slices"
)

// A longer conversation is recorded in stretches, to bound the memory for one.
const (
	maxConversationTraces = 200
	maxConversationBytes  = 64 << 20
)

// conversationsOf groups traces that share a session id, or where one's request
// repeats or names another's answer. Each group is in order of time.
func conversationsOf(outlines []*outline) [][]*outline {
	slices.SortFunc(outlines, func(a, b *outline) int {
		if a.start == b.start && a.isLogged && b.isLogged {
			return cmp.Compare(a.fragments[0].offset, b.fragments[0].offset)
		}
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.depth, b.depth), bytes.Compare(a.fragments[0].trace[:], b.fragments[0].trace[:]))
	})
	var groups [][]*outline
	var sizes []int
	bySession, open := map[uint64]*outline{}, map[uint64][]*outline{}
	claim := func(key uint64, o *outline) *outline {
		for waiting := open[key]; len(waiting) > 0; waiting = open[key] {
			earlier := waiting[len(waiting)-1]
			if o.session != 0 && earlier.session != 0 && !earlier.continued {
				return nil // another session that happens to read alike
			}
			if open[key] = waiting[:len(waiting)-1]; !earlier.continued {
				return earlier
			}
		}
		return nil
	}
	byResponse, byRetold := map[uint64]*outline{}, map[uint64]*outline{}
	for _, o := range outlines {
		byResponse[o.previous] = nil // only those that are named are kept
	}
	onlyThread := settleThreads(outlines)
	spelledOut := map[*outline]point{}
	for _, o := range outlines {
		earlier := cmp.Or(byResponse[o.previous], bySession[o.session])
		if earlier == nil && o.thread == continuesThread && o.session == 0 {
			earlier = onlyThread
		}
		for _, key := range append(o.resumes.keys(), o.answered, o.retold) {
			if earlier == nil {
				earlier = claim(key, o)
			}
		}
		if o.retold != 0 { // an agent that drops a failed step from its history goes on from the same call twice
			earlier, byRetold[o.retold] = cmp.Or(earlier, byRetold[o.retold]), o
		}
		o.follows = earlier
		size := sizeOf(o.fragments)
		if earlier != nil && len(groups[earlier.conversation]) < maxConversationTraces && sizes[earlier.conversation]+size <= maxConversationBytes {
			o.conversation, earlier.continued = earlier.conversation, true
		} else {
			o.conversation, groups, sizes = len(groups), append(groups, nil), append(sizes, 0)
		}
		groups[o.conversation] = append(groups[o.conversation], o)
		sizes[o.conversation] += size
		if o.session != 0 {
			bySession[o.session] = o
		}
		keys := append(o.leaves.keys(), o.asked)
		if named := byResponse[o.previous]; named != nil { // the next turn may repeat what the provider held for this one
			spelledOut[o] = o.leaves.after(cmp.Or(spelledOut[named], named.leaves))
			keys = append(keys, spelledOut[o].keys()...)
		}
		for _, key := range keys {
			if key != 0 {
				open[key] = append(open[key], o)
			}
		}
		for _, response := range o.responses {
			if _, isNamed := byResponse[response.id]; isNamed {
				byResponse[response.id] = o
			}
		}
	}
	return groups
}

// settleThreads decides which traces continue a thread. If the input is one
// thread from its start, it returns the trace that opens it.
func settleThreads(outlines []*outline) *outline {
	var opening []*outline
	for _, o := range outlines {
		if o.thread == opensThread {
			opening = append(opening, o)
		}
	}
	isOne, isFirst := len(opening) == 1, true
	for _, o := range outlines {
		if o.thread == mayContinueThread && (len(opening) > 0 || (o.session == 0 && !isFirst)) {
			o.thread, isOne = continuesThread, isOne && !isFirst
		}
		isFirst = isFirst && o.thread == noThread
	}
	if isOne {
		return opening[0]
	}
	return nil
}
