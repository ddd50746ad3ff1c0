package main

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/cases"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/privacy/policy"
)

// commonFlags are those of every command that works on a repository.
type commonFlags struct {
	cases.Project
	json bool
}

func addCommonFlags(cmd *cobra.Command) *commonFlags {
	var f commonFlags
	cmd.PersistentFlags().StringVar(&f.Root, "root", ".", "the repository's root `folder`")
	cmd.PersistentFlags().StringVar(&f.Store, "store", "", "the store's `location`: a file, or a postgres:// URL (default $BENCHCOL_STORE, or .otis-bench/bench.db in the root)")
	cmd.PersistentFlags().BoolVar(&f.json, "json", false, "print one JSON value and nothing else on stdout")
	return &f
}

func addAppURLFlag(cmd *cobra.Command, value *string) {
	cmd.PersistentFlags().StringVar(value, "app-url", "", "the team server's `URL` (default $"+api.URLVariable+"); the key is $"+api.KeyVariable)
}

func addPolicyFlag(cmd *cobra.Command, value *string) {
	cmd.Flags().StringVar(value, "collector-config", "", policy.FlagUsage)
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

// seconds is a flag that takes a number of seconds, or a duration such as 500ms.
type seconds struct{ minutes }

func (s seconds) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration <= 0 {
		return errors.New("give a positive number of seconds, or a duration such as 500ms")
	}
	*s.value = duration
	return nil
}

func (seconds) Type() string { return "seconds" }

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
