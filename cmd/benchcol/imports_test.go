package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// mayImport gives, for each top folder, the others that its code may import.
var mayImport = map[string][]string{
	"cmd":       {"replay", "processor", "exporter", "extension", "internal", "configs"},
	"replay":    {"processor", "exporter", "internal"},
	"processor": {"internal"},
	"exporter":  {"internal"},
	"extension": {"internal"},
	"internal":  {"configs"},
}

func TestImportsPointOneWay(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, ownModule+"/...").Output()
	require.NoError(t, err)
	topFolder := func(pkg string) string {
		top, _, _ := strings.Cut(pkg, "/")
		return top
	}
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		pkg := strings.TrimPrefix(fields[0], ownModule+"/")
		allowed, isProduct := mayImport[topFolder(pkg)]
		isProduct = isProduct && !strings.Contains(pkg+"/", "test/")
		for _, path := range fields[1:] {
			imported, isOwn := strings.CutPrefix(path, ownModule+"/")
			switch {
			case pkg == "replay/seam":
				assert.NotContains(t, topFolder(path), ".", "the Go seam takes only the standard library")
			case path == "database/sql":
				assert.True(t, strings.HasPrefix(pkg, "internal/store") || strings.HasPrefix(pkg, "internal/testkit"), "%s holds SQL", pkg)
			case isOwn && isProduct && topFolder(imported) != topFolder(pkg):
				assert.True(t, slices.Contains(allowed, topFolder(imported)), "%s imports %s", pkg, imported)
			}
		}
	}
}
