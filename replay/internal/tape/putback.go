package tape

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// detour is what the agent missed of one answer. A later request that goes on from that answer gets it back.
type detour struct {
	hidden []gjson.Result
	// last is the round that the agent saw some of, and said is all of it.
	last *round
	said []gjson.Result

	// The agent's copy of the answer is known by an id, or else by its words and the mark that it comes after.
	ids, words map[string]bool
	after      string
	// text is what it says, by which it is known when it is retold.
	text string
}

// passedCall is one that the agent got. Finish is nil once it has been told the result.
type passedCall struct {
	benchmark.Part
	finish func(benchmark.ToolOutput)
}

// isAnsweredBy takes the agent's copy of the answer, where a call that came with no id may have been given one.
func (p *passedCall) isAnsweredBy(result benchmark.Part, copied []entry) bool {
	isCall := func(call benchmark.Part) bool {
		return call.ToolName == p.ToolName && call.ToolCallID == result.ToolCallID
	}
	hasNoID := p.ToolCallID == "" || p.ToolCallID == p.ToolName
	return result.Output != nil && (result.ToolCallID == p.ToolCallID || result.ToolCallID == p.ToolName ||
		(hasNoID && slices.ContainsFunc(copied, func(e entry) bool { return slices.ContainsFunc(e.message.Content, isCall) })))
}

// entry is an item of a conversation, with what it can be known by after a framework has rewritten it.
type entry struct {
	item       gjson.Result
	message    benchmark.Message
	ids, words []string
}

func (a *api) entryOf(item gjson.Result) entry {
	e := entry{item: item}
	if request, err := a.read(object{a.list: listOf([]gjson.Result{item})}); err == nil && len(request.Messages) > 0 {
		e.message = request.Messages[0]
	}
	if id := item.Get("id").Str; id != "" {
		e.ids = append(e.ids, id)
	}
	if text := strings.Join(strings.Fields(e.message.Content.Text()), ""); text != "" {
		e.words = append(e.words, e.message.Role+" said "+text)
	}
	for _, part := range e.message.Content {
		switch {
		case part.Type == benchmark.PartToolCall:
			args, _ := jsonvalue.Parse([]byte(argumentsOf(part)))
			if e.words = append(e.words, part.ToolName+" called with "+string(jsonvalue.Encode(args))); part.ToolCallID != part.ToolName {
				e.ids = append(e.ids, part.ToolName+" "+part.ToolCallID)
			}
		case part.Output != nil:
			e.words = append(e.words, "result of "+part.ToolCallID)
		}
	}
	return e
}

func (e entry) mark() string { return strings.Join(e.words, "\n") }

// itemsIn lists a request's conversation, which some APIs take as one text.
func (a *api) itemsIn(request object) []gjson.Result {
	if list := request[a.list]; list.Type == gjson.String {
		return a.items([]benchmark.Message{{Role: benchmark.RoleUser, Content: readContent(list)}})
	}
	return request[a.list].Array()
}

func (a *api) lastMark(items []gjson.Result) string {
	for _, item := range slices.Backward(items) {
		if mark := a.entryOf(item).mark(); mark != "" {
			return mark
		}
	}
	return ""
}

func (d *detour) learnMarks(format *api, seen []gjson.Result) {
	d.ids, d.words = map[string]bool{}, map[string]bool{}
	for _, item := range seen {
		e := format.entryOf(item)
		d.text = cmp.Or(d.text, strings.TrimSpace(e.message.Content.Text()))
		for _, id := range e.ids {
			d.ids[id] = true
		}
		for _, words := range e.words {
			d.words[words] = true
		}
	}
}

func hasAny(set map[string]bool, marks []string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return set[mark] })
}

func (d *detour) owns(e entry) bool { return hasAny(d.ids, e.ids) || hasAny(d.words, e.words) }

// find gives the entries that are the agent's copy of the answer. There may be none.
func (d *detour) find(entries []entry, isTaken []bool, byID bool) (from, to int) {
	from, before := -1, ""
	for i, e := range entries {
		if !isTaken[i] && ((d.owns(e) && before == d.after) || (byID && from < 0 && hasAny(d.ids, e.ids))) {
			from = i
		}
		if mark := e.mark(); mark != "" {
			before = mark
		}
	}
	if from < 0 {
		return 0, 0
	}
	for to = from; to < len(entries) && !isTaken[to] && d.owns(entries[to]); {
		to++
	}
	for from > 0 && !isTaken[from-1] && (d.owns(entries[from-1]) || entries[from-1].item.Get("type").Str == "reasoning") {
		from--
	}
	return from, to
}

// agentsCopy is the entries that stand for an answer. One that is retold has an author, and only a start.
type agentsCopy struct {
	from, to int
	author   string
}

