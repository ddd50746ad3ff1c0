package world

import "github.com/go-json-experiment/json/jsontext"

// StableArgs decodes a call's arguments, with their defaults and less those that differ
// from call to call without changing what is asked. It gives nil for text that is not JSON.
func (w *World) StableArgs(name string, raw jsontext.Value) any {
	w.mu.Lock()
	defer w.mu.Unlock()
	r, _ := w.parseRequest(name, raw)
	return r.meant
}
