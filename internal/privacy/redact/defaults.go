package redact

var defaults = New(Options{})

// Text is Redactor.Text with the built-in detectors alone.
func Text(text string) string { return defaults.Text(text) }

// Values is Redactor.Values with the built-in detectors alone.
func Values(text string) []string { return defaults.Values(text) }

// Find is Redactor.Find with the built-in detectors alone.
func Find(text string) []Found { return defaults.Find(text, Key{}) }

// Apply is Redactor.Substitute with the built-in detectors alone.
func (sub Substitution) Apply(text string) (string, bool) {
	return defaults.Substitute(sub, text, Key{})
}
