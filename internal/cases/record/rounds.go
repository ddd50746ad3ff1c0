package record

import (
	"slices"
	"sync"

	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// round is one answer of the model, and what the agent did about it. The first
// round of a turn has no answer: it holds what was done before any model call.
type round struct {
	call *modelCall // nil if the answer is known only from a later request
	// answer is the model's parts, and lossy says that some may be missing.
	answer []genai.Part
	lossy  bool
	// written are the calls that the answer's text spells out.
	written []genai.Part
	// results is how the next request showed the outcomes. If they are loose they
	// came as plain text, which may also be something else.
	results []genai.Part
	loose   bool
	// In a round that a request shows, at is the index of its first message, and
	// replies are the user's messages that follow it.
	at      int
	replies []genai.Message

	uses  []*toolUse
	spans []*toolSpan
	// values are the spans of recorded values and of retrievers.
	values []*node
	// These spans show a pause, a hand-off or a tool of the provider's.
	paused, handOffs, provided []*node
	decisions                  map[string]genai.Decision
	stops                      []stop
}

func (r *round) asksFor(tool string) bool {
	return slices.ContainsFunc(r.answer, func(part genai.Part) bool { return part.Kind == genai.PartCall && part.Tool == tool })
}

func (r *round) calls() []genai.Part {
	return genai.Messages{List: []genai.Message{{Parts: r.answer}}}.Calls()
}

func partsOf(messages []genai.Message, role string) []genai.Part {
	var parts []genai.Part
	for _, message := range messages {
		if message.Role == role {
			parts = append(parts, message.Parts...)
		}
	}
	return parts
}

// resultsIn returns the tool results among messages. Some dialects show them as plain text.
func resultsIn(messages []genai.Message) []genai.Part {
	var results []genai.Part
	for _, message := range messages {
		for _, part := range message.Parts {
			if part.Kind == genai.PartResult || (message.Role == genai.Tool && part.Kind == genai.PartText) {
				results = append(results, part)
			}
		}
	}
	return results
}

// roundsShownIn reads each of the model's answers among messages, with what followed it.
func roundsShownIn(messages []genai.Message) []*round {
	var rounds []*round
	for i, message := range messages {
		if message.Role == genai.Assistant && (i == 0 || messages[i-1].Role != genai.Assistant) {
			rounds = append(rounds, &round{at: i})
		}
		if len(rounds) == 0 {
			continue
		}
		r := rounds[len(rounds)-1]
		r.results = append(r.results, resultsIn(messages[i:i+1])...)
		switch message.Role {
		case genai.Assistant:
			r.answer = append(r.answer, message.Parts...)
		case genai.User:
			r.replies = append(r.replies, message)
		}
	}
	return rounds
}

// takeResults takes the outcomes of r's calls from a request's copy of it. Where
// that has no calls of its own, the agent sends its results as text.
func (r *round) takeResults(echo *round, inSameTurn bool) {
	r.results = echo.results
	if len(echo.results) > 0 && (len(echo.calls()) > 0 || echo.results[0].CallID != "") {
		return
	}
	carriers := echo.replies
	if len(echo.results) > 0 {
		carriers = nil
		for _, result := range echo.results {
			carriers = append(carriers, genai.Message{Role: genai.Tool, Parts: []genai.Part{result}})
		}
	}
	var observed []genai.Part
	for _, message := range slices.Concat([]genai.Message{{Role: genai.Assistant, Parts: echo.answer}}, carriers) {
		observed = append(observed, genai.Observations(message)...)
	}
	switch asked := len(r.calls()) + len(r.written); {
	case len(observed) > 0:
		r.results, r.loose = observed, true
	case len(echo.results) == 0 && inSameTurn && len(carriers) == asked:
		r.results, r.loose = partsOf(carriers, genai.User), true
	default:
		r.loose = len(r.written) > 0
	}
}

// turnCalls are the model calls of one turn.
type turnCalls struct {
	calls []*modelCall
	// next opens the following turn, if that is known. Its request may repeat this one.
	next *modelCall
	// state stands for the outermost span, as if its output were a last request.
	state *modelCall
	// prompt is the user's message, and promptEnd the index after it in the first request.
	prompt    string
	promptEnd int
}

// rounds reads each call's answer, and adds those that only a request shows, since their spans are missing.
func (t *turnCalls) rounds() (rounds []*round) {
	var known []genai.Part
	add := func(more ...*round) {
		for _, r := range more {
			rounds, known = append(rounds, r), append(known, r.calls()...)
		}
	}
	t.state = finalState(t.calls[len(t.calls)-1])
	for i, call := range t.calls {
		if !t.followsOn(i) {
			add(unknownRounds(t.shownBy(call), known, i == 0)...)
		}
		add(t.roundsOf(i)...)
	}
	for _, later := range t.afterwards() {
		if last := rounds[len(rounds)-1]; len(last.calls()) > 0 || last.call == nil || last.call.isSilent() {
			add(unknownRounds(t.shownBy(later), known, false)...)
		}
	}
	return rounds
}

// afterwards lists what may repeat the turn once its last call is over.
func (t *turnCalls) afterwards() []*modelCall {
	return slices.DeleteFunc([]*modelCall{t.next, t.state}, func(c *modelCall) bool { return c == nil })
}

// finalState gives the conversation that the outermost span returned, if the turn's last call did not end it.
func finalState(last *modelCall) *modelCall {
	root := last.root()
	if root == last.node || root.Role == genai.RoleModel || (!last.asksForTools() && !last.isSilent()) {
		return nil
	}
	state := newModelCall(last.trace, root)
	state.request = sync.OnceValue(root.Output)
	if prompt := userText(state.request().List); prompt == "" || prompt != userText(last.request().List) {
		return nil
	}
	return state
}

// followsOn reports whether a call's request is just one answer longer than that before it, and so shows nothing new.
func (t *turnCalls) followsOn(i int) bool {
	return i > 0 && len(t.calls[i].shown()) == len(t.calls[i-1].shown())+1 && t.calls[i].system() == t.calls[i-1].system()
}

// shownBy returns this turn's rounds as a call's request shows them.
func (t *turnCalls) shownBy(call *modelCall) []*round {
	list := call.request().List
	start, end := lastPrompt(list)
	if call == t.next {
		list, end = list[:start], -1
	}
	endsPrompt := func(at int) bool {
		return at > 0 && at <= len(list) && list[at-1].Role == genai.User && (at == len(list) || list[at].Role != genai.User) && userText(list[:at]) == t.prompt
	}
	from := t.promptEnd
	if !endsPrompt(from) {
		for from = len(list); from > 0 && !endsPrompt(from); {
			from--
		}
	}
	if from == 0 {
		from = end
	}
	to := len(list)
	if from < 0 || (from == 0 && call.request().Cut) {
		return nil
	}
	for at := from; call == t.next && at < to; at++ {
		if isPrompt(list, at) { // of a turn between, which is missing
			to = at
		}
	}
	return slices.DeleteFunc(slices.Clone(call.shown()), func(r *round) bool { return r.at < from || r.at >= to })
}

// unknownRounds returns copies of the rounds whose calls are not among known.
// Before the first model call, the answers between them are new as well.
func unknownRounds(shown []*round, known []genai.Part, isFirst bool) (missed []*round) {
	ledger := ledger{calls: known}
	for _, echo := range shown {
		r, calls := &round{answer: echo.answer}, echo.calls()
		if len(calls) == 0 && isFirst {
			r.written, _ = genai.WrittenCalls(r.answer)
		}
		isNew := len(calls) > 0 || isFirst
		for _, call := range calls {
			isNew = !ledger.claim(call) && isNew
		}
		if r.takeResults(echo, false); isNew {
			missed = append(missed, r)
		}
	}
	if isFirst && !slices.ContainsFunc(missed, func(r *round) bool { return len(r.results) > 0 }) {
		return nil // the start of an answer, for the model to go on with
	}
	return missed
}

// roundsOf reads a call's answer, and completes it from the first later request that picks up from it.
func (t *turnCalls) roundsOf(i int) []*round {
	const mostBetween = 8 // guard rails, routers and the like
	call, answer := t.calls[i], t.calls[i].answer()
	var earlier []*round
	if _, end := lastRun(answer.List, genai.Tool); end > 0 { // the span holds a whole loop
		earlier, answer.List = roundsShownIn(answer.List[:end]), answer.List[end:]
	}
	r := &round{call: call, answer: partsOf(answer.List, genai.Assistant), lossy: answer.Cut || len(answer.List) == 0}
	later := slices.Concat(t.calls[i+1:min(len(t.calls), i+1+mostBetween)], t.afterwards())
	marked := false
	if len(answer.Calls()) == 0 {
		r.written, marked = genai.WrittenCalls(r.answer)
	}
	if !r.lossy && !call.asksForTools() && !call.isSilent() { // text, beside which a stream may have lost its calls
		later = t.calls[i+1 : min(len(t.calls), i+2)]
	}
	for _, next := range later {
		if echo := r.echoIn(next); echo != nil && r.complete(echo, t, next != t.next) {
			break
		}
	}
	if !marked && len(r.results) == 0 {
		r.written = nil
	}
	return append(earlier, r)
}
