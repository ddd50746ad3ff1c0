package viewer

import (
	"slices"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/verdict/grade"
	"github.com/benchcol/benchcol/internal/world"
)

// difference is how a call stands to the expected one beside it.
type difference string

const (
	same           difference = ""
	nearlySame     difference = "Nearly the same arguments"
	otherArguments difference = "Other arguments"
	otherTool      difference = "Another tool"
	notCalled      difference = "Left out in this run"
	notExpected    difference = "New in this run"
)

// callPair sets an expected call beside one that was made. Either may be nil.
type callPair struct {
	expected *expectedCall
	actual   *grade.Call
}

func (p callPair) difference() difference {
	switch {
	case p.actual == nil:
		return notCalled
	case p.expected == nil:
		return notExpected
	}
	graded := slices.IndexFunc(p.expected.subjects, func(s grade.Subject) bool { return !s.Span.IsEmpty() && s.Span == p.actual.Span })
	switch {
	case graded >= 0 && !p.expected.subjects[graded].Met:
		return otherArguments
	case graded < 0 && p.expected.Tool != p.actual.Tool:
		return otherTool
	case identity(p.expected.Call) == identity(*p.actual):
		return same
	case graded < 0 && p.actual.Step == nil:
		return otherArguments
	// The world compared the arguments before redaction changed them.
	case p.actual.Tier == string(world.Captured) || p.actual.Why == string(world.RefusalMatched):
		return same
	}
	return nearlySame
}

func identity(call grade.Call) [2]string {
	if args, err := jsonvalue.Parse([]byte(call.Args)); err == nil {
		return [2]string{call.Tool, jsonvalue.Canonical(args)}
	}
	return [2]string{call.Tool, call.Args}
}

// align keeps the order of the actual calls, and puts each expected call that was
// not made where it was due: beside a call that took its place, if one did. The
// pairs that the grader made come before any of its own.
func align(expected []expectedCall, actual []grade.Call) (pairs []callPair) {
	m := matching{expected: expected, actual: actual, partners: slices.Repeat([]int{unpaired}, len(actual)), taken: make([]bool, len(expected))}
	m.pairBy(func(call expectedCall) any {
		for _, subject := range call.subjects {
			call.Span = subject.Span
		}
		if call.Span.IsEmpty() {
			return nil
		}
		return call.Span
	})
	m.pairBy(func(call expectedCall) any {
		if call.Step == nil {
			return nil
		}
		return *call.Step
	})
	m.pairBy(func(call expectedCall) any { return identity(call.Call) })
	m.pairBy(func(call expectedCall) any { return call.Tool })

	var dropped []int
	for i := range expected {
		if !m.taken[i] {
			dropped = append(dropped, i)
		}
	}
	// limits holds, for each call, the partner of the next one from there on that has one.
	limits := append(slices.Clone(m.partners), len(expected))
	for i, partner := range slices.Backward(m.partners) {
		if partner == unpaired {
			limits[i] = limits[i+1]
		}
	}
	isDue := func(i int) bool { return len(dropped) > 0 && dropped[0] < limits[i] }
	for i, partner := range m.partners {
		pair := callPair{actual: &actual[i]}
		switch {
		case partner != unpaired:
			for pair.expected = &expected[partner]; isDue(i); dropped = dropped[1:] {
				pairs = append(pairs, callPair{expected: &expected[dropped[0]]})
			}
		case isDue(i):
			pair.expected, dropped = &expected[dropped[0]], dropped[1:]
		}
		pairs = append(pairs, pair)
	}
	for _, i := range dropped {
		pairs = append(pairs, callPair{expected: &expected[i]})
	}
	return pairs
}

const unpaired = -1

type matching struct {
	expected []expectedCall
	actual   []grade.Call
	partners []int  // of the actual calls
	taken    []bool // of the expected ones
}

// pairBy gives each call that has no partner the first free one with its key, unless that is nil.
func (m *matching) pairBy(key func(expectedCall) any) {
	free := map[any][]int{}
	for i, call := range m.expected {
		if !m.taken[i] {
			k := key(call)
			free[k] = append(free[k], i)
		}
	}
	delete(free, nil)
	for i, call := range m.actual {
		if m.partners[i] != unpaired {
			continue
		}
		if k := key(expectedCall{Call: call}); len(free[k]) > 0 {
			at := free[k][0]
			m.partners[i], m.taken[at], free[k] = at, true, free[k][1:]
		}
	}
}
