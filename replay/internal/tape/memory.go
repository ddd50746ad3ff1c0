package tape

import (
	"maps"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// memory is what a provider keeps for its client, so that a request may name an
// earlier response, conversation or item in place of repeating it. It lasts a turn.
type memory struct {
	mu sync.Mutex
	// earlier is the conversation before this turn, for which an unknown id stands.
	earlier []benchmark.Message
	// histories holds, by the id of a response or a conversation, all its items.
	histories map[string][]gjson.Result
	// items holds output by id, without the ids, which no provider would know.
	items map[string]gjson.Result
	// threads holds, by a message's id, its whole request with the message added.
	threads map[string]object
	// live holds the ids of the answers that the real provider gave, and so remembers.
	live map[string]bool
	// thoughtless holds the ids of those that it gave with thinking turned off.
	thoughtless map[string]bool
}

func newMemory(earlier []benchmark.Message) *memory {
	return &memory{
		earlier: earlier, histories: map[string][]gjson.Result{}, items: map[string]gjson.Result{},
		threads: map[string]object{}, live: map[string]bool{}, thoughtless: map[string]bool{},
	}
}

func conversationOf(request object) string {
	if id := request["conversation"].Get("id"); id.Exists() {
		return id.Str
	}
	return request["conversation"].Str
}

// history returns the items under an id, and is called with the lock held.
func (m *memory) history(id string) []gjson.Result {
	items, known := m.histories[id]
	if !known && id != "" && !m.live[id] {
		items = itemsOf(m.earlier)
	}
	return slices.Clip(items)
}

// spellOutResponse gives a request of the Responses API its whole input, less
// what the real provider holds.
func (m *memory) spellOutResponse(request object) (object, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	whole, id := maps.Clone(request), conversationOf(request)
	delete(whole, "conversation")
	if previous := request["previous_response_id"].Str; previous != "" && !m.live[previous] {
		id = previous
		delete(whole, "previous_response_id")
	}
	whole["input"] = listOf(append(m.history(id), m.resolve(request["input"])...))
	return whole, nil
}

// resolve lists an input's items with the tape's own in full, and is called with the lock held.
func (m *memory) resolve(input gjson.Result) (items []gjson.Result) {
	if input.Type == gjson.String {
		return []gjson.Result{parsed(fields{"role": "user", "content": input.Str})}
	}
	for _, item := range input.Array() {
		kept, isOurs := m.items[item.Get("id").Str]
		switch members := objectOf(item); {
		case isOurs && (members["content"].Exists() || members["call_id"].Exists()):
			delete(members, "id") // as the agent has it now
			item = members.value()
		case isOurs:
			item = kept
		}
		items = append(items, item)
	}
	return items
}

// keepResponse remembers a response to a request that has been spelt out.
func (m *memory) keepResponse(c *call, response gjson.Result, isLive bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	history, id := c.whole["input"].Array(), response.Get("id").Str
	for _, item := range response.Get("output").Array() {
		if members := objectOf(item); !isLive {
			delete(members, "id")
			m.items[item.Get("id").Str] = members.value()
			item = members.value()
		}
		history = append(history, item)
	}
	if m.live[id] = isLive; !isLive {
		m.histories[id] = history
	}
	if conversation := conversationOf(c.sent); conversation != "" {
		m.histories[conversation] = history
	}
}
