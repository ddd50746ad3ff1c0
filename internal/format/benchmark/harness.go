package benchmark

// Harness is the state of an agent's code before a run. It holds no text of
// that code. Paths are relative to the root, with forward slashes.
type Harness struct {
	Hash        string            `json:"harnessHash"`
	PathDigests map[string]string `json:"pathDigests"`
	Packages    map[string]string `json:"packages"`
	// Agents lists the paths that each nested agent's globs matched.
	Agents map[string][]string `json:"agents"`
}
