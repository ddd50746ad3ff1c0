package projecttest

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

var binaries string

// Main runs a package's tests, and then removes the programs that they built.
func Main(m *testing.M) {
	var err error
	if binaries, err = os.MkdirTemp("", "benchcol-test-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaries)
	m.Run()
}

var built sync.Map

// Build compiles one of this repository's programs, once, and returns its path.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	binary := filepath.Join(binaries, filepath.Base(pkg))
	build, _ := built.LoadOrStore(pkg, sync.OnceValues(func() ([]byte, error) {
		return exec.Command("go", "build", "-C", repotest.Path(pkg), "-o", binary).CombinedOutput()
	}))
	output, err := build.(func() ([]byte, error))()
	require.NoError(t, err, "%s", output)
	return binary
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
	p.Setenv("PATH", binaries+string(os.PathListSeparator)+lines[len(lines)-2])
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
