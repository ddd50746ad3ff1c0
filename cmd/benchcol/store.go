package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/store"
)

func newStoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "store",
		Short:   "Delete old runs from a store, or copy it to another",
		Example: "  benchcol store prune --older-than 30d\n  benchcol store copy postgres://bench@db.example.com/bench",
		Args:    withUsage(noSubcommand),
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	flags := addCommonFlags(cmd)
	cmd.AddCommand(newPruneCommand(flags), newCopyCommand(flags))
	return cmd
}

// noSubcommand is cobra.NoArgs, less the quoting of what may be a store's URL.
func noSubcommand(_ *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("unexpected argument %q", store.Display(args[0]))
	}
	return nil
}

func newPruneCommand(flags *commonFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prune --older-than AGE",
		Short: "Delete old runs and their spans",
		Long: `Delete the runs that were last written to more than AGE ago, with their spans,
spans of that age that belong to no run, and the diffs of suites' results of that age.
Baselines and recordings are never deleted. It is safe while the store is in use.`,
		Example: "  benchcol store prune --older-than 30d --dry-run",
		Args:    withUsage(noSubcommand),
	}
	var retention store.Retention
	olderThan := cmd.Flags().String("older-than", "", "an `age` such as 30d or 12h")
	cmd.Flags().StringArrayVar(&retention.Keep, "keep", nil, "keep the run with this `id` too; may be repeated")
	cmd.Flags().BoolVar(&retention.DryRun, "dry-run", false, "say what would be deleted, and delete nothing")

	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, _ []string) error {
		age, err := parseAge("--older-than", *olderThan)
		if err != nil {
			return usageError(cmd, err)
		}
		db, err := flags.OpenStore(ctx)
		if err != nil {
			return err
		}
		defer db.Close()
		retention.Before = time.Now().Add(-age)
		pruned, err := db.Prune(ctx, retention)
		if err != nil {
			return err
		}
		if flags.json {
			return printJSON(cmd, pruned)
		}
		text := fmt.Sprintf("Deleted runs: %d. Spans and log records of no run: %d.\n", len(pruned.Runs), pruned.Unattributed)
		if pruned.Diffs > 0 {
			text += fmt.Sprintf("Also the diffs of %s.\n", terminal.Count(pruned.Diffs, "suite result"))
		}
		if retention.DryRun {
			text = "Would delete" + strings.TrimPrefix(text, "Deleted")
		}
		if len(pruned.Kept) > 0 {
			text += "Kept, as baselines or by --keep: " + terminal.Escape(strings.Join(pruned.Kept, ", ")) + "\n"
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), text)
		return err
	})
	return cmd
}

// parseAge reads a duration, or a whole number of days.
func parseAge(flag, text string) (time.Duration, error) {
	if days, err := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); err == nil && strings.HasSuffix(text, "d") {
		return time.Duration(days) * 24 * time.Hour, nil
	}
	age, err := time.ParseDuration(text)
	if err != nil || age < 0 {
		return 0, errors.New(flag + " needs an age such as 30d or 12h")
	}
	return age, nil
}

func newCopyCommand(flags *commonFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "copy [FROM] TO",
		Short: "Copy a store into an empty one, such as from SQLite to PostgreSQL",
		Long: `Copy all that a store holds into an empty one. Each is the path of a SQLite file or
a postgres:// URL, and FROM defaults to --store. The source may be in use: what is
written to it after the copy starts is left out. A copy that fails copies nothing.`,
		Example: "  benchcol store copy postgres://bench@db.example.com/bench\n  benchcol store copy \"$BENCHCOL_STORE\" backup.db",
		Args:    withUsage(cobra.RangeArgs(1, 2)),
	}
	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, args []string) error {
		if len(args) == 1 {
			args = []string{flags.StoreLocation(), args[0]}
		}
		from, err := store.OpenExisting(ctx, args[0])
		if err != nil {
			return err
		}
		defer from.Close()
		to, err := store.Open(ctx, args[1])
		if err != nil {
			return err
		}
		defer to.Close()
		rows, err := store.Copy(ctx, from, to)
		if err != nil {
			return fmt.Errorf("copy %s to %s: %w", store.Display(args[0]), store.Display(args[1]), err)
		}
		if flags.json {
			return printJSON(cmd, map[string]any{"rows": rows})
		}
		text := "Copied to " + terminal.Escape(store.Display(args[1])) + "\n"
		for _, table := range slices.Sorted(maps.Keys(rows)) {
			if rows[table] > 0 {
				text += fmt.Sprintf("%10d %s\n", rows[table], table)
			}
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), text)
		return err
	})
	return cmd
}
