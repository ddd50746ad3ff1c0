package record

import (
	"bytes"
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// outline is the little that stays in memory of a trace, to find the others of
// its conversation.
type outline struct {
	fragments []fragment
	start     pcommon.Timestamp
	session   uint64
	// resumes is the point in a conversation that the trace's first request
	// picks up from, and leaves the point that its last answer reaches.
	resumes, leaves point
	hasPrompt       bool
	responses       []response
	// isBare marks a trace of one model call and nothing else.
	isBare bool

	conversation int
	continued    bool
}

// point is a hash of what the user has said and of the latest answer. Its exact
// form adds the ids of that answer's calls, which not every dialect repeats.
type point struct{ loose, exact uint64 }

var pointSeed = maphash.MakeSeed()

func pointAfter(history, answer []genai.Message) point {
	var hash maphash.Hash
	hash.SetSeed(pointSeed)
	for _, message := range history {
		if message.Role == genai.User {
			_, _ = hash.WriteString(textOf(message) + "\x00") // it never fails
		}
	}
	_, _ = hash.WriteString(textOf(answer...))
	p := point{loose: hash.Sum64()}
	for _, call := range (genai.Messages{List: answer}).Calls() {
		_, _ = hash.WriteString("\x00" + call.CallID)
	}
	p.exact = hash.Sum64() + 1
	return p
}

func textOf(messages ...genai.Message) string {
	var text strings.Builder
	for _, message := range messages {
		for _, part := range message.Parts {
			if part.Kind == genai.PartText {
				text.WriteString(strings.TrimSpace(part.Value.Text))
			}
		}
	}
	return text.String()
}

// lastRun returns where the last run of messages with a role starts and ends.
func lastRun(messages []genai.Message, role string) (start, end int) {
	end = len(messages)
	for end > 0 && messages[end-1].Role != role {
		end--
	}
	for start = end; start > 0 && messages[start-1].Role == role; {
		start--
	}
	return start, end
}

func resumedAt(request []genai.Message) point {
	if start, end := lastRun(request, genai.Assistant); end > 0 {
		return pointAfter(request[:start], request[start:end])
	}
	return point{}
}

func (c *modelCall) leavesAt() point { return pointAfter(c.request().List, c.answer().List) }

func (o *outline) summarize(t *trace, sessionKey string) {
	first, last := t.calls[0], t.calls[len(t.calls)-1]
	o.start, o.resumes, o.leaves = first.start, resumedAt(first.request().List), last.leavesAt()
	if session := t.session(sessionKey); session != "" {
		o.session = maphash.String(pointSeed, session)
	}
	o.responses, o.isBare = nil, len(t.calls) == 1 && len(first.reports) == len(t.nodes)
	for _, call := range t.calls {
		if call.ResponseID != "" {
			o.responses = append(o.responses, response{maphash.String(pointSeed, call.ResponseID), call.start, call.end})
		}
	}
}

// response is a hash of the provider's id for an answer, and when it was awaited.
type response struct {
	id         uint64
	start, end pcommon.Timestamp
}

// absorbEchoes moves a bare model call into the trace that reports it too. With
// no span around both, a second instrumentation starts a trace for each call.
func absorbEchoes(outlines []*outline) (rest []*outline, grown map[*outline]bool) {
	echoes, absorbed, grown := map[uint64]*outline{}, map[*outline]bool{}, map[*outline]bool{}
	for _, o := range outlines {
		if o.isBare && len(o.responses) == 1 {
			echoes[o.responses[0].id] = o
		}
	}
	for _, o := range outlines {
		for _, own := range o.responses {
			echo := echoes[own.id]
			if !o.isBare && echo != nil && !absorbed[echo] && echo.responses[0].start <= own.end && own.start <= echo.responses[0].end {
				// Clipped, since the fragments of all traces share one array.
				o.fragments, o.hasPrompt = append(slices.Clip(o.fragments), echo.fragments...), o.hasPrompt || echo.hasPrompt
				absorbed[echo], grown[o] = true, true
			}
		}
	}
	return slices.DeleteFunc(outlines, func(o *outline) bool { return absorbed[o] }), grown
}

// A longer conversation is recorded in stretches, to bound the memory for one.
const (
	maxConversationTraces = 200
	maxConversationBytes  = 64 << 20
)

// conversationsOf groups traces that share a session id, or where one's request
// repeats another's answer. Each group is in order of time.
func conversationsOf(outlines []*outline) [][]*outline {
	slices.SortFunc(outlines, func(a, b *outline) int {
		return cmp.Or(cmp.Compare(a.start, b.start), bytes.Compare(a.fragments[0].trace[:], b.fragments[0].trace[:]))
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
	for _, o := range outlines {
		earlier := bySession[o.session]
		for _, key := range []uint64{o.resumes.exact, o.resumes.loose} {
			if earlier == nil {
				earlier = claim(key, o)
			}
		}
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
		open[o.leaves.exact], open[o.leaves.loose] = append(open[o.leaves.exact], o), append(open[o.leaves.loose], o)
	}
	return groups
}
