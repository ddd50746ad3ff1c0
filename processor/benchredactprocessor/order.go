package benchredactprocessor

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"
)

// A reply is read after its question. Attributes have no order, so the messages
// that are spread over them, as in gen_ai.prompt.3.content, go by their numbers.

// numbered is an attribute, with the list that it is in and its place there.
type numbered struct {
	name  string
	value pcommon.Value
	list  string // empty if it is in none
	index int
}

func numberOf(name string) (list string, index int) {
	for i := 1; i < len(name); i++ {
		if name[i]-'0' < 10 && name[i-1] == '.' {
			digits, _, _ := strings.Cut(name[i:], ".")
			if index, err := strconv.Atoi(digits); err == nil {
				return name[:i], index
			}
		}
	}
	return "", 0
}

// isInOrder reports whether the lists' items come by their numbers, as they nearly always do.
func isInOrder(attrs pcommon.Map) bool {
	var room [8]numbered
	last := room[:0]
	for name := range attrs.All() {
		list, index := numberOf(name)
		if list == "" {
			continue
		}
		switch i := slices.IndexFunc(last, func(n numbered) bool { return n.list == list }); {
		case i < 0 && len(last) < len(room):
			last = append(last, numbered{list: list, index: index})
		case i != len(last)-1 || index < last[i].index:
			return false
		default:
			last[i].index = index
		}
	}
	return true
}

func inOrder(attrs pcommon.Map) []numbered {
	all := make([]numbered, 0, attrs.Len())
	for name, value := range attrs.All() {
		list, index := numberOf(name)
		all = append(all, numbered{name, value, list, index})
	}
	slices.SortStableFunc(all, func(a, b numbered) int { return cmp.Or(cmp.Compare(a.list, b.list), cmp.Compare(a.index, b.index)) })
	return all
}
