package benchmark

// ChecksVersion changes with the recipe of a digest, or the meaning of a field of Checks.
const ChecksVersion = 1

// Checks is what a recording expects of a case run. It holds digests, tool
// names and entity types, and no case text.
type Checks struct {
	Version int `json:"version"`
	// Answer requires the turn to end with some output.
	Answer bool `json:"answer,omitzero"`
	// Said is an accepted change's answer. Without it, any answer will do.
	Said *Said `json:"said,omitzero"`
	// Refusal names the turn's first never-fakeable tool.
	Refusal  string        `json:"refusal,omitzero"`
	Writes   []Expectation `json:"writes,omitzero"`
	Reads    []Expectation `json:"reads,omitzero"`
	EndState []Expectation `json:"endState,omitzero"`
	// Refused lists the never-fakeable calls.
	Refused []Expectation `json:"refused,omitzero"`
	// Path lists the turn's calls that only read.
	Path []Expectation `json:"path,omitzero"`
	// Unheld lists the reads that only the agent's spans can show, such as a provider's search.
	Unheld []Expectation `json:"unheld,omitzero"`
	// Pauses lists the calls before which the agent must ask a person. One with no Name is before no call.
	Pauses []Expectation `json:"pauses,omitzero"`
	// Route is set where agents hand off to each other.
	Route *Route `json:"route,omitzero"`
}

// Route is the way of a turn from agent to agent.
type Route struct {
	Start string `json:"start,omitzero"`
	// Via lists the agents that were handed off to.
	Via []string `json:"via,omitzero"`
	// By maps each tool that hands off, and is not named for its agent, to that agent.
	By map[string]string `json:"by,omitzero"`
	// Returns says that the turn ends with its first agent, as with a supervisor, and not with the last of Via.
	Returns bool `json:"returns,omitzero"`
}

// Expectation is one call, entity read or end-state field.
type Expectation struct {
	// Name is the tool of a call, and otherwise the entity's type.
	Name string `json:"name"`
	// Digest is empty where the recorded value was lost, and so cannot be
	// compared. For a field it has the form "field digest:value digest".
	Digest string `json:"digest,omitzero"`
	// Optional is allowed and not required.
	Optional bool `json:"optional,omitzero"`

	// Step is set for a call of the recording. Only a call that the world takes
	// for that step meets it, whatever its digest.
	Step *int `json:"step,omitzero"`
	// Batch orders such calls. Those of one batch ran in parallel.
	Batch int `json:"batch,omitzero"`
	// Failed marks a write that took no effect in the recording.
	Failed bool `json:"failed,omitzero"`
	// Wording digests what must not change in the prose of an accepted call.
	Wording string `json:"wording,omitzero"`
}
