package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
)

// commonFlags are those of every command that works on a repository.
type commonFlags struct {
	root  string
	store string
	json  bool
	// appURL is a flag only of the commands that keep recordings.
	appURL string
}

func addCommonFlags(cmd *cobra.Command) *commonFlags {
	var f commonFlags
	cmd.PersistentFlags().StringVar(&f.root, "root", ".", "the repository's root `folder`")
	cmd.PersistentFlags().StringVar(&f.store, "store", "", "the store's `location`: a file, or a postgres:// URL (default $BENCHCOL_STORE, or .otis-bench/bench.db in the root)")
	cmd.PersistentFlags().BoolVar(&f.json, "json", false, "print one JSON value and nothing else on stdout")
	return &f
}

func (f *commonFlags) storeLocation() string {
	return cmp.Or(f.store, os.Getenv("BENCHCOL_STORE"), store.DefaultPath(f.root))
}

func (f *commonFlags) openStore(ctx context.Context) (*store.Store, error) {
	return store.OpenExisting(ctx, f.storeLocation())
}

// command spells out another benchcol command on the same root and store.
func (f *commonFlags) command(args ...string) string {
	args = append([]string{"benchcol"}, args...)
	if f.root != "." {
		args = append(args, "--root", f.root)
	}
	if f.store != "" {
		args = append(args, "--store", store.Display(f.store))
	}
	if f.appURL != "" {
		args = append(args, "--app-url", f.appURL)
	}
	return terminal.Command(args...)
}

func addLabelFlags(cmd *cobra.Command, usage string) *benchmark.Labels {
	var labels benchmark.Labels
	cmd.Flags().StringVar(&labels.Workflow, "workflow", "", usage+" this workflow `label`")
	cmd.Flags().StringVar(&labels.Version, "version", "", usage+" this version `label`")
	cmd.Flags().StringVar(&labels.Environment, "environment", "", usage+" this environment `label`")
	return &labels
}

// minutes is a flag that takes a number of minutes, or a duration such as 90s.
type minutes struct{ value *time.Duration }

func (m minutes) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "m"
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration <= 0 {
		return errors.New("give a positive number of minutes, or a duration such as 90s")
	}
	*m.value = duration
	return nil
}

func (minutes) String() string { return "" }
func (minutes) Type() string   { return "minutes" }

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nusage: %s; see `%s --help`", err, cmd.UseLine(), cmd.CommandPath())
}

// withUsage adds the command's usage to a complaint about its arguments.
func withUsage(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if err := check(cmd, args); err != nil {
			return usageError(cmd, err)
		}
		return nil
	}
}

func printJSON(cmd *cobra.Command, value any) error {
	encoded, err := json.Marshal(value, json.Deterministic(true), jsonvalue.Lenient)
	if err == nil {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n", encoded)
	}
	return err
}

// warn prints lines on stderr, up to a screenful.
func warn(cmd *cobra.Command, kind string, lines []string) {
	const shown = 20
	for _, line := range lines[:min(len(lines), shown)] {
		cmd.PrintErrf("%s: %s\n", kind, terminal.Escape(line))
	}
	if len(lines) > shown {
		cmd.PrintErrf("%s: %d more, which --json lists\n", kind, len(lines)-shown)
	}
}
