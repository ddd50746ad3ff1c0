//go:build linux

package stores_test

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/testkit/porttest"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
	"github.com/benchcol/benchcol/internal/testkit/servertest"
	"github.com/benchcol/benchcol/internal/testkit/storetest"
)

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

// commandsOf joins the sh blocks of some pages.
func commandsOf(t *testing.T, pages ...string) (script string) {
	for _, page := range pages {
		script += strings.Join(repotest.Blocks(t, page, "sh"), "\n") + "\n"
	}
	return script
}

func TestTheCommandsOfTheStoragePage(t *testing.T) {
	t.Parallel()
	servers, p := storetest.New(t, storetest.Postgres), newShop(t)
	p.Setenv("DATABASE_URL", servers.NewStore(t))
	p.Exec(0, "bash", "-euc", commandsOf(t, "docs/storage.md"))
	assert.Equal(t, p.Benchcol(0, "recordings", "list").Stdout, p.Benchcol(0, "recordings", "list", "--store", "backup.db").Stdout)
}

func TestTheCommandsOfTheServerPages(t *testing.T) {
	t.Parallel()
	programs, p := storetest.Programs(t), newShop(t)
	p.WriteScript(projecttest.FaithfulScript(p.Recordings()))
	p.Edit("otis-benchmark.json", `"tools"`, `"harness": ["script.json"], "tools"`)
	p.Write("conversations.jsonl", read(t, conversations))
	require.NoError(t, os.RemoveAll(filepath.Join(p.Root, ".otis-bench")))
	servertest.WriteCertificate(t, filepath.Join(p.Root, "cert.pem"), filepath.Join(p.Root, "key.pem"))
	p.Setenv("GITHUB_ACTIONS", "")

	plain, secure := porttest.Address(t), porttest.Address(t)
	script := strings.NewReplacer("serve &", "serve --listen "+plain+" &", "localhost:4318", plain, "0.0.0.0:8443", secure).
		Replace(commandsOf(t, "docs/server.md", "docs/api.md"))
	output := p.Exec(0, "bash", "-euc", `PATH=$PATH:$1; trap 'kill $(jobs -p)' EXIT
`+script+`
curl --fail --silent --retry 10 --retry-connrefused --cacert cert.pem https://`+secure+`/api/bench/exchange
servers=$(jobs -p); trap - EXIT; kill $servers
for server in $servers; do wait $server; done # SIGTERM ends each with status 0`, "bash", programs)
	assert.Contains(t, output.Stdout, `"state":"graded"`)
	assert.Contains(t, output.Stdout, `"audience":"https://bench.example.com"`)
}

// No test builds the image, so the binary is started with what it would be given.
func TestTheSettingsOfTheImageAndTheComposeFile(t *testing.T) {
	t.Parallel()
	servers, p := storetest.New(t, storetest.Postgres), projecttest.New(t)
	compose := []string{filepath.Join(storetest.Programs(t), "docker-compose"), "--file", repotest.Path("compose.yaml"), "--env-file", "/dev/null", "config", "--format", "json"}
	assert.Contains(t, p.Exec(1, compose...).Stderr, "POSTGRES_PASSWORD")
	p.Setenv("POSTGRES_PASSWORD", storetest.Password)
	var config struct {
		Services map[string]struct {
			Command     []string
			Environment map[string]string
		}
	}
	p.Exec(0, compose...).JSON(&config)
	server := config.Services["server"]

	var image []string
	require.NoError(t, json.Unmarshal([]byte(regexp.MustCompile(`(?m)^CMD (.*)`).FindStringSubmatch(read(t, repotest.Path("Dockerfile")))[1]), &image))
	assert.Equal(t, image, server.Command)

	_, database, _ := strings.Cut(servers.NewStore(t), "@")
	for name, value := range server.Environment {
		p.Setenv(name, strings.Replace(value, "postgres/bench", database, 1))
	}
	r := newReplica(t, p, "")
	r.args = strings.Fields("benchcol " + strings.Replace(strings.Join(server.Command, " "), "0.0.0.0:4318", r.address, 1))
	r.start()
	r.await()
	assert.Equal(t, http.StatusUnauthorized, r.send(noise(t, 1, 1)))
	r.key = newKey(p, "", "admin")
	assert.Equal(t, http.StatusOK, r.send(noise(t, 1, 1)))
	assert.NoDirExists(t, filepath.Join(p.Root, ".otis-bench"), "the container's files are read-only")
}
