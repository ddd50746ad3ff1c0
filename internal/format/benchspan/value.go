package benchspan

// The span on which a seam reports a recorded value in production, such as a
// clock reading. Its attributes are the user's data, so they lack the Prefix.
const (
	ValueSpan = "benchcol.value"
	ValueName = ValueSpan + ".name"
	ValueJSON = ValueSpan + ".json"
)
