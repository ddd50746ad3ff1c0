package benchmark

// ChecksVersion changes with the form of Checks or the recipe of a digest.
const ChecksVersion = 1

// Checks is what a recording expects of a case run. It holds digests, tool
// names and entity types, and no case text.
type Checks struct {
	Version int `json:"version"`
	// Answer requires the turn to end with some output.
	Answer bool `json:"answer,omitzero"`
	// Refusal names the never-fakeable tool that the turn must reach.
	Refusal  string        `json:"refusal,omitzero"`
	Writes   []Expectation `json:"writes,omitzero"`
	Reads    []Expectation `json:"reads,omitzero"`
	EndState []Expectation `json:"endState,omitzero"`
	// Refused lists the never-fakeable calls of an accepted change. In derived
	// checks the world's class of each refusal does that job.
	Refused []Expectation `json:"refused,omitzero"`
}

// Expectation is one write, entity read or end-state field.
type Expectation struct {
	// Name is the tool of a write, and otherwise the entity's type.
	Name string `json:"name"`
	// Digest is empty where the recorded value was lost, and so cannot be
	// compared. For a field it has the form "field digest:value digest".
	Digest string `json:"digest,omitzero"`
	// Optional is allowed and not required.
	Optional bool `json:"optional,omitzero"`
}
