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

// loadState gives what CI jobs have left. Settings tells of a file that cannot be used.
func (v *viewer) loadState(ctx context.Context, versionID string) (gate.State, error) {
	kept, err := v.keeper(ctx, func(string) {})
	if err != nil {
		return gate.State{}, err
	}
	return kept.State(ctx, versionID)
}

type settingsView struct {
	gate.State
	// Warning says why the baseline's file cannot be used, and LockfileFault the lockfile.
	Warning, LockfileFault string
	Version                *versionView
	// Versions are those that the team server knows.
	Versions paged[store.VersionInfo]
	// BaselineCounts and BaselineStored describe the baseline's run.
	BaselineCounts grade.Counts
	BaselineStored bool
	// Recorded has the ids of the channels' cases that can be shown.
	Recorded         map[string]bool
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
		Pin: v.command("pin"), SetBaseline: v.setBaselineCommand(), Recorded: map[string]bool{},
	}
	asked := r.URL.Query().Get("version")
	if err := v.addVersion(ctx, view, asked, versions); err != nil {
		return page{}, err
	}
	if err := v.addState(ctx, view, asked); err != nil {
		return page{}, err
	}
	for _, channel := range view.Isolation.Open {
		_, err := v.recordings()(ctx, channel.CaseID)
		view.Recorded[channel.CaseID] = err == nil
	}
	return page{template: "settings", Title: "Settings", Section: sectionSettings, Data: view}, nil
}

// addVersion shows the version that was asked for, or else the store's newest, or else the project's.
func (v *viewer) addVersion(ctx context.Context, view *settingsView, asked string, versions []store.VersionInfo) error {
	if asked == "" && len(versions) > 0 {
		asked = versions[0].ID
	}
	if asked != "" {
		lockfile, err := v.db.Version(ctx, asked)
		if err == nil {
			view.Version = describeVersion(lockfile)
		}
		return err
	}
	if v.Project == nil {
		return nil
	}
	switch lockfile, err := benchmark.LoadLockfile(v.Project.Root); {
	case err == nil:
		view.Version = describeVersion(lockfile)
	case !errors.Is(err, fs.ErrNotExist):
		view.LockfileFault = err.Error()
	}
	return nil
}

// addState shows the baseline of the version that was asked for, if it has one, or
// else the default branch's last. A version that a branch has just pinned has none.
func (v *viewer) addState(ctx context.Context, view *settingsView, asked string) error {
	kept, err := v.keeper(ctx, func(warning string) { view.Warning = warning })
	if err == nil && asked != "" {
		view.State, err = kept.State(ctx, asked)
	}
	if err == nil && view.Baseline == nil {
		view.State, err = kept.Latest(ctx)
	}
	if baseline := view.Baseline.Summary(); err == nil && baseline != nil {
		view.BaselineCounts = baseline.Counts()
		view.BaselineStored, err = v.hasRun(ctx, baseline.RunID)
	}
	return err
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
