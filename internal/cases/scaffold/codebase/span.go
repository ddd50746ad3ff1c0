package codebase

import (
	"regexp"
	"strings"
)

// Span is a stretch of a source file.
type Span struct {
	File       *File
	Start, End int
}

// Text is the span as it was written.
func (s Span) Text() string { return s.File.Text[s.Start:s.End] }

// Code is the span with its comments and the insides of its strings blanked.
func (s Span) Code() string { return s.File.outline().code[s.Start:s.End] }

// Slice takes offsets within the span.
func (s Span) Slice(from, to int) Span { return Span{s.File, s.Start + from, s.Start + to} }

// From gives the rest of the span, without the space around it.
func (s Span) From(offset int) Span { return s.Slice(offset, s.End-s.Start).trim() }

// Holds reports whether another span lies within this one.
func (s Span) Holds(other Span) bool {
	return s.File == other.File && s.Start <= other.Start && other.End <= s.End
}

func (s Span) trim() Span {
	code := strings.TrimRight(s.Code(), " \t\r\n;")
	return s.Slice(len(code)-len(strings.TrimLeft(code, " \t\r\n")), len(code))
}

var stringLiteral = regexp.MustCompile("^[\"'`] *[\"'`]$")

// Literal gives the text of a span that is one plain string.
func (s Span) Literal() (string, bool) {
	if !stringLiteral.MatchString(s.Code()) || strings.Contains(s.Text(), "${") {
		return "", false
	}
	return s.Text()[1 : s.End-s.Start-1], true
}

// Inside gives what lies between the bracket at an offset and its partner.
func (s Span) Inside(offset int) Span {
	code, depth := s.Code(), 0
	for i := offset; i < len(code); i++ {
		if depth += nesting(code[i]); depth == 0 {
			return s.Slice(min(offset+1, i), i)
		}
	}
	return s.Slice(min(offset+1, len(code)), len(code))
}

func nesting(c byte) int {
	switch c {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}

// Items splits a list at its own commas.
func (s Span) Items() (items []Span) {
	code, depth, from := s.Code()+",", 0, 0
	for i := range len(code) {
		if depth += nesting(code[i]); code[i] == ',' && depth == 0 {
			if item := s.Slice(from, i).trim(); item.Start < item.End {
				items = append(items, item)
			}
			from = i + 1
		}
	}
	return items
}

var memberKey = regexp.MustCompile(`^(?:async\s+)?([\w$]+|["'] *["'])\s*(?:[:=]|$|(\())`)

// Member reads `key: value`, `key=value`, a method, or a name that stands for itself.
func (s Span) Member() (key string, value Span, ok bool) {
	at := memberKey.FindStringSubmatchIndex(s.Code())
	if at == nil {
		return "", s, false
	}
	if value = s.From(at[1]); value.Start == value.End || at[4] >= 0 {
		value = s
	}
	return strings.Trim(s.Slice(at[2], at[3]).Text(), `"'`), value, true
}

// Call is a use of a function or a class.
type Call struct {
	// Span runs from the callee to the closing bracket.
	Span
	// Callee is a dotted name, as it was written. It starts with a dot on the result of another call.
	Callee string
	Args   Span
}

// A callee may have type arguments: Agent<Context>(…) or Agent[Context](…).
var callPattern = regexp.MustCompile(`(\.?[A-Za-z_$][\w$]*(?:\.[\w$]+)*)(?:<[^()=;]*>|\[[^()\n]*\])?\(`)

// Calls lists the calls in the span, in the order in which they start.
func (s Span) Calls() (calls []Call) {
	code := s.Code()
	for _, at := range callPattern.FindAllStringSubmatchIndex(code, -1) {
		if before := code[:at[0]]; strings.HasSuffix(before, "..") {
			at[0], at[2] = at[0]+1, at[2]+1 // a spread
		} else if strings.HasSuffix(before, "def ") || strings.HasSuffix(before, "function ") {
			continue
		}
		args := s.Inside(at[1] - 1)
		calls = append(calls, Call{Span{s.File, s.Start + at[0], min(args.End+1, s.End)}, code[at[2]:at[3]], args})
	}
	return calls
}

// Option finds a keyword argument, or a member of the object that is an argument.
func (c Call) Option(name string) (Span, bool) {
	for _, item := range c.Args.Items() {
		members := []Span{item}
		if c.File.Language == Node && strings.HasPrefix(item.Code(), "{") {
			members = item.Inside(0).Items()
		}
		for _, member := range members {
			if key, value, ok := member.Member(); ok && key == name {
				return value, true
			}
		}
	}
	return c.Args, false
}

// Function is the callee's last name.
func (c Call) Function() string { return c.Callee[strings.LastIndex(c.Callee, ".")+1:] }

var (
	dottedName = regexp.MustCompile(`[A-Za-z_$][\w$]*(?:\.[A-Za-z_$][\w$]*)*`)
	wholeName  = regexp.MustCompile(`^` + dottedName.String() + `$`)
)

// IsName reports whether the span is one dotted name.
func (s Span) IsName() bool { return wholeName.MatchString(s.Code()) }

// Names lists the dotted names that the span uses, without keys and keyword arguments.
func (s Span) Names() (names []Span) {
	code := s.Code()
	for _, at := range dottedName.FindAllStringIndex(code, -1) {
		before, after := strings.TrimRight(code[:at[0]], " \t\r\n"), code[at[1]:]
		isMember := strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "...")
		startsItem := before != "" && strings.IndexByte("{(,", before[len(before)-1]) >= 0
		isKey := strings.HasPrefix(after, ":") && s.File.Language == Node || strings.HasPrefix(after, "=") && !strings.HasPrefix(after, "==")
		if !isMember && (!startsItem || !isKey) && !strings.HasSuffix(before, "typeof") {
			names = append(names, s.Slice(at[0], at[1]))
		}
	}
	return names
}
