package projecttest

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/require"
)

const realCalls = "../real-calls"

// WithFrameworks gives the project the libraries that .ci/adapters installs, and skips
// the test unless that script started it. Each of an agent's real tools is to append a
// line to the file that $REAL_CALLS names.
func (p *Project) WithFrameworks() *Project {
	p.t.Helper()
	modules := os.Getenv("BENCHCOL_TEST_FRAMEWORKS")
	if modules == "" {
		p.t.Skip("needs the frameworks: run .ci/adapters")
	}
	require.NoError(p.t, os.Symlink(modules, filepath.Join(p.Root, "../node_modules")))
	p.Setenv("REAL_CALLS", filepath.Join(p.Root, realCalls))
	return p
}

// DrainRealCalls returns the lines that real tools have written since it was last called.
func (p *Project) DrainRealCalls() (calls []string) {
	for line := range strings.Lines(p.Read(realCalls)) {
		calls = append(calls, strings.TrimSpace(line))
	}
	p.Write(realCalls, "")
	return calls
}
