package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/cases/pin"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

func newPinCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pin",
		Short: "Make a version of the recordings, and write its lockfile",
		Long: `Make a version of the selected recordings (all by default) and the authored
cases, and write its lockfile. With BENCHCOL_BUNDLE_KEY set, also write the
recordings to an encrypted bundle, which CI can run from.

--add, --update and --retire start from the last version. Without them the
version is made afresh, and only the retired cases are remembered.`,
		Example: `  benchcol pin
  benchcol pin --environment production --stratify action --dedupe --sample 200
  benchcol pin --add --version 2027-01 --sample 20 --role tracking
  benchcol pin --update --case rec_0123456789abcdef --weight 3
  benchcol pin --retire rec_0123456789abcdef`,
		Args: withUsage(cobra.NoArgs),
	}
	flags, readOptions := addCommonFlags(cmd), addPinFlags(cmd)
	addAppURLFlag(cmd, &flags.AppURL)
	addPolicyFlag(cmd, &flags.CollectorConfig)
	dryRun := cmd.Flags().Bool("dry-run", false, "show the difference and write nothing")

	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, _ []string) error {
		options, err := readOptions()
		if err != nil {
			return err
		}
		draft, err := flags.DraftVersion(ctx, options)
		if err == nil && !*dryRun {
			err = draft.Save(ctx)
		}
		if err != nil {
			return err
		}
		warn(cmd, "warning", draft.Warnings)
		if flags.json {
			return printJSON(cmd, map[string]any{
				"versionId": draft.Lockfile.Benchmark.VersionID, "cases": caseIDs(draft.Lockfile.Cases),
				"smoke": caseIDs(draft.Lockfile.SmokeCases()), "retired": draft.Lockfile.Retired, "difference": draft.Difference,
				"duplicates": draft.Duplicates, "unsampled": draft.Unsampled, "bundle": draft.HasBundle(), "warnings": draft.Warnings,
			})
		}
		if *dryRun {
			return draft.Print(cmd.OutOrStdout(), "Would pin", "Nothing was written.")
		}
		return draft.Print(cmd.OutOrStdout(), "Pinned", "Next: "+flags.Command("run"))
	})
	return cmd
}

func addPinFlags(cmd *cobra.Command) func() (pin.Options, error) {
	var o pin.Options
	f, labels := cmd.Flags(), addLabelFlags(cmd, "select only")
	f.StringSliceVar(&o.Cases, "case", nil, "select only the recording with this `id`, even if it was retired (repeatable)")
	f.BoolVar(&o.Add, "add", false, "keep the pinned cases as they are, and add the selected recordings")
	f.BoolVar(&o.Update, "update", false, "keep the pinned cases, and give the selected ones the role, weight or stratum")
	f.StringSliceVar(&o.Retire, "retire", nil, "take out the case with this `id` for good, and keep the rest (repeatable)")
	f.StringVar((*string)(&o.Role), "role", "", "blocking cases fail the gate, tracking ones are only reported (default blocking)")
	weight := f.Float64("weight", 1, "how much each selected case counts in a delta")
	f.StringVar(&o.Stratum, "stratum", "", "put the selected cases in the stratum of this `name`")
	f.StringVar(&o.Stratify, "stratify", "", "take strata from workflow, environment, version or action (default workflow)")
	f.BoolVar(&o.Dedupe, "dedupe", false, "leave out a recording with the same request and tools as an earlier one")
	f.IntVar(&o.Sample, "sample", 0, "take only this many new cases, from every stratum")
	f.Uint64Var(&o.Seed, "seed", 0, "draw another sample")
	f.IntVar(&o.Smoke, "smoke", 0, fmt.Sprintf("how many cases a pull request runs (default %d)", pin.DefaultSmoke))

	return func() (pin.Options, error) {
		if o.Labels = *labels; f.Changed("weight") {
			o.Weight = weight
		}
		// An empty shell variable must not turn an edit into a fresh version.
		if (f.Changed("retire") && len(o.Retire) == 0) || (f.Changed("case") && len(o.Cases) == 0) {
			return o, errors.New("--case and --retire need a case id")
		}
		if (f.Changed("sample") && o.Sample == 0) || (f.Changed("smoke") && o.Smoke == 0) {
			return o, errors.New("--sample and --smoke must be at least 1")
		}
		return o, nil
	}
}

func caseIDs(cases []benchmark.Case) []string {
	ids := make([]string, len(cases))
	for i, pinned := range cases {
		ids[i] = pinned.ID
	}
	return ids
}
