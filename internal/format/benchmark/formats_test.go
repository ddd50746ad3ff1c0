package benchmark

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These bytes are recording format 1. Ids in users' lockfiles depend on them.
const recordingV1 = `{"recordingVersion":1,"labels":{"workflow":"support"},"conversation":"conv_1","turn":1,` +
	`"messages":[{"role":"user","content":"Hi"}],"context":{},"steps":[` +
	`{"kind":"tool","tool":"ping","args":{"n":9007199254740993},"result":null},` +
	`{"kind":"model","response":{"role":"assistant","content":"Hello"}}],"redaction":{"surrogates":[]}}`

func TestRecordingSurvivesOpenAndSeal(t *testing.T) {
	opened, err := OpenRecording([]byte(recordingV1 + "\n"))
	require.NoError(t, err)
	assert.Equal(t, "Hello", opened.Answer())
	assert.Equal(t, "null", string(opened.Steps[0].Result), "a null result is not an absent one")

	sealed, err := Seal(*opened.Recording)
	require.NoError(t, err)
	assert.Equal(t, recordingV1, string(sealed.Bytes))
	assert.Equal(t, opened.ID, sealed.ID)
	assert.Equal(t, opened.DigestKey(), sealed.DigestKey())
}

// These bytes are recording format 2.
const recordingV2 = `{"recordingVersion":2,"labels":{},"conversation":"conv_1","turn":1,` +
	`"messages":[{"role":"user","content":"Hi"}],"context":{},"steps":[` +
	`{"kind":"aside","response":{"role":"assistant","content":"A greeting"}}],` +
	`"output":{"reply":"Hello"},"incomplete":["a reason"],"redaction":{"surrogates":[]}}`

// These bytes are recording format 3.
const recordingV3 = `{"recordingVersion":3,"labels":{},"conversation":"conv_1","turn":1,` +
	`"messages":[{"role":"user","content":"Refund A1"}],"context":{},"agent":"Triage","steps":[` +
	`{"kind":"tool","tool":"Docs","args":{"query":"refunds"},"result":[],"retriever":true},` +
	`{"kind":"provider","tool":"web_search","args":{}},{"kind":"handoff","tool":"transfer_to_billing","args":{},"to":"Billing"},` +
	`{"kind":"tool","tool":"ask_desk","args":{},"result":"No.","command":{"update":{"open":false}},"subAgent":{"name":"Desk","messages":[],"steps":[` +
	`{"kind":"pause","tool":"refund","callId":"c","args":{},"inTool":true},{"kind":"decision","denied":true,"value":"no"},` +
	`{"kind":"tool","tool":"refund","callId":"c","args":{}}]}}],"redaction":{"surrogates":[]}}`

func TestARecordingOfVersion3SurvivesOpenAndSeal(t *testing.T) {
	opened, err := OpenRecording([]byte(recordingV3))
	require.NoError(t, err)
	steps := opened.AllSteps()
	assert.Equal(t, PlacedStep{Step: &opened.Steps[3].SubAgent.Steps[2], Index: 6, Within: 3}, steps[6])
	assert.Equal(t, map[int]bool{6: true}, Withheld(PausesIn(steps)))

	sealed, err := Seal(*opened.Recording)
	require.NoError(t, err)
	assert.Equal(t, recordingV3, string(sealed.Bytes))
}

func TestARecordingOfVersion2SurvivesOpenAndSeal(t *testing.T) {
	opened, err := OpenRecording([]byte(recordingV2))
	require.NoError(t, err)
	assert.JSONEq(t, `{"reply":"Hello"}`, opened.Answer())
	assert.Equal(t, []string{"a reason"}, opened.Gaps())

	sealed, err := Seal(*opened.Recording)
	require.NoError(t, err)
	assert.Equal(t, recordingV2, string(sealed.Bytes))
}

func TestOpenRecordingRefuses(t *testing.T) {
	_, err := OpenRecording([]byte(`{"recordingVersion":7,"messages":{}}`))
	assert.ErrorContains(t, err, "upgrade benchcol")
	_, err = OpenRecording([]byte(`{"recordingVersion":1,"messages":[],"turn":"private words"}`))
	assert.EqualError(t, err, "not a benchcol recording, or a damaged one")
}

func TestLockfileRefusesEdits(t *testing.T) {
	hash := Hash([]byte(recordingV1))
	lockfile, err := NewLockfile([]Case{{ID: ShortID("rec", hash), Hash: hash, Stratum: `a "b"`, Role: Blocking, Weight: 1}}, "")
	require.NoError(t, err)
	root := t.TempDir()
	encoded, err := lockfile.Encode()
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(root, LockfileName), encoded, 0o644))

	loaded, err := LoadLockfile(root)
	require.NoError(t, err)
	assert.Equal(t, lockfile, loaded)

	saved, err := os.ReadFile(filepath.Join(root, LockfileName))
	require.NoError(t, err)
	_, err = ParseLockfile(bytes.Replace(saved, []byte("blocking"), []byte("tracking"), 1))
	assert.ErrorContains(t, err, "edited or merged by hand")
	_, err = ParseLockfile(bytes.Replace(saved, []byte("rec_"), []byte("../"), 1))
	assert.ErrorContains(t, err, "cases.0: the id and the hash")
}
