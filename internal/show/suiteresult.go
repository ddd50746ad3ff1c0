package show

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/cases"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/store"
)

// ResultOptions say how much of a gate, a comparison or a fork is printed.
type ResultOptions struct {
	// Recording narrows the diffs to one recording's.
	Recording string
	// HideText leaves the diffs out, since they are case text.
	HideText bool
}

// WriteResult prints a result, then what changed, and then the commands to go on with.
func WriteResult(ctx context.Context, w io.Writer, project cases.Project, result suite.Result, options ResultOptions) error {
	db, err := project.OpenStore(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	all := suite.Only(options.Recording, slices.Concat(result.Sides()...))
	if options.Recording != "" && len(all) == 0 {
		return fmt.Errorf("--recording is %q, and the result has no such recording", options.Recording)
	}
	if !options.HideText {
		err = db.AttachDiffs(ctx, result)
	}
	if err := errors.Join(err, result.WriteText(w)); err != nil {
		return err
	}

	out := terminal.NewTable(w)
	again := []string{"suite", "show", result.Head().ID}
	if c, ok := result.(*suite.Comparison); ok && c.ID == "" {
		again = []string{"suite", "compare", c.A.Gate, c.B.Gate}
	}
	switch hasFindings := slices.ContainsFunc(all, func(c *suite.Case) bool { return len(c.Findings) > 0 }); {
	case hasFindings && options.HideText:
		out.Line("What changed is case text, and is not shown in CI. With this store, elsewhere: %s", project.Command(again...))
	case hasFindings:
		if isAbridged := suite.WriteChanges(out, result, options.Recording); isAbridged {
			out.Line("  Add --recording ID for all of one recording's: %s", project.Command(again...))
		}
		out.Line("")
	}
	if head := result.Head(); head.Suite != "" {
		saved, err := db.Suite(ctx, head.Suite)
		switch {
		case err == nil && head.Revision < saved.Revision:
			out.Line("The suite has been replaced since. This says nothing about its present definition.")
		case err == nil && len(all) == 0:
			err = writeUnmatched(ctx, out, db, head.Suite)
		}
		if err != nil {
			return err
		}
	}
	if lead := suite.LeadOf(result); lead != nil && !result.Head().Passed {
		recording, err := db.Heir(ctx, lead.Recording)
		if err != nil {
			return err
		}
		out.Line("To see what the live model does: %s", project.Command(lead.ForkArgs(recording)...))
	}
	return out.Flush()
}

// PastGates compares two stored gates.
func PastGates(ctx context.Context, project cases.Project, a, b string) (*suite.Comparison, error) {
	db, err := project.OpenStore(ctx)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	return db.CompareGates(ctx, a, b)
}

// WriteUnmatched says so if a suite has no recording, and which labels there are.
func WriteUnmatched(ctx context.Context, w io.Writer, project cases.Project, name string) error {
	db, err := project.OpenStore(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	out := terminal.NewTable(w)
	return errors.Join(writeUnmatched(ctx, out, db, name), out.Flush())
}

func writeUnmatched(ctx context.Context, out *terminal.Table, db *store.Store, name string) error {
	listing, err := db.Suite(ctx, name)
	if err != nil {
		return err
	}
	unmatched, err := db.Unmatched(ctx, listing.Definition)
	unmatched.Write(out)
	return err
}
