package recipe

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// automaton finds a pattern's longest match at the start of a text. Package
// regexp follows every alternative at every byte, which makes a date cost as
// much as hashing a prompt. This remembers where each ASCII byte has led, and
// leaves other text to regexp. The pattern alone bounds the number of states.
type automaton struct {
	pattern *regexp.Regexp
	program *syntax.Prog
	start   *state

	mu     sync.Mutex
	states map[string]*state
}

// state is where the program stands after some bytes.
type state struct {
	// waiting are the instructions that the next byte goes to.
	waiting []uint32
	// last is a byte of the same class as the last one, which \b depends on.
	last rune
	// matched is set if a match ended before the last byte.
	matched bool
	next    [endOfText + 1]atomic.Pointer[state]
}

// endOfText is read after a text's last byte.
const endOfText = utf8.RuneSelf

func newAutomaton(source string) *automaton {
	source = `^(?:` + source + `)`
	pattern := regexp.MustCompile(source)
	pattern.Longest()
	parsed, _ := syntax.Parse(source, syntax.Perl) // as MustCompile has just done
	program, _ := syntax.Compile(parsed.Simplify())
	start := &state{waiting: []uint32{uint32(program.Start)}, last: -1}
	return &automaton{pattern: pattern, program: program, start: start, states: map[string]*state{}}
}

// match returns the length of the match, or 0.
func (a *automaton) match(text string) (length int) {
	for i, s := 0, a.start; len(s.waiting) > 0; i++ {
		c := rune(endOfText)
		if i < len(text) {
			if c = rune(text[i]); c >= utf8.RuneSelf {
				return len(a.pattern.FindString(text))
			}
		}
		next := s.next[c].Load()
		if next == nil {
			next = a.step(s, c)
			s.next[c].Store(next)
		}
		if s = next; s.matched {
			length = i
		}
	}
	return length
}

// step runs the program over one byte.
func (a *automaton) step(from *state, c rune) *state {
	to := &state{last: ' '}
	switch {
	case c == endOfText:
		c = -1
	case c == '\n':
		to.last = c
	case syntax.IsWordChar(c):
		to.last = 'a'
	}
	seen := make([]bool, len(a.program.Inst))
	var follow func(pc uint32)
	follow = func(pc uint32) {
		if seen[pc] {
			return
		}
		seen[pc] = true
		switch inst := &a.program.Inst[pc]; inst.Op {
		case syntax.InstFail:
		case syntax.InstMatch:
			to.matched = true
		case syntax.InstAlt, syntax.InstAltMatch:
			follow(inst.Out)
			follow(inst.Arg)
		case syntax.InstNop, syntax.InstCapture:
			follow(inst.Out)
		case syntax.InstEmptyWidth:
			if inst.MatchEmptyWidth(from.last, c) {
				follow(inst.Out)
			}
		default:
			if inst.MatchRune(c) {
				to.waiting = append(to.waiting, inst.Out)
			}
		}
	}
	for _, pc := range from.waiting {
		follow(pc)
	}
	slices.Sort(to.waiting)
	to.waiting = slices.Compact(to.waiting)
	return a.intern(to)
}

// intern returns the one state that equals s.
func (a *automaton) intern(s *state) *state {
	key := fmt.Sprint(s.waiting, s.last, s.matched)
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.states[key] == nil {
		a.states[key] = s
	}
	return a.states[key]
}
