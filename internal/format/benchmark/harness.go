package benchmark

import "cmp"

// Harness is the state of an agent's code before a run. It holds no text of
// that code. Paths are relative to the root, with forward slashes.
type Harness struct {
	Hash        string            `json:"harnessHash"`
	PathDigests map[string]string `json:"pathDigests"`
	Packages    map[string]string `json:"packages"`
	// Agents lists the paths that each nested agent's globs matched.
	Agents map[string][]string `json:"agents"`
	// LFDigests has, for each text file with CRLF line ends, its digest with LF.
	// They are not in the hash, since the model is sent the bytes as they are.
	LFDigests map[string]string `json:"lfDigests,omitempty"`
}

// LineEndsAdvice follows a sentence that names files with other line ends.
const LineEndsAdvice = "`* text=auto eol=lf` in .gitattributes gives every checkout the same"

// DiffersInLineEnds reports a file that both have, and that differs in nothing else.
func (h Harness) DiffersInLineEnds(other Harness, path string) bool {
	mine, theirs := h.PathDigests[path], other.PathDigests[path]
	return mine != theirs && cmp.Or(h.LFDigests[path], mine) == cmp.Or(other.LFDigests[path], theirs)
}
