package tape

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// pile is a JSON value that a stream's deltas build up. Members that nobody here knows
// are kept, since a provider may want them back.
type pile struct {
	first gjson.Result
	// One of these is set once a second delta has added to the first.
	text    *strings.Builder
	members map[string]*pile
	items   []*pile
}

// These members grow. Any other is replaced, since some servers repeat it in every delta.
var (
	growingTexts = strings.Fields("content text refusal arguments input partial_json thinking reasoning reasoning_content summary signature")
	growingLists = strings.Fields("choices candidates parts content tool_calls reasoning_details thinking_blocks annotations citations")
)

func (p *pile) add(name string, delta gjson.Result) {
	switch {
	case p.first.Type == gjson.Null:
		p.first = delta
	case delta.Type == gjson.Null || delta.Raw == `""`:
	case delta.IsObject() && p.first.IsObject():
		for name, value := range delta.ForEach {
			p.member(name.Str).add(name.Str, value)
		}
	case delta.IsArray() && p.first.IsArray() && slices.Contains(growingLists, name):
		if p.items == nil {
			for _, item := range p.first.Array() {
				p.items = append(p.items, &pile{first: item})
			}
		}
		for _, item := range delta.Array() {
			p.itemFor(name, item).add("", item)
		}
	case delta.Type == gjson.String && p.first.Type == gjson.String && slices.Contains(growingTexts, name):
		// Joined while still escaped, since a delta may end within a surrogate pair.
		if p.text == nil {
			p.text = &strings.Builder{}
			p.text.WriteString(p.first.Raw[1 : len(p.first.Raw)-1])
		}
		p.text.WriteString(delta.Raw[1 : len(delta.Raw)-1])
	default:
		*p = pile{first: delta}
	}
}

func (p *pile) member(name string) *pile {
	if p.members == nil {
		p.members = map[string]*pile{}
		for name, value := range p.first.ForEach {
			p.members[name.Str] = &pile{first: value}
		}
	}
	if p.members[name] == nil {
		p.members[name] = &pile{}
	}
	return p.members[name]
}

// has gives a member as it first came.
func (p *pile) has(name string) gjson.Result {
	if member := p.members[name]; member != nil {
		return member.first
	}
	return p.first.Get(name)
}

// itemFor finds the item of a list that a delta goes on with, or begins one.
func (p *pile) itemFor(list string, delta gjson.Result) *pile {
	index, isOneOfSeveral := delta.Get("index"), list == "choices" || list == "candidates"
	differs := func(item *pile, name string) bool {
		was, now := item.has(name).Str, delta.Get(name).Str
		return was != "" && now != "" && was != now
	}
	for i, item := range slices.Backward(p.items) {
		isLast, goesOn := i == len(p.items)-1, false
		switch {
		case list == "parts":
			goesOn = isLast && item.has("text").Exists() && delta.Get("text").Exists() &&
				item.has("thought").Bool() == delta.Get("thought").Bool() && !item.has("thoughtSignature").Exists()
		case index.Exists() || isOneOfSeveral || list == "tool_calls":
			// Some servers give all calls one index, or none.
			goesOn = item.has("index").Int() == index.Int() && !differs(item, "id") && !differs(item, "type")
		}
		if goesOn {
			return item
		}
		if !index.Exists() && !isOneOfSeveral {
			break
		}
	}
	p.items = append(p.items, &pile{})
	return p.items[len(p.items)-1]
}

func (p *pile) value() gjson.Result {
	switch {
	case p.text != nil:
		return gjson.Parse(`"` + p.text.String() + `"`)
	case p.members != nil:
		members := make(object, len(p.members))
		for name, member := range p.members {
			members[name] = member.value()
		}
		return members.value()
	case p.items != nil:
		items := make([]gjson.Result, len(p.items))
		for i, item := range p.items {
			items[i] = item.value()
		}
		return listOf(items)
	}
	return p.first
}

func piled(deltas []gjson.Result) gjson.Result {
	var whole pile
	for _, delta := range deltas {
		whole.add("", delta)
	}
	return whole.value()
}
