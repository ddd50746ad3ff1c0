package harness

import "os"

// Texts gives the files that are small enough to be prompts, by path.
func (h *Harness) Texts() map[string]string {
	const largest = 256 << 10
	texts, room := map[string]string{}, 16*largest
	for _, path := range h.paths() {
		if info, err := os.Stat(h.abs(path)); err != nil || info.Size() > int64(min(largest, room)) {
			continue
		}
		if data, err := os.ReadFile(h.abs(path)); err == nil && !isBinary(data) {
			texts[path], room = string(data), room-len(data)
		}
	}
	return texts
}
