package world

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/world/wording"
)

// likeness scores two calls with one gist, from 0 for no match up to 1.
func (w *World) likeness(recorded *recordedCall, r request) float64 {
	if len(recorded.passages) != len(r.passages) {
		return 0
	}
	likeness := 1.0
	for place, was := range recorded.passages {
		switch is := r.passages[place]; {
		case is == nil:
			return 0
		case is.text == was.text:
		case r.tool.delegates:
			likeness *= wording.Task(was.wording(), is.wording(), w.figures)
		case r.tool.writes:
			likeness *= wording.Paraphrase(was.wording(), is.wording(), w.figures)
		case was.isQuery && is.isQuery:
			likeness *= wording.Query(was.wording(), is.wording(), w.asked, recorded.found)
		default:
			likeness *= wording.Close(was.wording(), is.wording())
		}
	}
	return likeness
}

// closestWording chooses among calls that differ only in cursors and wording. Those
// that differ in neither were the business of the stricter rules.
func (w *World) closestWording(r request, calls []*recordedCall) (best *recordedCall) {
	var highest float64
	for _, call := range calls {
		// A search may be put again in other words, until something is written.
		repeats := !r.tool.writes && call.served > w.lastWrite && !hasCursor(r.meant) && !hasCursor(call.meant)
		if call.stable == r.stable || (call.served > 0 && !repeats) {
			continue
		}
		if s := w.likeness(call, r); s > highest || (s == highest && best != nil && best.served > 0 && call.served == 0) {
			best, highest = call, s
		}
	}
	return best
}

func hasCursor(args any) (found bool) {
	eachLeaf(args, "", "", func(_, key string, _ any) { found = found || cursorKeys[foldKey(key)] })
	return found
}

// found is the start of the text of a call's result.
func (c *recordedCall) found() *wording.Text {
	if c.result == nil {
		text := strings.Join(textsIn(parseResult(c.step.Result)), "\n")
		c.result = wording.Read(text[:min(len(text), wording.MaxBytes)])
	}
	return c.result
}

// asked is the end of what the user has said.
func (w *World) asked() *wording.Text {
	if w.usersWords == nil {
		var said strings.Builder
		messages, _ := w.recording.DecodeMessages() // a prefix in no known form says nothing
		for _, message := range messages {
			if message.Role == benchmark.RoleUser {
				said.WriteString(message.Content.Text() + "\n")
			}
		}
		w.usersWords = wording.Read(said.String()[max(0, said.Len()-wording.MaxBytes):])
	}
	return w.usersWords
}

// figures are those of the conversation and of the turn.
func (w *World) figures() wording.Figures {
	if w.sources == nil {
		var all names
		all.addRecording(w.recording.Recording)
		w.sources = wording.Figures{}
		for _, raw := range all.unread {
			addFigures(w.sources, parseResult(raw))
		}
	}
	return w.sources
}

func addFigures(figures wording.Figures, value any) {
	for _, text := range textsIn(value) {
		figures.Add(text)
	}
}

// textsIn lists a value's strings and numbers, in an order that does not vary.
func textsIn(value any) (texts []string) {
	eachLeaf(value, "", "", func(_, _ string, leaf any) {
		if leaf != nil {
			texts = append(texts, fmt.Sprint(leaf))
		}
	})
	slices.Sort(texts)
	return texts
}

// wordingDigest is the same for all calls that differ only in how they are put.
func (w *World) wordingDigest(r request) string {
	if !r.tool.writes {
		return ""
	}
	if r.tool.Approximate == benchmark.ApproximateOff {
		return w.digest("wording", r.gist, r.filled)
	}
	// A text need not repeat the call's other arguments.
	rest, _ := r.tool.withoutWording(r.meant)
	known := wording.Figures{}
	addFigures(known, rest)
	parts := []string{"wording", r.gist}
	for _, place := range slices.Sorted(maps.Keys(r.passages)) {
		parts = append(parts, place, r.passages[place].wording().Essence(known))
	}
	return w.digest(parts...)
}
