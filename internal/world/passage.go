package world

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/benchcol/benchcol/internal/base/prose"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/world/wording"
)

// Without spaces, prose is known by its number of characters.
const (
	minUnspacedProse          = 16
	minUnspacedProseUnderHint = 5
)

var (
	// These hold the last word of a key. The second are queries only to a tool that searches.
	queryKeys  = wordSet(`q query queries question keyword keywords search topic`)
	searchKeys = wordSet(`term terms text input prompt phrase string description`)
	// How many results a search asks for, as foldKey spells it.
	sizeKeys    = wordSet(`k topk topn limit maxresults numresults nresults pagesize perpage`)
	searchVerbs = wordSet(`search retrieve retriever query find lookup ask`)
)

// isQuery reports whether an argument is the free text that a read searches by.
func (t *tool) isQuery(key, text string) bool {
	if t.writes || looksLikeCode(text) {
		return false
	}
	words := Words(key)
	if len(words) == 0 {
		words = []string{"input"} // the call's only argument
	}
	last := words[len(words)-1]
	searches := t.Kind == benchmark.Retrieval || slices.ContainsFunc(t.words, func(word string) bool { return searchVerbs[word] })
	return queryKeys[last] || (searchKeys[last] && (searches || words[0] == "search" || words[0] == "query"))
}

// isWording reports whether an argument is matched by what it says. That holds for
// more than the prose that digests leave out.
func (t *tool) isWording(path, key, text string) bool {
	if t.prose[path] || (t.delegates && strings.Contains(strings.TrimSpace(text), " ") && !looksLikeCode(text)) || t.isQuery(key, text) || isProse(key, text) {
		return true
	}
	hint, length := hintOf(key), utf8.RuneCountInString(text)
	switch {
	case neverProse[hint] || looksLikeCode(text):
		return false
	case prose.IsUnspaced(text):
		return length >= minUnspacedProse || (proseHints[hint] && length >= minUnspacedProseUnderHint)
	}
	return t.writes && proseHints[hint] && strings.Contains(strings.TrimSpace(text), " ")
}

// passage is an argument that is wording.
type passage struct {
	text    string
	isQuery bool
	read    *wording.Text
}

func (p *passage) wording() *wording.Text {
	if p.read == nil {
		p.read = wording.Read(p.text)
	}
	return p.read
}

// withoutWording copies args, less cursors, wording and the size of a search. It gives the wording by its
// place, which tells the items of an array apart.
func (t *tool) withoutWording(args any) (rest any, passages map[string]*passage) {
	passages = map[string]*passage{}
	var walk func(value any, path, place, key string) (any, bool)
	walk = func(value any, path, place, key string) (any, bool) {
		if text, isText := value.(string); isText && t.isWording(path, key, text) {
			passages[place] = &passage{text: text, isQuery: t.isQuery(key, text)}
			return nil, false
		}
		switch value := value.(type) {
		case map[string]any:
			kept := make(map[string]any, len(value))
			for key, member := range value {
				if member, keep := walk(member, joinPath(path, key), joinPath(place, key), key); keep && !cursorKeys[foldKey(key)] {
					kept[key] = member
				}
			}
			return kept, true
		case []any:
			kept := make([]any, len(value))
			for i, item := range value {
				kept[i], _ = walk(item, path, joinPath(place, strconv.Itoa(i)), key)
			}
			return kept, true
		}
		return value, true
	}
	rest, _ = walk(args, "", "", "")
	if members, ok := rest.(map[string]any); ok && slices.ContainsFunc(slices.Collect(maps.Values(passages)), func(p *passage) bool { return p.isQuery }) {
		maps.DeleteFunc(members, func(key string, _ any) bool { return sizeKeys[foldKey(key)] })
	}
	return rest, passages
}
