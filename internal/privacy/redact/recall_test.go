package redact

import (
	"flag"
	"go/build"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	listWrong = flag.Bool("wrong", false, "list each value that was missed, and each other word that was replaced")
	codeRoot  = flag.String("code", filepath.Join(build.Default.GOROOT, "src"), "a folder of source code to measure")
)

// ours finds what the gateway replaces in a prompt.
func ours(s sample) (found []label) {
	scope := measured.Scope()
	defer scope.Close()
	scope.Begin(nil, ActiveRules{})
	key := scope.Child(Key{}, "gen_ai.prompt")
	scope.Read(s.Text, key)
	for _, f := range scope.uncovered(scope.next(s.Text, key)) {
		found = append(found, label{Start: int(f.start), End: int(f.end)})
	}
	return found
}

var measured = New(Options{})

func measure(t *testing.T, samples []sample, find func(sample) []label) map[string]share {
	shares := score(samples, find, func(kind, value, around string) {
		if *listWrong {
			t.Logf("%s %q in %q", kind, value, around)
		}
	})
	for _, kind := range slices.Sorted(maps.Keys(shares)) {
		t.Logf("%-18s %6d of %6d  %.4f", kind, shares[kind].hits, shares[kind].total, shares[kind].value())
	}
	return shares
}

func atLeast(t *testing.T, shares map[string]share, least map[string]float64) {
	for kind, want := range least {
		assert.GreaterOrEqual(t, shares[kind].value(), want, kind)
	}
}

var labelledFloors = map[string]map[string]float64{
	"support.txt":        {"name": 0.97, "street": 0.95, "username": 0.9, "phone": 1, "email": 1, otherWords: 0.998},
	"dialogue.txt":       {"name": 0.93, "street": 0.95, otherWords: 0.99},
	"documents.txt":      {"name": 0.93, "street": 0.95, otherWords: 0.998},
	"hard-support.txt":   {"name": 0.88, "street": 0.9, "username": 0.9, "phone": 0.9, otherWords: 0.985},
	"hard-dialogue.txt":  {"name": 0.9, "street": 0.9, otherWords: 0.97},
	"hard-documents.txt": {"name": 0.9, "street": 0.85, otherWords: 0.99},
}

// With -v these tests print the figures in docs/redaction.md.
func TestRecallOnLabelledText(t *testing.T) {
	for file, least := range labelledFloors {
		t.Run(file, func(t *testing.T) {
			atLeast(t, measure(t, labelledSet(t, filepath.Join("testdata/labelled", file)), ours), least)
		})
	}
}

func TestRecallOnPublicSets(t *testing.T) {
	for file, least := range map[string]map[string]float64{
		"presidio.jsonl": {"name": 0.8, otherWords: 0.99},
		"privy.jsonl":    {"name": 0.85, otherWords: 0.985},
	} {
		t.Run(file, func(t *testing.T) {
			shares := measure(t, publicSet(t, file), ours)
			atLeast(t, shares, least)
			atLeast(t, shares, map[string]float64{"email": 1, "phone": 0.94, "card": 1, "iban": 1, "ssn": 1, "ip": 1})
		})
	}
}

// sourceCode cuts files into pieces, as tools return them to an agent.
func sourceCode(t *testing.T, everyNthFile int) (samples []sample) {
	const pieceBytes = 2000
	files := 0
	require.NoError(t, filepath.WalkDir(*codeRoot+"/", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !slices.Contains([]string{".go", ".py", ".js", ".ts"}, filepath.Ext(path)) || strings.Contains(path, "test") {
			return err
		}
		if files++; files%everyNthFile != 0 {
			return nil
		}
		code, err := os.ReadFile(path)
		for piece := range slices.Chunk(code[:min(len(code), 8*pieceBytes)], pieceBytes) {
			samples = append(samples, sample{Text: string(piece)})
		}
		return err
	}))
	require.NotEmpty(t, samples)
	return samples
}

func TestRecallSparesSourceCode(t *testing.T) {
	atLeast(t, measure(t, sourceCode(t, 20), ours), map[string]float64{otherWords: 0.999})
}
