package viewer

import (
	"context"
	"errors"
	"io/fs"
	"net/http"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// start is how far a project has come towards its first run.
type start struct {
	Recordings, Pinned int
	HasManifest        bool
	// Faults are those of the project's files.
	Faults []string
	// Connect points a checkout at the team server, and is empty elsewhere.
	Connect, MakeKey string

	Capture, Record, Init, Pin, Run string
}

func (v *viewer) start(r *http.Request) (_ *start, err error) {
	s := &start{
		Capture: v.command("capture", "--port", "3000") + " -- npm start", Record: v.command("record", "traces.jsonl"),
		Init: v.command("init"), Pin: v.command("pin"), Run: v.command("run"),
	}
	if s.Recordings, err = v.db.CountRecordings(r.Context()); err != nil {
		return nil, err
	}
	if v.Project == nil {
		s.MakeKey, s.Connect, s.Run = makeKeyCommand, connectCommand(r), v.setBaselineCommand()
		return s, v.countHostedCases(r.Context(), s)
	}
	_, manifestErr := benchmark.LoadManifest(v.Project.Root)
	lockfile, lockfileErr := benchmark.LoadLockfile(v.Project.Root)
	if s.HasManifest = !errors.Is(manifestErr, fs.ErrNotExist); lockfileErr == nil {
		s.Pinned = len(lockfile.Cases)
	}
	for _, fault := range []error{manifestErr, lockfileErr} {
		if fault != nil && !errors.Is(fault, fs.ErrNotExist) {
			s.Faults = append(s.Faults, fault.Error())
		}
	}
	return s, nil
}

func (v *viewer) countHostedCases(ctx context.Context, s *start) error {
	versions, err := v.db.Versions(ctx)
	if len(versions) > 0 {
		s.Pinned = versions[0].Cases
	}
	return err
}

func (v *viewer) setBaselineCommand() string {
	return v.command("ci", "--kind", "full", "--trigger", "push")
}

const makeKeyCommand = "benchcol keys create laptop --scope cases:read,cases:write,runs:write,baselines:write > laptop.key"

// connectCommand names the team server as the reader reached it.
func connectCommand(r *http.Request) string {
	scheme := "http"
	if r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" {
		scheme = "https"
	}
	return "export OTIS_APP_URL=" + terminal.Command(scheme+"://"+r.Host) + " OTIS_BENCH_KEY=$(cat laptop.key)"
}
