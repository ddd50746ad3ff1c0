package replay

import (
	"context"

	"github.com/benchcol/benchcol/replay/internal/project"
)

// Judge asks the judges of the checks file in Root about a stored run again, and
// stores what they say. The run's verdict of the time stays as it is.
func Judge(ctx context.Context, options Options, runID string) error {
	return project.Judge(ctx, project.Options(options), runID)
}
