package record

import (
	"cmp"
	"hash/maphash"
	"math"
	"slices"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// outline is the little that stays in memory of a trace, to find the others of
// its conversation.
type outline struct {
	fragments []fragment
	// start is that of the first model call, and end that of the last.
	start, end pcommon.Timestamp
	// depth counts the answers that the first request repeats.
	depth   int
	session uint64
	// resumes is the point in a conversation that the trace's first request
	// picks up from, and leaves the point that its last answer reaches.
	resumes, leaves point
	// previous is a hash of the provider's id for the answer that the trace goes on from.
	// Asked and answered are hashes of the call that it ends with, and that it starts with the result of.
	previous, asked, answered uint64
	// retold is a hash of the last call that the first request repeats, if it does so as text.
	retold    uint64
	thread    thread
	hasPrompt bool
	responses []response
	// isBare marks a trace of one model call and nothing else.
	isBare, isLogged, isAside bool

	// heard is set for a Listener's call.
	heard *heard

	follows      *outline
	conversation int
	continued    bool
}

// thread says what a trace does with a thread of Anthropic's, whose spans name none.
type thread uint8

const (
	noThread thread = iota
	opensThread
	// Only the request that opens a thread has the system prompt, but an agent may have none.
	mayContinueThread
	continuesThread
)

// point is a hash of what the user has said and of the latest answer. Its exact
// form adds the ids of that answer's calls, which not every dialect repeats.
// Of a logged request, whole is a hash of every message, and prompted one of the system prompt too.
type point struct {
	loose, exact, whole, prompted uint64
	// said is the user's share, a polynomial, so that earlier messages can be put in front at this scale.
	said, scale uint64
}

// keys lists the forms from the surest on.
func (p point) keys() []uint64 { return []uint64{p.prompted, p.whole, p.exact, p.loose} }

// within adds what tells apart two customers who say the same words, where calls have no ids.
func (p point) within(c *modelCall, messages []genai.Message) point {
	if c.IsLogged() && len(messages) > 0 {
		p.whole = wholePoint("", messages)
		p.prompted = p.whole + systemHash(c) + 1
	}
	return p
}

func wholePoint(opening string, messages []genai.Message) uint64 {
	var hash maphash.Hash
	hash.SetSeed(pointSeed)
	_, _ = hash.WriteString(opening) // it never fails
	for _, message := range messages {
		for _, part := range message.Parts {
			text := strings.TrimSpace(part.Value.Text)
			switch part.Kind {
			case genai.PartCall:
				args, _ := jsonvalue.Parse(argsJSON(part.Value))
				_, _ = hash.WriteString("\x00" + part.CallID + part.Tool + jsonvalue.Canonical(args))
			case genai.PartText, genai.PartResult:
				_, _ = hash.WriteString(text)
			default:
			}
		}
	}
	return hash.Sum64()
}

var pointSeed = maphash.MakeSeed()

func pointAfter(history, answer []genai.Message) point {
	const base = 1099511628211 // any large odd number
	p := point{scale: 1}
	for _, message := range history {
		if message.Role == genai.User {
			p.said, p.scale = p.said*base+maphash.String(pointSeed, textOf(message)), p.scale*base
		}
	}
	var hash maphash.Hash
	hash.SetSeed(pointSeed)
	_, _ = hash.WriteString("\x00" + textOf(answer...)) // it never fails
	p.loose = p.said + hash.Sum64()
	for _, call := range (genai.Messages{List: answer}).Calls() {
		_, _ = hash.WriteString("\x00" + call.CallID)
	}
	p.exact = p.said + hash.Sum64() + 1
	return p
}

// after gives the point as if its request had repeated the conversation up to an earlier one.
func (p point) after(earlier point) point {
	shift := earlier.said * p.scale
	return point{loose: p.loose + shift, exact: p.exact + shift, said: p.said + shift}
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
	calls := slices.DeleteFunc(slices.Clone(t.calls), func(c *modelCall) bool { return c.isAside() })
	if o.isAside = len(calls) == 0; o.isAside {
		calls = t.calls
	}
	first, last := calls[0], calls[len(calls)-1]
	link := first.link()
	o.start, o.resumes, o.leaves, o.isLogged = t.calls[0].start, resumedAt(first.request().List), last.leavesAt(), first.IsLogged()
	_, resumed := lastRun(first.request().List, genai.Assistant)
	o.resumes = o.resumes.within(first, first.request().List[:resumed])
	if last.IsLogged() {
		o.leaves = o.leaves.within(last, slices.Concat(last.request().List, last.answer().List))
	}
	o.depth, o.end = len(first.shown()), t.calls[len(t.calls)-1].end
	o.session, o.previous, o.asked = hashOf(cmp.Or(t.session(sessionKey), link.Conversation)), hashOf(link.Previous), leastID(last.answer().Calls())
	if shown := first.shown(); len(shown) == 0 {
		o.answered = leastID(resultsIn(first.request().List))
	} else {
		written, _ := genai.WrittenCalls(shown[len(shown)-1].answer)
		o.retold = leastID(written)
	}
	switch {
	case !link.Threaded || o.answered != 0:
	case first.system() != "" || len(first.shown()) > 0:
		o.thread = opensThread
	default:
		o.thread = mayContinueThread
	}
	o.responses, o.isBare = nil, len(t.calls) == 1 && len(first.reports) == len(t.nodes)
	for _, call := range t.calls {
		if call.ResponseID != "" {
			o.responses = append(o.responses, response{hashOf(call.ResponseID), call.start, call.end})
		}
	}
}

func hashOf(id string) uint64 {
	if id == "" {
		return 0
	}
	return maphash.String(pointSeed, id)
}

// leastID stands for a set of parallel calls, whose results may come in any order.
func leastID(parts []genai.Part) (least uint64) {
	for _, part := range parts {
		least = min(cmp.Or(least, math.MaxUint64), hashOf(part.CallID))
	}
	return least
}

// response is a hash of the provider's id for an answer, and when it was awaited.
type response struct {
	id         uint64
	start, end pcommon.Timestamp
}
