package redact

import (
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// names reports whether the rule takes the value of the attribute or member called name.
func (r *compiledRule) names(name string) bool {
	if r.Kind != KindSpared {
		return endsInKey(name, r.Keys)
	}
	// The whole name must fit, or else to spare "ip" would be to spare "client.ip".
	return !endsInKey(name, r.outranking) && slices.ContainsFunc(r.Keys, func(key string) bool {
		prefix, isOpen := strings.CutSuffix(key, "*")
		return (len(name) == len(prefix) || isOpen && len(name) > len(prefix)) && strings.EqualFold(name[:len(prefix)], prefix)
	})
}

// endsInKey reports whether one of keys is name, or its last dotted parts, in any case.
func endsInKey(name string, keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		start := len(name) - len(key)
		return (start == 0 || start > 0 && name[start-1] == '.') && strings.EqualFold(name[start:], key)
	})
}

// Spares reports whether a rule says to leave key's value alone.
func (s *Scope) Spares(key Key) bool {
	return key.rule != 0 && s.rules[key.rule-1].Kind == KindSpared
}

// OfAccount returns the key of a value that is a user name whatever its form,
// unless a rule has named it or the detectors are off.
func (s *Scope) OfAccount(key Key) Key {
	if key.rule == 0 && s.detectors {
		key.rule = uint8(len(s.rules))
	}
	return key
}

// RulesTake reports whether a rule names key, or has a pattern that matches in text.
func (s *Scope) RulesTake(text string, key Key) bool {
	for i := range s.active.all() {
		if len(s.rules[i].appendMatches(nil, text)) > 0 {
			return true
		}
	}
	return key.rule != 0
}

// appendAssigned finds what follows the rule's keys where a text is no JSON, as
// in a log line, a header or a query: badge=77, badge: 77.
func (r *compiledRule) appendAssigned(matches []detect.Match, text string, from, to int) []detect.Match {
	for i := from; i < to; i++ {
		if text[i] != '=' && text[i] != ':' {
			continue
		}
		keyEnd := len(strings.TrimRight(text[:i], ` "'`))
		if !slices.ContainsFunc(r.Keys, func(key string) bool {
			start := keyEnd - len(key)
			return start >= from && strings.EqualFold(text[start:keyEnd], key) && !isKeyByte(byteAt(text, start-1))
		}) {
			continue
		}
		start, end := assignedValue(text[:to], i)
		if !detect.OnlyMarkers(text[start:end]) {
			matches = append(matches, detect.Match{Start: start, End: end, Kind: r.Kind})
		}
		i = max(i, end-1)
	}
	return matches
}

func isKeyByte(c byte) bool { return (c|0x20)-'a' < 26 || c-'0' < 10 || c == '_' || c >= 0x80 }

// assignedValue places the value after the = or : at i. Unless it is quoted or a
// list, it is one word, or after ": " the rest of the line.
func assignedValue(text string, i int) (start, end int) {
	start = len(text) - len(strings.TrimLeft(text[i+1:], " \t="))
	stops := " \t\r\n&,;)]}\"'"
	if c := byteAt(text, start); c == '"' || c == '\'' {
		start, stops = start+1, string(c)+"\r\n"
	} else if c == '[' {
		start, stops = start+1, "]\r\n"
	} else if text[i] == ':' && start > i+1 {
		stops = "\r\n"
	}
	for end = start; end < len(text) && strings.IndexByte(stops, text[end]) < 0; end++ {
		if text[end] == '\\' && end+1 < len(text) {
			end++
		}
	}
	return start, end
}
