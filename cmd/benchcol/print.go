package main

import (
	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/show"
)

func printJSON(cmd *cobra.Command, value any) error {
	return terminal.WriteJSON(cmd.OutOrStdout(), value)
}

func printResult(cmd *cobra.Command, flags *commonFlags, result show.Printable) error {
	if flags.json {
		return printJSON(cmd, result)
	}
	return result.WriteText(cmd.OutOrStdout())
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
