package world

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

func (w *World) fixtureFor(r request) *benchmark.Fixture {
	for i, fixture := range w.fallbacks.Fixtures {
		if fixture.IsFilled() && w.fits(fixture, r) {
			return &w.fallbacks.Fixtures[i]
		}
	}
	return nil
}

func (w *World) fits(fixture benchmark.Fixture, r request) bool {
	if w.tool(fixture.Tool) != r.tool {
		return false
	}
	wanted, err := w.parseRequest(fixture.Tool, fixture.Args)
	if err != nil || !fixture.NoMoreArgs {
		return err == nil && includes(r.filledArgs, wanted.args)
	}
	if r.tool.Approximate == benchmark.ApproximateOff {
		return r.filled == wanted.filled
	}
	// Another cursor asks for another page.
	return r.stable == wanted.stable ||
		(r.gist == wanted.gist && !hasCursor(r.meant) && !hasCursor(wanted.meant) && w.likeness(outsideCall(wanted, fixture.Result, ""), r) > 0)
}

// includes reports whether value has all that wanted has. Only objects may have more.
func includes(value, wanted any) bool {
	members, isObject := wanted.(map[string]any)
	object, bothObjects := value.(map[string]any)
	if !isObject || !bothObjects {
		return jsonvalue.Equal(value, wanted)
	}
	for key, member := range members {
		if held, present := object[key]; !present || !includes(held, member) {
			return false
		}
	}
	return true
}

// Gap is a read that missed, with what the fallbacks have for it.
type Gap struct {
	// Args are the call's, less those that differ from call to call.
	Args jsontext.Value
	// Answered says that a fixture answers it, and Awaited that one will once it is filled in.
	Answered, Awaited bool
	Remote            RemoteAnswer
}

// GapOf looks at a read of an earlier case run. It changes nothing.
func (w *World) GapOf(name string, rawArgs jsontext.Value, reason MissReason) (Gap, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	r, err := w.parseRequest(name, rawArgs)
	if err != nil {
		return Gap{}, err
	}
	args := r.stableArgs
	if r.tool.Approximate == benchmark.ApproximateOff {
		args = r.args
	}
	return Gap{
		Args: jsonvalue.Encode(r.tool.fromRecorded.args(args)), Answered: w.fixtureFor(r) != nil, Remote: w.remoteFor(r, reason),
		Awaited: slices.ContainsFunc(w.fallbacks.Fixtures, func(f benchmark.Fixture) bool { return !f.IsFilled() && w.fits(f, r) }),
	}, nil
}

// Sentence says what the reason means.
func (r MissReason) Sentence() string {
	return missSentences[r]
}
