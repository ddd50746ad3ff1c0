// Package script is what tests and the repeater worker tell each other.
package script

import "encoding/json"

// FileName is the script's name in the project's root.
const FileName = "script.json"

// Script is a turn for each case id.
type Script map[string]*Turn

// Turn is what the worker does in one case.
type Turn struct {
	Calls  []Call
	Fault  Fault // after the calls
	Answer string
}

// Call is the body of a request to the world.
type Call struct {
	Tool     string          `json:"tool"`
	Args     json.RawMessage `json:"args"`
	Asks     *bool           `json:"asks,omitempty"`
	HoldsAll bool            `json:"holdsAll,omitempty"`
	// Pause asks for approval of the call, in place of making it.
	Pause bool `json:"pause,omitempty"`
}

// Fault is a way to go wrong. Each first starts a child process, and appends
// both process ids to the file pids.
type Fault string

// The faults.
const (
	Crash Fault = "crash"
	Hang  Fault = "hang"
	Flood Fault = "flood"
)

// Replies is what the world answered in one case run.
type Replies struct {
	CaseID  string
	Replies []json.RawMessage
}
