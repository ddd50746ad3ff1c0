package viewer

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"slices"

	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// keeper tells warn of the faults of the project's file.
func (v *viewer) keeper(ctx context.Context, warn func(string)) (gate.Keeper, error) {
	var file *gate.Local
	if v.Project != nil {
		file = &gate.Local{Path: v.Project.BaselineFile, Warn: warn}
	}
	return gate.KeeperOf(ctx, v.db, file)
}

// jobState is what CI jobs have left, and why a file of it could not be used.
type jobState struct {
	gate.State
	Warning string
}

func (v *viewer) loadState(ctx context.Context, versionID string) (state jobState, err error) {
	kept, err := v.keeper(ctx, func(warning string) { state.Warning = warning })
	if err == nil {
		state.State, err = kept.State(ctx, versionID)
	}
	return state, err
}

type settingsView struct {
	jobState
	Version *versionView
	// Versions are those that the team server knows.
	Versions paged[store.VersionInfo]
	// BaselineCounts and BaselineStored describe the baseline's run.
	BaselineCounts   grade.Counts
	BaselineStored   bool
	IsAdmin          bool
	Release          string
	Project          *Project
	Pin, SetBaseline string
}

type versionView struct {
	ID                     string
	Cases, Blocking, Smoke int
	Strata                 []string
}

func (v *viewer) settingsPage(r *http.Request) (page, error) {
	ctx := r.Context()
	versions, err := v.db.Versions(ctx)
	if err != nil {
		return page{}, err
	}
	view := &settingsView{
		Versions: pageOf(r, "versions", versions), IsAdmin: auth.CallerFrom(ctx).Can(auth.Admin), Release: v.Release, Project: v.Project,
		Pin: v.command("pin"), SetBaseline: v.command("ci", "--kind", "full", "--trigger", "push"),
	}
	lockfile, err := v.lockfile(ctx, r.URL.Query().Get("version"), versions)
	if err != nil {
		return page{}, err
	}
	versionID := gate.NoVersion
	if lockfile != nil {
		view.Version, versionID = describeVersion(lockfile), lockfile.Benchmark.VersionID
	}
	if view.jobState, err = v.loadState(ctx, versionID); err != nil {
		return page{}, err
	}
	if baseline := view.Baseline.Summary(); baseline != nil {
		view.BaselineCounts = baseline.Counts()
		view.BaselineStored, err = v.hasRun(ctx, baseline.RunID)
	}
	return page{template: "settings", Title: "Settings", Section: sectionSettings, Data: view}, err
}

// lockfile is the version that was asked for, the store's newest, the project's, or nil.
func (v *viewer) lockfile(ctx context.Context, asked string, versions []store.VersionInfo) (*benchmark.Lockfile, error) {
	switch {
	case asked != "":
		return v.db.Version(ctx, asked)
	case len(versions) > 0:
		return v.db.Version(ctx, versions[0].ID)
	case v.Project == nil:
		return nil, nil
	}
	lockfile, err := benchmark.LoadLockfile(v.Project.Root)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return lockfile, err
}

func describeVersion(lockfile *benchmark.Lockfile) *versionView {
	version := &versionView{ID: lockfile.Benchmark.VersionID, Cases: len(lockfile.Cases), Smoke: len(lockfile.SmokeCases())}
	for _, c := range lockfile.Cases {
		if version.Strata = append(version.Strata, c.Stratum); c.Role == benchmark.Blocking {
			version.Blocking++
		}
	}
	slices.Sort(version.Strata)
	version.Strata = slices.Compact(version.Strata)
	return version
}

// closeChannel takes a channel that is closed already for done, as after a double click.
func (v *viewer) closeChannel(r *http.Request) (next string, err error) {
	ctx := r.Context()
	if !auth.CallerFrom(ctx).Can(auth.Admin) {
		return "", refuse(http.StatusForbidden, "Closing a channel takes a key with the scope admin.")
	}
	kept, err := v.keeper(ctx, func(string) {}) // Update fails on a file that it cannot use
	if err != nil {
		return "", err
	}
	return "/settings#channels", kept.Update(ctx, gate.NoVersion, func(state *gate.State) { state.Isolation.Close(r.PostForm.Get("tool")) })
}
