package world

import (
	"maps"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/world/wording"
)

// takeAccepted reports whether an accepted change has this write, and has it this often.
func (w *World) takeAccepted(call Answer) bool {
	at := slices.IndexFunc(w.fallbacks.Accepted, func(write benchmark.Expectation) bool {
		return write.Step == nil && write.Digest != "" && write.Digest == call.WriteDigest && (write.Wording == "" || write.Wording == call.WordingDigest)
	})
	if at >= 0 {
		w.fallbacks.Accepted = slices.Concat(w.fallbacks.Accepted[:at], w.fallbacks.Accepted[at+1:])
	}
	return at >= 0
}

// standIn makes up the outcome of a write that production never made.
func (w *World) standIn(r request) *recordedCall {
	model := w.modelFor(r)
	if model == nil {
		return outsideCall(r, plainSuccess(r), "")
	}
	// The reads that follow the write which this one replaces are due now.
	model.made = model.made || (model.changedSomething() && slices.Equal(model.entities, r.entities))
	return outsideCall(r, restate(model, r), model.step.Error)
}

// modelFor finds the recorded write whose outcome says most about this one's. A failure
// says nothing about another entity, and another tool only if it was renamed.
func (w *World) modelFor(r request) (best *recordedCall) {
	var highest float64
	asked := comparedValues(r.stableArgs)
	for _, call := range slices.Concat(w.turn, w.prefix) {
		sameTool, sameEntities := call.tool == r.tool, slices.Equal(call.entities, r.entities)
		likeness := wording.Overlap(asked, comparedValues(call.stableArgs))
		switch {
		case !call.tool.writes || !call.hasOutcome():
			continue
		case !sameTool && (call.served > 0 || likeness < nearestFloor || !r.sharesVerb(call.tool)):
			continue
		case !call.changedSomething() && (call.index == inPrefix || (sameTool && !sameEntities) || likeness < nearestFloor):
			continue
		}
		score := likeness
		for _, merit := range []bool{true, sameTool, call.changedSomething(), call.index != inPrefix && !call.made} {
			if merit {
				score++
			}
		}
		if score > highest {
			best, highest = call, score
		}
	}
	return best
}

func comparedValues(args any) map[string]bool {
	values := map[string]bool{}
	eachLeaf(args, "", "", func(_, _ string, leaf any) { values[jsonvalue.Canonical(leaf)] = true })
	return values
}

// sharesVerb holds for issueRefund and refundOrder, and not for cancelOrder.
func (r request) sharesVerb(other *tool) bool {
	at := slices.IndexFunc(other.words, IsVerb)
	return at >= 0 && slices.Contains(r.tool.words, other.words[at])
}

// restate gives a recorded write's result with this call's arguments where it
// repeats its own: under the same key, or as a word of a text.
func restate(model *recordedCall, r request) jsontext.Value {
	if model.step.Result == nil {
		return nil
	}
	asked := leavesByKey(r.args)
	changes := map[string]change{}
	for key, old := range leavesByKey(model.args) {
		if now, has := asked[key]; has && !jsonvalue.Equal(old, now) {
			changes[key] = change{old, now}
		}
	}
	if len(changes) == 0 {
		return model.step.Result
	}
	result, _ := jsonvalue.Parse(model.step.Result) // valid, since it was decoded as part of the recording
	return jsonvalue.Encode(applyChanges(result, "", changes))
}

type change struct{ old, now any }

// leavesByKey leaves out a key that has several values, as in a list of items.
func leavesByKey(args any) map[string]any {
	leaves, repeated := map[string]any{}, map[string]bool{}
	eachLeaf(args, "", "", func(_, key string, leaf any) {
		key = foldKey(key)
		_, repeated[key] = leaves[key]
		leaves[key] = leaf
	})
	maps.DeleteFunc(leaves, func(key string, _ any) bool { return repeated[key] })
	return leaves
}

var wordOrFigure = regexp.MustCompile(`[\pL\pN]+([-_.@][\pL\pN]+)*`)

func applyChanges(value any, key string, changes map[string]change) any {
	if inner, wrapped := jsonvalue.Unwrap(value); wrapped {
		return string(jsonvalue.Encode(applyChanges(inner, key, changes)))
	}
	if c, changed := changes[foldKey(key)]; changed && jsonvalue.Equal(value, c.old) {
		return c.now
	}
	switch typed := value.(type) {
	case map[string]any:
		for key, member := range typed {
			typed[key] = applyChanges(member, key, changes)
		}
	case []any:
		for i, item := range typed {
			typed[i] = applyChanges(item, key, changes)
		}
	case string:
		return wordOrFigure.ReplaceAllStringFunc(typed, func(word string) string {
			for _, key := range slices.Sorted(maps.Keys(changes)) {
				old, _ := idText(changes[key].old)
				if now, ok := idText(changes[key].now); ok && word == old {
					return now
				}
			}
			return word
		})
	}
	return value
}

// plainSuccess repeats the arguments, as many tools do.
func plainSuccess(r request) jsontext.Value {
	result := map[string]any{}
	if args, ok := r.args.(map[string]any); ok {
		maps.Copy(result, args)
	}
	result["success"] = true
	return jsonvalue.Encode(result)
}