// copiesOf finds each detour's entries, which no two share. The later has them, since the agent may have asked
// twice, and one that is in its place comes before one with its id, since some servers give every call the same.
func copiesOf(detours []*detour, entries []entry) []agentsCopy {
	copies, isTaken := make([]agentsCopy, len(detours)), make([]bool, len(entries))
	for _, byID := range []bool{false, true} {
		for i, d := range slices.Backward(detours) {
			found := &copies[i]
			if found.to == 0 {
				found.from, found.to = d.find(entries, isTaken, byID)
			}
			for at := found.from; at < found.to; at++ {
				isTaken[at] = true
			}
		}
	}
	for i, d := range slices.Backward(detours) {
		if copies[i].to > 0 {
			continue
		}
		if at, author := d.findRetold(entries, isTaken); at >= 0 {
			copies[i], isTaken[at] = agentsCopy{from: at, author: author}, true
		}
	}
	return copies
}

// putBack gives a conversation as it would be had the agent run every tool. It also
// passes on the results of the calls that the agent did run.
func (a *api) putBack(items []gjson.Result, detours []*detour) []gjson.Result {
	if len(detours) == 0 {
		return items
	}
	entries, replacements := make([]entry, len(items)), make([][]gjson.Result, len(items))
	for i, item := range items {
		entries[i], replacements[i] = a.entryOf(item), items[i:i+1]
	}
	for i, found := range copiesOf(detours, entries) {
		d, from, to := detours[i], found.from, found.to
		if found.author != "" {
			replacements[from] = slices.Concat(a.retold(d, found.author), replacements[from])
			continue
		}
		if from < to && len(d.last.results) > 0 {
			clear(replacements[from:to])
			replacements[from] = d.said
		}
		if from < to {
			replacements[from] = slices.Concat(d.hidden, replacements[from])
		}
		// With no copy of the answer the provider holds it, and the results come first.
		if at := d.takeResults(entries[from:to], entries[to:]); at >= 0 && len(d.last.results) > 0 {
			replacements[to+at] = a.withHeldResults(entries[to+at].item, d.last)
		}
	}
	return slices.Concat(replacements...)
}

// takeResults reads the entries up to the model's next message, and gives the first with a passed call's result, or -1.
func (d *detour) takeResults(copied, entries []entry) (first int) {
	first = -1
	waiting := slices.Clone(d.last.passed)
	for i, e := range entries {
		if e.message.Role == benchmark.RoleAssistant {
			break
		}
		for _, part := range e.message.Content {
			at := slices.IndexFunc(waiting, func(call *passedCall) bool { return call.isAnsweredBy(part, copied) })
			if at < 0 {
				continue
			}
			if call := waiting[at]; call.finish != nil {
				call.finish(*part.Output)
				call.finish = nil
			}
			if waiting = slices.Delete(waiting, at, at+1); first < 0 {
				first = i
			}
		}
	}
	return first
}

// withHeldResults adds a round's other results to an item that has the agent's.
func (a *api) withHeldResults(item gjson.Result, r *round) []gjson.Result {
	held := a.heldResults(r)
	if a.results == "" {
		return append(held, item)
	}
	// Where calls have no ids, only their order pairs them with results.
	var parts []gjson.Result
	ours, agents := held[0].Get(a.results).Array(), item.Get(a.results).Array()
	for i := range r.calls {
		if _, isHeld := r.results[i]; isHeld {
			parts, ours = append(parts, ours[0]), ours[1:]
		} else if len(agents) > 0 {
			parts, agents = append(parts, agents[0]), agents[1:]
		}
	}
	return []gjson.Result{setAt(item, a.results, listOf(append(parts, agents...)))}
}

// introduce puts the case's earlier turns before the user's message, unless the request has them. It reports whether it did.
func (h *held) introduce(format *api, request object) bool {
	earlier := benchmark.BeforeUser(h.Messages)
	whole, err := format.read(request)
	if err != nil || len(earlier) == 0 || len(earlier) == len(h.Messages) || !h.LacksEarlier(whole.System) {
		return false
	}
	// A service may put its own words around the user's.
	asked, items := strings.TrimSpace(h.Messages[len(h.Messages)-1].Content.Text()), format.itemsIn(request)
	at := slices.IndexFunc(items, func(item gjson.Result) bool {
		message := format.entryOf(item).message
		return message.Role == benchmark.RoleUser && strings.Contains(message.Content.Text(), asked)
	})
	lastSaid := strings.TrimSpace(earlier[len(earlier)-1].Content.Text())
	hasThem := slices.ContainsFunc(whole.Messages, func(m benchmark.Message) bool {
		return lastSaid != "" && m.Role == benchmark.RoleAssistant && strings.TrimSpace(m.Content.Text()) == lastSaid
	})
	if at < 0 || hasThem {
		return false
	}
	request[format.list] = listOf(slices.Insert(items, at, format.items(earlier)...))
	return true
}
