package replay

import (
	"cmp"
	"os"
	"time"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
)

const (
	defaultWait = 20 * time.Minute
	defaultPoll = 15 * time.Second
)

// openServer makes the team server the job's backend. conclude closes the client.
func (j *ciJob) openServer(appURL string) (_ gate.Backend, err error) {
	if j.server, err = api.NewClient(appURL, os.Getenv); err != nil {
		return nil, err
	}
	return &api.Backend{
		Client: j.server, Lockfile: j.lockfile, Grader: j.grader, Spans: func() *store.Store { return j.db },
		Wait: cmp.Or(j.Wait, defaultWait), Poll: cmp.Or(j.Poll, defaultPoll), Warn: j.warn,
	}, nil
}

// serverPostsCheckRun keeps the job from adding a second one of the same name,
// which could contradict the result of a run that was handed off.
func (j *ciJob) serverPostsCheckRun() bool {
	server, ok := j.backend.(*api.Backend)
	return ok && server.PostsCheckRun()
}
