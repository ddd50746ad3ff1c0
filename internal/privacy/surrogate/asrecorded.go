package surrogate

import (
	"strings"

	"github.com/benchcol/benchcol/internal/privacy/redact"
)

// AsRecorded gives the text that recording would have made of text, so that the
// two can be compared. A value that recorded holds as it is stays: it was kept,
// or is a surrogate already.
func (k Key) AsRecorded(text, recorded string) string {
	var keep KeepList
	for _, found := range redact.Find(text) {
		if strings.Contains(recorded, found.Value) {
			keep.AddValue(found.Value)
		}
	}
	conversation := NewConversation(k, &keep)
	conversation.Learn(text)
	return conversation.Rewrite(text).Text
}
