package redact

func Text(text string) string     { return defaults.Text(text) }
func Values(text string) []string { return defaults.Values(text) }
