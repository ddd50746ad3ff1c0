package projecttest

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/lockedfile"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

// binaries outlives the test process, so that every package finds the programs
// linked already. Those of a test under -race are built so too.
var binaries = repotest.Path("_build/test" + strings.Join(raceFlag(), ""))

func raceFlag() []string {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return []string{"-race"}
	}
	return nil
}

var built sync.Map

// Build brings one of this repository's programs up to date, and returns its path.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	binary := filepath.Join(binaries, pkg, filepath.Base(pkg))
	build, _ := built.LoadOrStore(pkg, sync.OnceValue(func() error { return goBuild(pkg, binary) }))
	require.NoError(t, build.(func() error)())
	return binary
}

// goBuild takes turns with the tests of other packages. Go links nothing for a
// binary that is up to date.
func goBuild(pkg, binary string) error {
	if err := os.MkdirAll(filepath.Dir(binary), 0o755); err != nil {
		return err
	}
	unlock, err := lockedfile.MutexAt(binary + ".lock").Lock()
	if err != nil {
		return err
	}
	defer unlock()
	args := append([]string{"build", "-C", repotest.Path(pkg), "-o", binary}, raceFlag()...)
	if output, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		return fmt.Errorf("build %s: %w\n%s", pkg, err, output)
	}
	return nil
}

// WithProgram puts one of this repository's programs first on the project's PATH.
func (p *Project) WithProgram(pkg string) *Project {
	p.t.Helper()
	p.path = filepath.Dir(Build(p.t, pkg)) + string(os.PathListSeparator) + p.path
	p.Setenv("PATH", p.path)
	return p
}

var toolchains = sync.OnceValues(func() ([]byte, error) {
	script := exec.Command(repotest.Path(".ci/seams"), "sh", "-c", `echo "$PATH"; echo "$BENCHCOL_TEST_NODE_MODULES"`)
	script.Stderr = os.Stderr
	return script.Output()
})

// WithToolchains gives the project Node, Python and the examples' libraries,
// which .ci/seams installs. A test is skipped unless that script started it; a
// benchmark calls the script itself.
func (p *Project) WithToolchains() *Project {
	p.t.Helper()
	if _, isTest := p.t.(*testing.T); isTest && os.Getenv("BENCHCOL_TEST_NODE_MODULES") == "" {
		p.t.Skip("needs Node and Python: run .ci/seams")
	}
	output, err := toolchains()
	require.NoError(p.t, err)
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	p.path = lines[len(lines)-2]
	p.WithProgram("cmd/benchcol")
	require.NoError(p.t, os.Symlink(lines[len(lines)-1], filepath.Join(p.Root, "../node_modules")))
	return p
}

// WithModel points the project's OpenAI clients at the stand-in, on loopback.
func (p *Project) WithModel() *Project {
	p.t.Helper()
	server := exec.Command(Build(p.t, "dev/examples/standin"), "-listen", "127.0.0.1:0")
	stdout, err := server.StdoutPipe()
	require.NoError(p.t, err)
	require.NoError(p.t, server.Start())
	p.t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait() // it was killed
	})
	url, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(p.t, err)
	p.Setenv("OPENAI_BASE_URL", strings.TrimSpace(url))
	p.Setenv("OPENAI_API_KEY", "none")
	return p
}
