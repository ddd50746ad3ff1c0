package prose

import "strings"

// IsUnspaced reports whether a text has letters of a script that does not mark where a word ends.
func IsUnspaced(text string) bool {
	return strings.ContainsFunc(text, isUnspaced)
}
