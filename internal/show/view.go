package show

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/benchcol/benchcol/internal/cases"
	"github.com/benchcol/benchcol/internal/cases/record"
	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/show/viewer"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
)

// ViewOptions say what the viewer shows, and where.
type ViewOptions struct {
	// Run is as for Open, or empty for the list of runs.
	Run                           string
	Listen, BaselineFile, Release string
	// Ready is told the address to open, and Failed why a page could not be made.
	Ready  func(url string) error
	Failed func(error)
}

// View serves a project's store on loopback, until ctx ends.
func View(ctx context.Context, project cases.Project, options ViewOptions) error {
	listener, err := viewer.Listen(ctx, options.Listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	start, path, err := openForViewing(ctx, project, options.Run)
	if err != nil {
		return err
	}
	defer start.Close()

	var artifact string
	if isArtifact(options.Run) {
		artifact = options.Run
	}
	// Cases are pinned from the store that is shown, even if the environment names a server.
	shown := cases.Project{Root: project.Root, Store: start.Project.StoreLocation(), CollectorConfig: project.CollectorConfig}
	pages := viewer.New(start.db, viewer.Settings{Release: options.Release, Failed: options.Failed, Project: &viewer.Project{
		Root: project.Root, Store: store.Display(start.Project.StoreLocation()), Recordings: start.recordings(ctx), Command: start.Project.Command,
		Artifact: artifact, BaselineFile: cmp.Or(options.BaselineFile, gate.BaselinePath(project.Root)),
		Sources: source.Settings{Root: shown.Root, Store: shown.Store}, Draft: shown.DraftVersion,
		Protection: func(ctx context.Context) (record.Protection, error) {
			return shown.Protection(ctx, cases.ProtectionFlags{})
		},
	}})
	if err := options.Ready("http://" + listener.Addr().String() + path); err != nil {
		return err
	}
	return viewer.Serve(ctx, listener, pages)
}

// openForViewing also gives the path of the page to start on.
func openForViewing(ctx context.Context, project cases.Project, name string) (*Run, string, error) {
	if info, err := os.Stat(project.Root); err != nil || !info.IsDir() {
		return nil, "", fmt.Errorf("the root %s is not a folder", project.Root)
	}
	if name == "" {
		open := store.OpenExisting
		// A new project gets pages that say what to do next. A store that was named may be a typo.
		if project.StoreLocation() == store.DefaultPath(project.Root) {
			open = store.Open
		}
		db, err := open(ctx, project.StoreLocation())
		return &Run{Project: project, db: db}, "/", err
	}
	run, err := Open(ctx, project, name)
	if err != nil {
		return nil, "", err
	}
	if _, err := run.db.Run(ctx, run.ID); err != nil {
		return nil, "", errors.Join(err, run.Close())
	}
	return run, viewer.RunPath(run.ID), nil
}
