package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

// layers is the order of docs/architecture.md. A package imports only from its
// own layer and earlier ones.
var layers = []string{
	"configs", "internal/base", "internal/format", "internal/privacy", "internal/telemetry", "processor",
	"internal/store", "exporter", "internal/world", "internal/verdict", "internal/api", "internal/cases",
	"internal/show", "internal/server", "extension", "replay", "cmd", "internal/testkit",
}

func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return strings.HasPrefix(pkg+"/", layer+"/") })
}

func TestImportsPointOneWay(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, ownModule+"/...").Output()
	require.NoError(t, err)
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		pkg := strings.TrimPrefix(fields[0], ownModule+"/")
		require.NotEqual(t, -1, layerOf(pkg), "%s is in no layer", pkg)
		layer := layers[layerOf(pkg)]
		for _, path := range fields[1:] {
			imported, isOwn := strings.CutPrefix(path, ownModule+"/")
			switch host, _, _ := strings.Cut(path, "/"); {
			case pkg == "replay/seam":
				assert.NotContains(t, host, ".", "the Go seam takes only the standard library")
			case layer == "internal/testkit":
			case path == "database/sql":
				assert.Equal(t, "internal/store", pkg, "only the store holds SQL")
			case isOwn:
				assert.LessOrEqual(t, layerOf(imported), layerOf(pkg), "%s imports %s", pkg, imported)
				isInward := strings.HasPrefix(imported, "internal/") || imported == "configs"
				assert.True(t, isInward || !strings.HasPrefix(pkg, "internal/"), "%s imports %s", pkg, imported)
			}
		}
	}
}

func TestTheManualNamesEachGroupInOrder(t *testing.T) {
	groups, err := os.ReadDir(repotest.Path("internal"))
	require.NoError(t, err)
	assert.LessOrEqual(t, len(groups), 12)
	rest := repotest.Read(t, "docs/architecture.md")
	for _, layer := range layers {
		if strings.HasPrefix(layer, "internal/") {
			var found bool
			_, rest, found = strings.Cut(rest, "\n| `"+layer+"` |")
			require.True(t, found, layer)
		}
	}
}

func TestTheProductRequiresNothingThatOnlyDevelopmentNeeds(t *testing.T) {
	assert.NotRegexp(t, `(?m)^(replace|tool)\b|chromedp|openai|anthropic|cmd/builder|mdatagen`, repotest.Read(t, "go.mod"))
}
