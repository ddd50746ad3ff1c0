package benchmark

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func manifestWith(members string) string {
	return `{"manifestVersion": 1, "entry": {"command": ["agent"]},` + "\n" + members + `}`
}

func TestManifestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		``:     "the file is empty",
		`[]`:   "the top level must be an object",
		`{"ma`: "ends in the middle",
		`{"manifestVersion": 2, "novelty": true}`:                            "manifestVersion is 2, and this benchcol reads up to 1",
		`{"entry": {"command": ["a"]}}`:                                      "manifestVersion must be 1",
		`{"manifestVersion": 1}`:                                             `entry needs "command"`,
		`{"manifestVersion": 1, "entry": {"command": []}}`:                   "entry.command must start with a program",
		`{"manifestVersion": 1, "entry": {"command": "go run ."}}`:           "entry.command must be an array",
		`{"manifestVersion": 1, "entry": {"command": ["a"], "module": "b"}}`: "keep one",

		manifestWith(`"tool": {}`):                                             `line 2, column 1: unknown key "tool" in the top level`,
		manifestWith(`"Tools": {}`):                                            `unknown key "Tools"`,
		manifestWith(`"tools": {},`):                                           "line 2, column 12: not valid JSON",
		manifestWith(`"tools": {"pay": {"knid": "read"}}`):                     `unknown key "knid" in tools.pay (the keys here are kind, entities,`,
		manifestWith(`"tools": {"pay": {"kind": "never_fakable"}}`):            `tools.pay.kind is "never_fakable", and must be one of read,`,
		manifestWith(`"tools": {"pay": {}, "pay": {"kind": "live"}}`):          `key "pay" is given twice in tools`,
		manifestWith(`"tools": {"pay": {"agency": "ask"}}`):                    `tools.pay.agency is "ask"`,
		manifestWith(`"tools": {"pay": {"approximate": "on"}}`):                `tools.pay.approximate is "on"`,
		manifestWith(`"tools": {"pay": {"index": {"snapshot": "s"}}}`):         `tools.pay.index needs "kind": "retrieval"`,
		manifestWith(`"tools": {"pay": {"entities": [{"type": "order"}]}}`):    "tools.pay.entities.0 needs",
		manifestWith(`"tools": {"pay": {"ignoreArgs": ["a..b"]}}`):             "tools.pay.ignoreArgs.0",
		manifestWith(`"stores": [{"name": "memory"}]`):                         `stores.0 needs "name" and "reset"`,
		manifestWith(`"stores": [{"name": "m", "reset": {"exprot": "wipe"}}]`): `unknown key "exprot" in stores.0.reset`,
		manifestWith(`"endStateTimeoutMs": -1`):                                "endStateTimeoutMs is -1",
	} {
		_, err := ParseManifest([]byte(text))
		assert.ErrorContains(t, err, want, text)
	}
}

func TestManifestAsWindowsSavesIt(t *testing.T) {
	text := manifestWith(`"endState": {}, "endStateTimeoutMs": 250, "tools": {"bezahlé": {"kind": "never_fakeable"}}`) + "\r\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)

	for _, saved := range []string{text, "\ufeff" + text, wide} {
		root := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(root, ManifestName), []byte(saved), 0o600))
		manifest, err := LoadManifest(root)
		require.NoError(t, err)
		assert.Equal(t, NeverFakeable, manifest.Tools["bezahlé"].Kind)
		assert.NotNil(t, manifest.EndState)
		assert.Equal(t, 250*time.Millisecond, manifest.EndStateTimeout())
	}
}
