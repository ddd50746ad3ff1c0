package world

import (
	"errors"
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
	if fixture.Tool != r.tool.name {
		return false
	}
	wanted, err := parseArgs(fixture.Args)
	if err != nil || !fixture.NoMoreArgs {
		return err == nil && includes(r.args, wanted)
	}
	_, asked := r.question()
	_, answered := newRequest(r.tool, wanted).question()
	return asked == answered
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
	args, err := parseArgs(rawArgs)
	if err != nil {
		return Gap{}, errors.New("args is not valid JSON")
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	r := newRequest(w.tool(name), args)
	if r.tool.Approximate != benchmark.ApproximateOff {
		args = r.stableArgs
	}
	return Gap{
		Args: jsonvalue.Encode(args), Answered: w.fixtureFor(r) != nil, Remote: w.remoteFor(r, reason),
		Awaited: slices.ContainsFunc(w.fallbacks.Fixtures, func(f benchmark.Fixture) bool { return !f.IsFilled() && w.fits(f, r) }),
	}, nil
}

// Sentence says what the reason means.
func (r MissReason) Sentence() string {
	return missSentences[r]
}

// Writes reports whether a call to a tool changes something.
func Writes(name string, manifest *benchmark.Manifest) bool {
	return newTool(name, manifest.Tools[name]).writes
}
