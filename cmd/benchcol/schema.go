package main

import (
	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

func newSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "schema FILE",
		Short:     "Print the JSON Schema of a file that you edit",
		Long:      `Print a file's JSON Schema. Save it, and name it in the file's "$schema" for your editor.`,
		Example:   "  benchcol schema otis-benchmark.json > otis-benchmark.schema.json",
		Args:      withUsage(cobra.ExactArgs(1)),
		ValidArgs: benchmark.SchemaFiles(),
		RunE: func(cmd *cobra.Command, args []string) error {
			schema, err := benchmark.Schema(args[0])
			if err == nil {
				_, err = cmd.OutOrStdout().Write(schema)
			}
			return err
		},
	}
}
