package tape

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// serveConversation is OpenAI's Conversations API. It is never forwarded, since an
// id from a recording names a real customer's conversation.
func (m *memory) serveConversation(w http.ResponseWriter, r *http.Request, c *call) {
	m.mu.Lock()
	defer m.mu.Unlock()
	id, resource, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(c.endpoint, "conversations"), "/"), "/")
	history, added := m.history(id), m.resolve(gjson.GetBytes(c.body, "items"))
	if id == "" {
		id = "conv_" + c.serial()
	}
	if r.Method == http.MethodPost {
		m.histories[id] = append(history, added...)
	}
	switch {
	case resource == "" && r.Method == http.MethodDelete:
		m.histories[id] = nil
		writeJSON(w, http.StatusOK, fields{"id": id, "object": "conversation.deleted", "deleted": true})
	case resource == "":
		writeJSON(w, http.StatusOK, fields{"id": id, "object": "conversation", "created_at": time.Now().Unix(), "metadata": fields{}})
	case resource == "items" && r.Method == http.MethodPost:
		writeJSON(w, http.StatusOK, page(m.named(id)[len(history):], false))
	case resource == "items":
		items, query := m.named(id), r.URL.Query()
		if query.Get("order") != "asc" {
			slices.Reverse(items)
		}
		items = items[1+slices.IndexFunc(items, func(item object) bool { return item["id"].Str == query.Get("after") }):]
		limit, err := strconv.Atoi(query.Get("limit"))
		if err != nil || limit < 1 || limit > len(items) {
			limit = len(items)
		}
		writeJSON(w, http.StatusOK, page(items[:limit], limit < len(items)))
	default:
		fail(w, http.StatusNotFound, "the tape keeps a conversation's items, and cannot fetch or delete one of them")
	}
}

// named gives a conversation's items as they are listed, each with an id.
func (m *memory) named(conversation string) (items []object) {
	for i, item := range m.history(conversation) {
		members, id := objectOf(item), fmt.Sprintf("item_%s_%d", conversation, i)
		if !members["type"].Exists() {
			members["type"] = parsed("message")
		}
		if text := members["content"]; text.Type == gjson.String { // a listing has only parts
			part := fields{"type": "input_text", "text": text.Str}
			if members["role"].Str == benchmark.RoleAssistant {
				part = outputText(text.Str)
			}
			members["content"] = parsed([]fields{part})
		}
		if !members["id"].Exists() {
			members["id"], m.items[id] = parsed(id), item
		}
		items = append(items, members)
	}
	return items
}

func page(items []object, hasMore bool) fields {
	list := fields{"object": "list", "has_more": hasMore, "first_id": nil, "last_id": nil}
	data := make([]any, len(items))
	for i, item := range items {
		data[i], list["first_id"], list["last_id"] = item, items[0]["id"].Str, item["id"].Str
	}
	list["data"] = data
	return list
}
