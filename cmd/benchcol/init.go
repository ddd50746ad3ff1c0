package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/cases/scaffold"
	"github.com/benchcol/benchcol/replay"
)

func newInitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Draft a manifest from the recordings, and write what else the project needs",
		Long: `Draft the manifest from the recordings, and add .otis-bench/ to .gitignore. A file
that exists is left as it is.

For a service with no seam, the manifest is all: its tools are held at the model's
API. The flags say what neither capture nor the source shows. For any other agent,
find its language and framework, and write the seam, an adapter and an entry.

Each time, it says which tools are not held yet and would run for real.`,
		Example: "  benchcol init\n  benchcol init --start 'java Shop.java' --url /v1/chat/completions\n  benchcol init --seam python",
		Args:    withUsage(cobra.NoArgs),
	}
	flags, selector := addCommonFlags(cmd), addLabelFlags(cmd, "draft only from")
	settings := scaffold.Settings{Seams: replay.Seams()}
	f, service := cmd.Flags(), &settings.Service
	f.StringVar(&settings.Language, "seam", "", "model, go, node, python, or none for an agent whose tools are all MCP (default: model for a service, else the project's `language`)")
	f.StringVar(&service.Start, "start", "", "the `command` that starts the service")
	f.StringVar(&service.URL, "url", "", "the service's `URL`, or its path on the port that a run gives it")
	f.StringVar(&service.Format, "format", "", "the service's `format`: openai, ai-sdk or template")
	f.StringVar(&service.Body, "body", "", "a template's `JSON`, with ${MESSAGE} for the user's text")
	f.StringVar(&service.Answer, "answer", "", "the dot `path` of the answer in a template's reply")

	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, _ []string) error {
		result, err := flags.Init(ctx, settings, *selector)
		if err != nil {
			return err
		}
		if flags.json {
			return printJSON(cmd, result)
		}
		return result.Print(cmd.OutOrStdout())
	})
	return cmd
}
