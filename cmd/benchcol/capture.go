package main

import (
	"context"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/cases"
	"github.com/benchcol/benchcol/internal/cases/capture"
	"github.com/benchcol/benchcol/replay"
)

func newCaptureCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "capture [flags] -- COMMAND...",
		Short: "Start an agent as it is, and record the conversations that you have with it",
		Long: `Start an agent with its real tools and your terminal, and record what passes between
it and its model until Ctrl-C or the command's end. The agent needs no
instrumentation. Its model's key must be in the environment.

With --port, capture listens there, and gives the service a free PORT, which also
replaces ${PORT} in its arguments. It then learns how the service is called, for init.

Personal values are replaced as by record, before anything is stored.`,
		Example: `  benchcol capture --port 3000 -- npm start
  benchcol capture --port 8000 -- uvicorn app:app --port '${PORT}'
  benchcol capture --synthetic -- python chat.py`,
		Args: withUsage(cobra.MinimumNArgs(1)),
	}
	cmd.Flags().SetInterspersed(false) // the command's flags are its own
	options := cases.NewRecordOptions()
	flags, labels := addRecordFlags(cmd, &options)
	port := cmd.Flags().Int("port", 0, "offer the service on this `port` of 127.0.0.1, or on a free one with 0")

	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, command []string) error {
		settings := capture.Settings{Command: command, Relay: replay.Relay, Stdin: cmd.InOrStdin(), Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr()}
		if *port < 0 || *port > math.MaxUint16 {
			return usageError(cmd, fmt.Errorf("--port is %d, and must be from 0 to %d", *port, math.MaxUint16))
		}
		if options.Labels = *labels; cmd.Flags().Changed("port") {
			settings.Port = port
		}
		if flags.json {
			settings.Stdout = settings.Stderr
		}
		result, err := flags.Capture(ctx, settings, options)
		return reportRecorded(cmd, flags, result, err, "let it answer before you stop it")
	})
	return cmd
}
