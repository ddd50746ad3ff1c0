package redact

// defaults serves the searches that no project's policy may change, such as an erasure's.
var defaults = New(Options{})

// Find is Redactor.Find with the built-in detectors alone.
func Find(text string) []Found { return defaults.Find(text, Key{}) }

// Apply is Redactor.Substitute with the built-in detectors alone.
func (sub Substitution) Apply(text string) (string, bool) {
	return defaults.Substitute(sub, text, Key{})
}
