package viewer

import (
	"slices"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/verdict/grade"
	"github.com/benchcol/benchcol/internal/world"
)

// difference is how a call stands to the recorded one beside it.
type difference string

const (
	same           difference = ""
	nearlySame     difference = "Nearly the same arguments"
	otherArguments difference = "Other arguments"
	otherTool      difference = "Another tool"
	notCalled      difference = "Recorded, and not called"
	notRecorded    difference = "Called, and not recorded"
)

// callPair sets a recorded call beside one that was made. Either may be nil.
type callPair struct{ recorded, actual *grade.Call }

func (p callPair) difference() difference {
	switch {
	case p.actual == nil:
		return notCalled
	case p.recorded == nil:
		return notRecorded
	case p.recorded.Tool != p.actual.Tool:
		return otherTool
	case identity(*p.recorded) == identity(*p.actual):
		return same
	case p.actual.Step == nil:
		return otherArguments
	// The world compared the arguments before redaction changed them.
	case p.actual.Tier == string(world.Captured) || p.actual.Why == string(world.RefusalMatched):
		return same
	}
	return nearlySame
}

// firstDifference prefers one that the world did not forgive. It is -1 if all is the same.
func firstDifference(pairs []callPair) int {
	if at := slices.IndexFunc(pairs, func(p callPair) bool { return p.difference() != same && p.difference() != nearlySame }); at >= 0 {
		return at
	}
	return slices.IndexFunc(pairs, func(p callPair) bool { return p.difference() != same })
}

func identity(call grade.Call) [2]string {
	if args, err := jsonvalue.Parse([]byte(call.Args)); err == nil {
		return [2]string{call.Tool, jsonvalue.Canonical(args)}
	}
	return [2]string{call.Tool, call.Args}
}

// align keeps the order of the actual calls, and puts each recorded call that
// was not made where it was due: beside a call that took its place, if one did.
func align(recorded, actual []grade.Call) (pairs []callPair) {
	m := matching{recorded: recorded, actual: actual, partners: make([]*grade.Call, len(actual)), taken: make([]bool, len(recorded))}
	m.pairBy(func(call grade.Call) any {
		if call.Step == nil {
			return nil
		}
		return *call.Step
	})
	m.pairBy(func(call grade.Call) any { return identity(call) })
	m.pairBy(func(call grade.Call) any { return call.Tool })

	var dropped []*grade.Call
	for i := range recorded {
		if !m.taken[i] {
			dropped = append(dropped, &recorded[i])
		}
	}
	// limits holds, for each call, the next one from there on that has a partner.
	limits := make([]*grade.Call, len(actual)+1)
	for i, partner := range slices.Backward(m.partners) {
		if limits[i] = partner; partner == nil {
			limits[i] = limits[i+1]
		}
	}
	isDue := func(i int) bool { return len(dropped) > 0 && (limits[i] == nil || *dropped[0].Step < *limits[i].Step) }
	for i, partner := range m.partners {
		if partner == nil && isDue(i) {
			pairs, dropped = append(pairs, callPair{dropped[0], &actual[i]}), dropped[1:]
			continue
		}
		for ; isDue(i); dropped = dropped[1:] {
			pairs = append(pairs, callPair{recorded: dropped[0]})
		}
		pairs = append(pairs, callPair{partner, &actual[i]})
	}
	for _, call := range dropped {
		pairs = append(pairs, callPair{recorded: call})
	}
	return pairs
}

type matching struct {
	recorded, actual []grade.Call
	partners         []*grade.Call // of the actual calls
	taken            []bool        // of the recorded ones
}

// pairBy gives each call that has no partner the first free one with its key.
func (m *matching) pairBy(key func(grade.Call) any) {
	free := map[any][]int{}
	for i, call := range m.recorded {
		if !m.taken[i] {
			k := key(call)
			free[k] = append(free[k], i)
		}
	}
	for i, call := range m.actual {
		if m.partners[i] != nil {
			continue
		}
		if k := key(call); len(free[k]) > 0 {
			at := free[k][0]
			m.partners[i], m.taken[at], free[k] = &m.recorded[at], true, free[k][1:]
		}
	}
}
