//go:build unix

package run_test

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
)

func TestScripts(t *testing.T) {
	bin := filepath.Dir(projecttest.Build(t, "cmd/benchcol"))
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		env.Setenv("PATH", bin+string(filepath.ListSeparator)+env.Getenv("PATH"))
		env.Setenv("BENCHCOL_LINGER", "0")
		return nil
	}})
}
