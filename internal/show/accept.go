package show

import (
	"context"

	"github.com/benchcol/benchcol/internal/show/report"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// Accept writes what some cases did into the checks file. A nil repeat is each
// one's first that did not pass.
func (r *Run) Accept(ctx context.Context, caseIDs []string, repeat *int, reason string) (report.Acceptances, error) {
	accepted, err := grade.Accept(ctx, r.db, grade.AcceptOptions{Root: r.Project.Root, RunID: r.ID, CaseIDs: caseIDs, Repeat: repeat, Reason: reason})
	return report.Acceptances{Acceptances: accepted}, err
}

// AcceptMany is Accept for the cases that failed in the run's job for these causes,
// or with none for any. With caseIDs it looks at those only.
func (r *Run) AcceptMany(ctx context.Context, causes, caseIDs []string, reason string) (report.Acceptances, error) {
	related, err := r.db.Related(ctx, r.ID)
	if err != nil {
		return report.Acceptances{}, err
	}
	options := grade.AcceptOptions{Root: r.Project.Root, RunID: r.ID, All: len(causes) == 0, Causes: causes, CaseIDs: caseIDs, Reason: reason}
	for _, link := range related {
		if link.RunID != r.ID {
			options.OtherRuns = append(options.OtherRuns, link.RunID)
		}
	}
	accepted, err := grade.Accept(ctx, r.db, options)
	return report.Acceptances{Acceptances: accepted}, err
}
