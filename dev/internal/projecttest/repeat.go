package projecttest

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest/script"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
)

// AirlineTools is the manifest's "tools" for the public airline conversations.
const AirlineTools = `{
  "get_user_details": {"kind": "read", "entities": [{"type": "user", "idArg": "user_id"}]},
  "get_reservation_details": {"kind": "read", "entities": [{"type": "reservation", "idArg": "reservation_id"}]},
  "book_reservation": {"kind": "write", "entities": [{"type": "user", "idArg": "user_id"}]},
  "send_certificate": {"kind": "write", "entities": [{"type": "user", "idArg": "user_id"}]},
  "cancel_reservation": {"kind": "write", "entities": [{"type": "reservation", "idArg": "reservation_id"}]},
  "update_reservation_baggages": {"kind": "write", "entities": [{"type": "reservation", "idArg": "reservation_id"}]},
  "update_reservation_flights": {"kind": "write", "entities": [{"type": "reservation", "idArg": "reservation_id"}]},
  "update_reservation_passengers": {"kind": "write", "entities": [{"type": "reservation", "idArg": "reservation_id"}]}
}`

// WithRepeater writes a manifest with these tools, whose entry is the repeater.
func (p *Project) WithRepeater(tools string, flags ...string) *Project {
	p.t.Helper()
	command, err := json.Marshal(append([]string{Build(p.t, "dev/internal/projecttest/repeater")}, flags...))
	require.NoError(p.t, err)
	p.Write(benchmark.ManifestName, fmt.Sprintf(`{"manifestVersion": 1, "entry": {"command": %s}, "tools": %s}`, command, tools))
	return p
}

// Recordings returns all that the project has recorded, oldest first.
func (p *Project) Recordings() (recordings []*benchmark.Sealed) {
	p.t.Helper()
	db, err := store.OpenExisting(p.t.Context(), store.DefaultPath(p.Root))
	require.NoError(p.t, err)
	defer db.Close()
	infos, err := db.Recordings(p.t.Context(), benchmark.Labels{})
	require.NoError(p.t, err)
	for _, info := range infos {
		recording, err := db.Recording(p.t.Context(), info.ID)
		require.NoError(p.t, err)
		recordings = append(recordings, recording)
	}
	return recordings
}

// FaithfulScript repeats the calls and the answer of each recording.
func FaithfulScript(recordings []*benchmark.Sealed) script.Script {
	turns := script.Script{}
	for _, recording := range recordings {
		turn := &script.Turn{Answer: recording.Answer()}
		for _, step := range recording.Steps {
			if step.Kind == benchmark.StepTool {
				turn.Calls = append(turn.Calls, script.Call{Tool: step.Tool, Args: json.RawMessage(step.Args)})
			}
		}
		turns[recording.ID] = turn
	}
	return turns
}

// WriteScript tells the repeater what to do, and forgets its earlier replies.
func (p *Project) WriteScript(turns script.Script) {
	p.t.Helper()
	encoded, err := json.Marshal(turns)
	require.NoError(p.t, err)
	p.Write(script.FileName, string(encoded))
	p.Write("replies.jsonl", "")
}

// Reply is the world's answer to a call.
type Reply struct {
	Tier   string
	Result json.RawMessage
	Error  *struct{ Kind, Message string }

	Decision, Command json.RawMessage
}

// Replies returns, by case id, what a repeater with -keep was answered.
func (p *Project) Replies() map[string][]Reply {
	p.t.Helper()
	replies := map[string][]Reply{}
	for line := range strings.Lines(p.Read("replies.jsonl")) {
		var seen struct {
			CaseID  string
			Replies []Reply
		}
		require.NoError(p.t, json.Unmarshal([]byte(line), &seen))
		replies[seen.CaseID] = seen.Replies
	}
	return replies
}
