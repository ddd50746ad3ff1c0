package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/base/textfile"
	"github.com/benchcol/benchcol/internal/cases/export"
	"github.com/benchcol/benchcol/internal/cases/record"
	"github.com/benchcol/benchcol/internal/store"
)

func newRecordingsEraseCommand(flags *commonFlags) *cobra.Command {
	return &cobra.Command{
		Use:   "erase VALUE...",
		Short: "Destroy a value in every recording, for good",
		Long: `Destroy a value in every recording. Give it as it was in production, or as its
surrogate; - reads values from standard input, one a line, and so keeps them out
of the shell's history.

Each recording that held it is replaced by a successor. Its case retires, the
spans of that case are deleted, and record leaves the value out from now on.`,
		Example: "  benchcol recordings erase ida@example.org 'Ida Lovell'",
		Args:    withUsage(cobra.MinimumNArgs(1)),
		RunE: interruptible(func(ctx context.Context, cmd *cobra.Command, args []string) error {
			values, err := withLinesOf(cmd.InOrStdin(), args)
			if err != nil {
				return err
			}
			db, err := flags.openLibrary(ctx, store.OpenExisting)
			if err != nil {
				return err
			}
			defer db.Close()
			erasure, err := erase(ctx, db, values)
			if err != nil {
				return err
			}
			erased := slices.Sorted(maps.Keys(erasure.Successors))
			if err := export.RemoveText(filepath.Join(flags.root, store.DefaultDir), erased); err != nil {
				return fmt.Errorf("the value is erased, but files that resolve wrote still hold it: %w", err)
			}
			if flags.json {
				return printJSON(cmd, erasure)
			}
			out := terminal.NewTable(cmd.OutOrStdout())
			out.Line("Erased from %s, and deleted the spans of %s. Later recordings will leave it out.",
				terminal.Count(len(erasure.Successors), "recording"), terminal.Count(erasure.CaseRuns, "case run"))
			for _, id := range erased {
				out.Row("  "+id, "is now", erasure.Successors[id])
			}
			if len(erasure.Successors) > 0 {
				out.Line("A bundle, workers' logs and other copies may still hold the old text. Next: %s", flags.command("pin", "--add"))
			}
			return out.Flush()
		}),
	}
}

// erase sends a server only digests, never the values.
func erase(ctx context.Context, from library, values []string) (store.Erasure, error) {
	key, digests, err := record.Digests(ctx, from, os.Getenv(record.SecretVariable), values)
	if err != nil {
		return store.Erasure{}, err
	}
	if server, ok := from.(*api.Client); ok {
		return server.Erase(ctx, api.NewErasure{Key: key, Digests: digests})
	}
	return record.Erase(ctx, from.(*store.Store), key, digests)
}

// withLinesOf puts the lines of stdin in the place of an argument "-".
func withLinesOf(stdin io.Reader, args []string) ([]string, error) {
	if !slices.Contains(args, "-") {
		return args, nil
	}
	text, err := io.ReadAll(textfile.NewReader(stdin))
	lines := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	return append(slices.DeleteFunc(args, func(arg string) bool { return arg == "-" }), lines...), err
}
