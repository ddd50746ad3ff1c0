package surrogate

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// FuzzAnyValueUnderAnyKey gives each kind values that do not look the part.
func FuzzAnyValueUnderAnyKey(f *testing.F) {
	for _, value := range []string{"Marta Okonjo", "+44 (0)20 7123 4567 x1", "18 spring hill dr dayton", "王小明", "mo_84@a.example", "48 29 13", "0030 1234567", "é\xc3 1"} {
		f.Add(value, "see "+value)
	}
	f.Fuzz(func(t *testing.T, value, prose string) {
		for _, kind := range append(detect.Kinds(), "badge") {
			invented := key.Of(kind, value)
			require.True(t, invented != value || value == kind.Marker())
		}
		_, _ = key.Digests(value) // one that is too short is refused
		for _, name := range []string{"full_name", "phone", "address", "username", "pin", "dob"} {
			profile, err := json.Marshal(map[string]string{name: value})
			require.NoError(t, err)
			conversation := NewConversation(Settings{Key: key})
			conversation.LearnStored([]string{prose[:len(prose)/2]})
			conversation.LearnReply(prose, Unasked())
			conversation.NoteCall(string(profile))
			conversation.Learn(string(profile))
			require.True(t, json.Valid([]byte(conversation.Rewrite(string(profile)).Text)))
			key.AsRecorded(prose, conversation.Rewrite(prose).Text)
			conversation.Explains(value)
		}
	})
}
