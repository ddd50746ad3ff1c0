package scripted

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
)

type object = map[string]any

func with(base, changes object) object {
	merged := maps.Clone(base)
	maps.Copy(merged, changes)
	return merged
}

func encode(value any) string {
	data, _ := json.Marshal(value) // a script's arguments are plain values
	return string(data)
}

// pieces cuts a text in three, for a stream.
func pieces(text string) (cut []string) {
	runes := []rune(text)
	for piece := range slices.Chunk(runes, len(runes)/3+1) {
		cut = append(cut, string(piece))
	}
	return cut
}

// reply is a JSON body, or a stream of server-sent events.
type reply struct {
	status int
	body   any
	events []string
}

func (p *reply) send(data string) { p.events = append(p.events, "data: "+data+"\n\n") }

// sendNamed sends an event whose name is its data's type.
func (p *reply) sendNamed(name string, fields object) {
	p.events = append(p.events, "event: "+name+"\ndata: "+encode(with(fields, object{"type": name}))+"\n\n")
}

// write ignores errors, which only say that the client has left.
func (p reply) write(w http.ResponseWriter, r *http.Request) {
	if p.events != nil {
		w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
		for _, event := range p.events {
			_, _ = io.WriteString(w, event)
			_ = http.NewResponseController(w).Flush()
		}
		return
	}
	w.Header().Set("Content-Type", "application/json")
	if p.status == http.StatusTooManyRequests || p.status >= http.StatusInternalServerError {
		w.Header().Set("Retry-After-Ms", "1")
	}
	var body io.Writer = w
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		w.Header().Set("Content-Encoding", "gzip")
		compressed := gzip.NewWriter(w)
		defer compressed.Close()
		body = compressed
	}
	w.WriteHeader(cmp.Or(p.status, http.StatusOK))
	_, _ = io.WriteString(body, encode(p.body))
}

// content is sent as a string or as a list of parts.
type content struct {
	text   string
	images []string
}

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct {
		Text     string
		ImageURL any `json:"image_url"`
	}
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, &c.text)
	}
	for _, part := range parts {
		c.text += part.Text
		if nested, ok := part.ImageURL.(object); ok {
			part.ImageURL = nested["url"]
		}
		if url, ok := part.ImageURL.(string); ok {
			c.images = append(c.images, url)
		}
	}
	return nil
}
