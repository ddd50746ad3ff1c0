package codebase

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Members is what an object or a list has in it, as far as the source shows.
type Members struct {
	List []Member
	// IsPartial marks a collection of which some is only known when the code runs.
	IsPartial bool
}

// Member is one of an object, or an item of a list, which has no Key.
type Member struct {
	Key   string
	Value Span
	// Through are the statements by which the collection got it.
	Through []*Statement
}

// Definition is the statement that the member's value names, or nil.
func (m Member) Definition() *Statement {
	if last := len(m.Through) - 1; last >= 0 && m.Through[last].Value == m.Value {
		return m.Through[last] // one of a module's exports
	}
	if !m.Value.IsName() {
		return nil
	}
	return m.Value.File.Lookup(m.Value.Code())
}

// Members reads an expression for an object or a list, through names, spreads and sums.
func (s Span) Members() Members {
	var members Members
	members.add(s, nil)
	return members
}

var (
	spread = regexp.MustCompile(`^(\.\.\.|\*)`)
	cast   = regexp.MustCompile(`^\s*($|(as|satisfies)\b)`)
)

func (m *Members) add(value Span, through []*Statement) {
	code := value.Code()
	if value.IsName() {
		m.addNamed(value, through)
		return
	}
	if code == "" || (code[0] != '{' && code[0] != '[') {
		if left, _, isSum := strings.Cut(code, "+"); isSum && value.Slice(0, len(left)).trim().IsName() {
			m.add(value.Slice(0, len(left)).trim(), through)
			m.add(value.From(len(left)+1), through)
		} else {
			m.IsPartial = true
		}
		return
	}
	inside := value.Inside(0)
	for _, item := range inside.Items() {
		key, member, hasKey := item.Member()
		switch dots := spread.FindString(item.Code()); {
		case dots != "":
			m.add(item.From(len(dots)), through)
		case code[0] == '[':
			m.List = append(m.List, Member{"", item, through})
		case hasKey:
			m.List = append(m.List, Member{key, member, through})
		default:
			m.IsPartial = true
		}
	}
	if rest := value.From(min(inside.End+1, value.End) - value.Start); strings.HasPrefix(rest.Code(), "+") {
		m.add(rest.From(1), through)
	} else if !cast.MatchString(rest.Code()) {
		m.IsPartial = true
	}
}

func (m *Members) addNamed(name Span, through []*Statement) {
	named, module := name.File.Lookup(name.Code()), name.File.Module(name.Code())
	switch {
	case named != nil && !slices.Contains(through, named) && len(through) < mostForwards && !named.IsFunction:
		m.add(named.Value, append(slices.Clone(through), named))
		m.IsPartial = m.IsPartial || len(named.Amendments) > 0
	case named == nil && module != nil:
		for _, key := range slices.Sorted(maps.Keys(module.outline().exports)) {
			if exported := module.Export(key); exported != nil {
				m.List = append(m.List, Member{key, exported.Value, append(slices.Clone(through), exported)})
			}
		}
	default:
		m.IsPartial = true
	}
}
