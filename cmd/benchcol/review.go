package main

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/cases"
	"github.com/benchcol/benchcol/internal/cases/record"
)

const defaultReviewLimit = 20

func newRecordingsReviewCommand(flags *commonFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "review",
		Short: "Show what still looks personal in the stored recordings",
		Long: `Show what still looks personal in the stored recordings: what today's policy
finds, unusual capitalised words, handles and long numbers. Surrogates and kept
values are left out. What a user said comes first, and then what is rare.

In CI it gives the counts and no text.`,
		Example: "  benchcol recordings review --workflow support",
		Args:    withUsage(cobra.NoArgs),
	}
	var protection cases.ProtectionFlags
	selector := addLabelFlags(cmd, "review only")
	addKeepFlags(cmd, &protection)
	limit := cmd.Flags().Int("limit", defaultReviewLimit, "show this `number` of each group; --json has them all")
	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, _ []string) error {
		if *limit < 0 {
			return usageError(cmd, errors.New("--limit must not be negative"))
		}
		review, err := flags.Review(ctx, *selector, protection)
		if err != nil {
			return err
		}
		if inCI() {
			hideSuspects(review)
		}
		if flags.json {
			return printJSON(cmd, review)
		}
		out := terminal.NewTable(cmd.OutOrStdout())
		printReview(out, review, *limit)
		if len(review.Suspects) > 0 {
			out.Line("Remove one with `%s`, or add to the policy and run `%s`.", flags.Command("recordings", "erase", "VALUE"), flags.Command("recordings", "protect"))
		}
		return out.Flush()
	})
	return cmd
}

// inCI reports whether the output goes to a job's log, which must hold no case text.
func inCI() bool {
	return slices.ContainsFunc([]string{"CI", "GITHUB_ACTIONS", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION", "CODEBUILD_BUILD_ID"}, func(name string) bool {
		return !slices.Contains([]string{"", "0", "false"}, os.Getenv(name))
	})
}

func hideKept(kept []record.Kept) {
	for i := range kept {
		kept[i].Value = ""
	}
}

func hideSuspects(review *record.Review) {
	for i := 0; review != nil && i < len(review.Suspects); i++ {
		review.Suspects[i].Text = ""
	}
}

func printReview(out *terminal.Table, review *record.Review, limit int) {
	if len(review.Suspects) == 0 {
		out.Line("Nothing in %s looks personal.", terminal.Count(review.Recordings, "recording"))
	}
	for _, group := range record.ReviewGroups {
		suspects := slices.DeleteFunc(slices.Clone(review.Suspects), func(s record.Suspect) bool { return s.Group != group })
		if len(suspects) == 0 {
			continue
		}
		out.Line("%s: %d", record.ReviewHeadings[group], len(suspects))
		if inCI() {
			continue
		}
		for _, s := range suspects[:min(len(suspects), limit)] {
			origin := "elsewhere"
			if s.FromUser {
				origin = "from a user"
			}
			out.Row("  "+terminal.Shorten(s.Text), origin, terminal.Count(s.Conversations, "conversation"), s.Recording, s.Kind)
		}
		if len(suspects) > limit {
			out.Line("  and %d more", len(suspects)-limit)
		}
	}
	if review.Truncated {
		out.Line("There were too many to count them all. Review one label at a time.")
	}
}
