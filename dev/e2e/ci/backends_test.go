package ci

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/server/serveconfig"
	"github.com/benchcol/benchcol/internal/testkit/authtest"
	"github.com/benchcol/benchcol/internal/testkit/githubtest"
	"github.com/benchcol/benchcol/internal/testkit/servertest"
)

// backends has a way to put a repository on each backend. It is called once the
// cases are pinned, and before the first job.
var backends = map[string]func(*testing.T, *repo){
	"local":  func(*testing.T, *repo) {},
	"server": func(_ *testing.T, r *repo) { r.serve(r.link()) },
}

// onEachBackend runs a scenario that must not depend on where the baseline is
// kept, or on who grades. The flags are for `pin`.
func onEachBackend(t *testing.T, scenario func(*testing.T, *repo), pinFlags ...string) {
	t.Parallel()
	for name, connect := range backends {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t, pinFlags...)
			connect(t, r)
			scenario(t, r)
		})
	}
}

// link gives each job an identity as GitHub would, and returns the settings of a
// server that trusts it. The jobs of an event are one workflow run, as shards
// and their merge are.
func (r *repo) link() serveconfig.Settings {
	issuer := authtest.NewIssuer(r.t)
	r.beforeJob = func(event githubtest.Event) {
		claims := authtest.Claims{"event_name": event.Name, "ref": event.Ref, "sha": event.SHA, "run_id": event.Name}
		for name, value := range issuer.JobEnv(claims) {
			r.Setenv(name, value)
		}
	}
	return servertest.Linked(issuer)
}

// serve starts a replica, and makes it the only source of the repository's cases.
func (r *repo) serve(settings serveconfig.Settings) *servertest.Server {
	settings.Store = filepath.Join(r.Root, "../laptop.db")
	r.server = servertest.Start(r.t, settings)
	require.NoError(r.t, os.RemoveAll(source.BundlePath(r.Root)))
	r.Setenv(api.URLVariable, r.server.URL)
	return r.server
}
