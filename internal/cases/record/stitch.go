package record

import (
	"cmp"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// A Listener's calls come one to a trace, with nothing around them. Stitching works out from
// their times and texts what spans would have shown, and adds those spans: which call ran inside a
// tool, and which beside a turn. The rest of the package then reads them as it reads any trace.

// heard is what stitching keeps in memory of a call.
type heard struct {
	// system is a hash of the prompt, and request one of all that was sent.
	system, request uint64
	// resultsOf is a hash of the calls whose results end the request.
	resultsOf                                   uint64
	isMidTurn, asksForTools, hasTools, handsOff bool
	isDelivered                                 bool
	// tops are the spans of the outline that have no parent.
	tops []pcommon.SpanID
}

func hear(c *modelCall) *heard {
	request := c.request().List
	start, _ := lastRun(request, genai.Tool)
	h := &heard{
		system: systemHash(c), request: wholePoint(c.system()+c.link().Previous+c.link().Conversation, request),
		isMidTurn:    len(request) > 0 && request[len(request)-1].Role == genai.Tool,
		asksForTools: c.asksForTools() && !c.answersThroughTool(), tops: []pcommon.SpanID{c.span.SpanID()},
		handsOff: slices.ContainsFunc(c.answer().Calls(), func(call genai.Part) bool { return c.offersHandOff(call.Tool) }),
		hasTools: slices.ContainsFunc(c.definitions(), func(d genai.Definition) bool { return !genai.IsAnswerTool(d.Name) && !c.forcesAnswer(d.Name) }),
	}
	if h.isMidTurn {
		h.resultsOf = leastID(resultsIn(request[start:]))
	}
	_, h.isDelivered = c.Delivery()
	return h
}

// systemHash disregards digits, since a prompt may tell the time.
func systemHash(c *modelCall) uint64 {
	return hashOf(strings.Join(strings.FieldsFunc(c.system(), unicode.IsDigit), ""))
}

// errand is the calls that one prompt led to: a turn, a sub-agent's work or a side call.
type errand struct {
	calls []*outline
	// isPlaced says that it is now part of another.
	isPlaced bool
}

func (e *errand) first() *outline { return e.calls[0] }
func (e *errand) last() *outline  { return e.calls[len(e.calls)-1] }

func (e *errand) has(test func(*heard) bool) bool {
	return slices.ContainsFunc(e.calls, func(o *outline) bool { return test(o.heard) })
}

func (e *errand) isDelivered() bool { return e.has(func(h *heard) bool { return h.isDelivered }) }
func (e *errand) hasTools() bool    { return e.has(func(h *heard) bool { return h.hasTools }) }

func (e *errand) uses(system uint64) bool {
	return e.has(func(h *heard) bool { return h.system == system })
}

// precedes allows for an agent that goes on at a stream's last event, before the call has ended.
func (o *outline) precedes(later *outline) bool {
	return o.start < later.start && o.end <= later.start+pcommon.Timestamp(50*time.Millisecond)
}

// mostNearby bounds the search for the errand that another belongs to.
const mostNearby = 64

type stitcher struct {
	*recorder
	errands []*errand
	grown   map[*outline]bool
	failure error
}

// stitch returns the outlines that are turns' own, with the others inside them.
func (r *recorder) stitch(outlines []*outline) ([]*outline, error) {
	s := stitcher{recorder: r, grown: map[*outline]bool{}, errands: errandsOf(withoutRetries(outlines))}
	for i := range s.errands {
		s.joinHandOff(i)
	}
	for i := range slices.Backward(s.errands) { // the innermost first
		s.nestInTool(i)
	}
	s.placeSideCalls()
	outlines = nil
	for _, e := range s.errands {
		if !e.isPlaced {
			outlines = append(outlines, e.calls...)
		}
	}
	for _, o := range outlines {
		if o.continued = false; s.grown[o] {
			t, err := r.load(o.fragments)
			if err != nil {
				return nil, err
			}
			o.summarize(t, r.options.Session)
		}
	}
	return outlines, s.failure
}

func errandsOf(outlines []*outline) (errands []*errand) {
	conversationsOf(outlines) // it sorts them, and finds the one that each follows
	endingWith := map[*outline]*errand{}
	for _, o := range outlines {
		e := endingWith[o.follows]
		if e == nil || !o.heard.isMidTurn {
			e = &errand{}
			errands = append(errands, e)
		} else {
			delete(endingWith, o.follows)
		}
		e.calls, endingWith[o] = append(e.calls, o), e
	}
	return errands
}

// call reads an outline's own call, whatever has been added to it.
func (s *stitcher) call(o *outline) *modelCall {
	t, err := s.load(o.fragments[:1])
	if s.failure = cmp.Or(s.failure, err); err != nil {
		return newModelCall(&trace{}, &node{View: blankView(), span: ptrace.NewSpan()})
	}
	return t.calls[0]
}

// adopt moves a guest's spans into the host's trace.
func (s *stitcher) adopt(host, guest *outline) {
	host.fragments, s.grown[host] = slices.Concat(host.fragments, guest.fragments), true
}

// enclose moves an errand's spans under a new one in the host's trace.
func (s *stitcher) enclose(host *outline, guest *errand, describe func(ptrace.Span)) {
	var outer, inner pcommon.SpanID
	_, _ = rand.Read(outer[:]) // it never fails
	_, _ = rand.Read(inner[:])
	traces, top := piece(host.fragments[0].trace, outer) // a tool at the top would pass for the caller of the agent
	spans := traces.ResourceSpans().At(0).ScopeSpans().At(0).Spans()
	around := spans.AppendEmpty()
	around.SetSpanID(inner)
	around.SetParentSpanID(outer)
	describe(around)
	for _, span := range []ptrace.Span{top, around} {
		span.SetStartTimestamp(guest.first().start)
		span.SetEndTimestamp(guest.last().end)
	}
	for _, o := range guest.calls {
		s.adopt(host, o)
		for _, id := range o.heard.tops {
			span := spans.AppendEmpty()
			span.SetSpanID(id)
			span.SetParentSpanID(inner)
		}
	}
	data, err := (&ptrace.ProtoMarshaler{}).MarshalTraces(traces)
	added, putErr := s.put(s.placeOf(host.fragments[0]), data)
	host.fragments, host.heard.tops = append(host.fragments, added), append(host.heard.tops, outer)
	s.failure, guest.isPlaced = errors.Join(s.failure, err, putErr), true
}

// append makes the guest's calls go on with an errand, though its first request does not repeat that.
func (s *stitcher) append(e, guest *errand) {
	host := e.last()
	s.adopt(host, guest.first())
	host.heard.tops, host.heard.handsOff = append(host.heard.tops, guest.first().heard.tops...), guest.first().heard.handsOff
	host.heard.isDelivered, host.end = guest.first().heard.isDelivered, guest.first().end
	e.calls, guest.isPlaced = append(e.calls, guest.calls[1:]...), true
}

// joinHandOff finds the hand-off before an errand whose agent was told the conversation in other words, as ADK's are.
func (s *stitcher) joinHandOff(i int) {
	guest := s.errands[i]
	for _, e := range slices.Backward(s.errands[max(0, i-mostNearby):i]) {
		if last := e.last(); !e.isPlaced && last.heard.handsOff && last.precedes(guest.first()) && last.heard.system != guest.first().heard.system &&
			last.end+longestPause >= guest.first().start && s.call(guest.first()).wasSent(userText(s.call(e.first()).request().List)) {
			s.append(e, guest)
			return
		}
	}
}

// nestInTool finds the tool that an errand ran inside.
func (s *stitcher) nestInTool(i int) {
	guest := s.errands[i]
	if guest.isPlaced || guest.first().isAside {
		return
	}
	var host *outline
	var asked genai.Part
	best := 0
	s.eachWaitAround(i, func(asker, next *outline) {
		task, answer := s.call(guest.first()), answerOf(s.call(guest.last()))
		r := &round{call: s.call(asker)}
		r.answer = partsOf(r.call.answer().List, genai.Assistant)
		if echo := r.echoIn(s.call(next)); echo != nil {
			r.results = echo.results
		}
		r.listUses()
		r.pairResults()
		for _, use := range r.uses {
			signs := 0
			if answer != "" && anyText(use.outcome(), func(text string) bool { return strings.Contains(text, answer) || sameValue(text, answer) }) {
				signs += 2
			}
			if anyText(use.asked.Value.Text, func(text string) bool {
				return strings.Contains(text, " ") && task.wasSent(text) && !r.call.wasSent(text)
			}) {
				signs++
			}
			if signs > best {
				host, asked, best = asker, use.asked, signs
			}
		}
	})
	if host != nil {
		s.enclose(host, guest, func(span ptrace.Span) { genai.DescribeToolRun(span, asked) })
	}
}

// eachWaitAround visits the pairs of another agent's calls between which its tools ran, and the whole errand too.
func (s *stitcher) eachWaitAround(i int, visit func(asker, next *outline)) {
	guest := s.errands[i]
	for _, e := range slices.Backward(s.errands[max(0, i-mostNearby):i]) {
		for at, next := range e.calls[1:] {
			if asker := e.calls[at]; !e.isPlaced && asker.precedes(guest.first()) && guest.last().precedes(next) && asker.heard.system != guest.first().heard.system {
				visit(asker, next)
			}
		}
	}
}

// answerOf is a call's text, or else the answer that it gave through a tool.
func answerOf(c *modelCall) string {
	if calls := c.answer().Calls(); len(calls) == 1 {
		return calls[0].Value.Text
	}
	return textOf(c.answer().List...)
}

// anyText tests a text, and each string in it if it is JSON.
func anyText(text string, test func(string) bool) (found bool) {
	var search func(value gjson.Result) bool
	search = func(value gjson.Result) bool {
		if value.IsObject() || value.IsArray() {
			value.ForEach(func(_, inner gjson.Result) bool { return !search(inner) })
		}
		found = found || (value.Type == gjson.String && test(strings.TrimSpace(value.Str)))
		return found
	}
	return test(text) || (jsonvalue.Valid(text) && search(gjson.Parse(text)))
}
