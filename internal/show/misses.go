package show

import (
	"context"

	"github.com/benchcol/benchcol/internal/cases"
	"github.com/benchcol/benchcol/internal/cases/misses"
)

// Misses lists the reads that missed in a run, which is named as for Open. Answers
// come from the project's recordings, even if the run is an artifact's.
func Misses(ctx context.Context, project cases.Project, name string) (*misses.List, error) {
	run, err := Open(ctx, project, name)
	if err != nil {
		return nil, err
	}
	defer run.Close()
	calls, err := misses.InRun(ctx, run.db, run.ID)
	if err != nil {
		return nil, err
	}
	list, err := project.Misses(ctx, run.ID, calls)
	if err == nil {
		list.Name, list.Command = name, project.Command
	}
	return list, err
}
