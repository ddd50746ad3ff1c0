package benchmark

// Said is what an answer says, as keyed digests and fixed words. A list of
// digests is one string, with spaces between them.
type Said struct {
	// Subject lists the words that say what the answer is about.
	Subject string `json:"subject,omitzero"`
	// Asked lists those of them that the user said.
	Asked string `json:"asked,omitzero"`
	// InTurn counts those that the conversation or a result has, and InPrompt those
	// that only the prompt has.
	InTurn   int `json:"inTurn,omitzero"`
	InPrompt int `json:"inPrompt,omitzero"`
	// Finds says that it has a word or a figure which only this turn's results do.
	Finds  bool   `json:"finds,omitzero"`
	Manner Manner `json:"manner,omitzero"`
	// Denies says that it opens with a negation, and Fails that it reports a failure.
	Denies bool `json:"denies,omitzero"`
	Fails  bool `json:"fails,omitzero"`
	// Addresses says that it speaks to the user, and Questions that it asks something of them.
	Addresses bool `json:"addresses,omitzero"`
	Questions bool `json:"questions,omitzero"`
	// Stated marks an answer that a person wrote or accepted. It is held to more
	// closely than one sample of a model.
	Stated  bool         `json:"stated,omitzero"`
	Figures []SaidFigure `json:"figures,omitzero"`
	// Fields are a structured answer's. Each has the digest "path:value".
	Fields []Expectation `json:"fields,omitzero"`
	// States lists what it says has become of something, as "thing:family:state:stance".
	States string `json:"states,omitzero"`
	// Claims names the write tools whose work it calls done, though none did it.
	Claims []string `json:"claims,omitzero"`
	// Reads names the tools that the recorded answer drew on, if this one could too.
	Reads   []string `json:"reads,omitzero"`
	Recites bool     `json:"recites,omitzero"`
}

// Manner is the sort of an answer's stock phrases.
type Manner string

// The manners. An answer with no word that is known has none.
const (
	MannerEcho     Manner = "echo"   // it is the user's message
	MannerUnable   Manner = "unable" // it opens by saying that the agent cannot
	MannerSorry    Manner = "sorry"  // it opens with an apology
	MannerApology  Manner = "apology"
	MannerFarewell Manner = "farewell"
	MannerPlain    Manner = "plain"
)

// SaidFigure is a number, amount, date, time or id in an answer.
type SaidFigure struct {
	Kind string `json:"kind"`
	// Values lists its readings, and Place digests the words around it.
	Values string `json:"values"`
	Place  string `json:"place"`
	// Unit digests its currency, or the word that it counts.
	Unit string `json:"unit,omitzero"`
	// IsSlight marks a count or a percentage, which stands only for one of its unit.
	IsSlight bool `json:"slight,omitzero"`
	// Asked says that the user gave it.
	Asked bool `json:"asked,omitzero"`
	// Source is empty if the conversation or a result has the figure.
	Source Source `json:"source,omitzero"`
}

// Source says where a figure may have come from.
type Source string

// The sources, from the surest.
const (
	SourceTurn     Source = ""
	SourcePrompt   Source = "prompt"
	SourceRecorded Source = "recorded" // only the recorded answer has it
	SourceWorked   Source = "worked"   // one step of arithmetic from an answer's own amounts
	SourceToday    Source = "today"    // the clock, or the prompt as it stands
	SourcePossible Source = "possible" // one step from any figure of the turn, which chance also allows
	SourceNone     Source = "none"
)
