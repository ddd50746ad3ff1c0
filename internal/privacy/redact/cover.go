package redact

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// cover decides which findings may stay, for one span.
type cover struct {
	sets    []*Literals
	kinds   []Kind
	allowed []*Allowed
	// stretches holds, for each leaf that was searched, where the literals are.
	stretches map[*leaf][]detect.Match
}

func (c *cover) reset() {
	clear(c.sets)
	c.sets, c.kinds, c.allowed, c.stretches = c.sets[:0], c.kinds[:0], c.allowed[:0], nil
}

func (c *cover) add(set *Literals) {
	if set != nil {
		c.sets = append(c.sets, set)
	}
}

func (c *cover) addRule(rule *compiledRule) {
	c.add(rule.allowed)
	c.kinds = append(c.kinds, rule.AllowKinds...)
	if !rule.Allowed.isEmpty() {
		c.allowed = append(c.allowed, &rule.Allowed)
	}
}

// covers reports whether f is allowed, or the literals cover all of it where it
// stands. A literal inside a finding shields nothing.
func (c *cover) covers(f *finding) bool {
	if f.kind == KindSpared || slices.Contains(c.kinds, f.kind) {
		return true
	}
	for _, allowed := range c.allowed {
		if allowed.holds(f.kind, f.value()) {
			return true
		}
	}
	if len(c.sets) == 0 {
		return false
	}
	for _, set := range c.sets {
		if set.has(f.value()) {
			return true
		}
	}
	stretches := c.stretchesOf(f.leaf)
	i := sort.Search(len(stretches), func(i int) bool { return stretches[i].End >= int(f.to) })
	return i < len(stretches) && stretches[i].Start <= int(f.from)
}

// trim takes the literals off both ends of a name. Where a name ends is a guess,
// and a surrogate must not go because of the word beside it.
func (c *cover) trim(f *finding) {
	if f.kind != detect.Name || len(c.sets) == 0 || f.end-f.start != f.to-f.from {
		return
	}
	stretches, text := c.stretchesOf(f.leaf), f.leaf.text
	from, to := int(f.from), int(f.to)
	for _, m := range stretches[sort.Search(len(stretches), func(i int) bool { return stretches[i].End > from }):] {
		switch {
		case m.Start >= to:
			return
		case m.Start <= from && m.End < to-1 && text[m.End] == ' ':
			f.start, f.from = f.start+int32(m.End+1-from), int32(m.End+1)
		case m.End >= to && m.Start > int(f.from)+1 && text[m.Start-1] == ' ':
			f.end, f.to = f.end-int32(to-m.Start+1), int32(m.Start-1)
		}
	}
}

func (c *cover) coversAll(findings []finding) bool {
	return !slices.ContainsFunc(findings, func(f finding) bool { return !c.covers(&f) })
}

// stretchesOf returns the disjoint ranges of a leaf that consist of literals,
// with at most a space or a comma between them: "Mara" and "Quill" cover "Mara Quill".
func (c *cover) stretchesOf(l *leaf) []detect.Match {
	if stretches, ok := c.stretches[l]; ok {
		return stretches
	}
	var matches []detect.Match
	for _, set := range c.sets {
		matches = set.appendMatches(matches, l.text)
	}
	slices.SortFunc(matches, func(a, b detect.Match) int { return cmp.Compare(a.Start, b.Start) })
	stretches := matches[:0]
	for _, m := range matches {
		if last := len(stretches) - 1; last >= 0 && isGap(l.text, stretches[last].End, m.Start) {
			stretches[last].End = max(stretches[last].End, m.End)
		} else {
			stretches = append(stretches, m)
		}
	}
	if c.stretches == nil {
		c.stretches = map[*leaf][]detect.Match{}
	}
	c.stretches[l] = stretches
	return stretches
}

func isGap(text string, start, end int) bool {
	return end <= start || end-start <= 2 && strings.Trim(text[start:end], " ,;\n") == ""
}
