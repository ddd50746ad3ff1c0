// Command benchcol turns an AI agent's production traces into a regression gate.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/show"
)

func main() {
	os.Exit(execute(os.Args[1:]))
}

// execute gives 0 for success, 1 for a failed gate and 2 for anything else.
func execute(args []string) int {
	root := newRootCommand()
	root.SetArgs(args)
	err := root.Execute()
	switch {
	case err == nil:
		return 0
	case errors.Is(err, show.ErrGateFailed):
		return 1
	}
	for line := range strings.SplitSeq(strings.TrimSpace(err.Error()), "\n") {
		fmt.Fprintln(os.Stderr, "benchcol:", terminal.Escape(strings.TrimSpace(line)))
	}
	return 2
}

func newRootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "benchcol",
		Short: "Turn an AI agent's production traces into a regression gate",
		Example: `  benchcol capture --port 3000 -- npm start
  benchcol init
  benchcol pin
  benchcol run`,
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(
		newCaptureCommand(),
		newRecordCommand(),
		newRecordingsCommand(),
		newInitCommand(),
		newPinCommand(),
		newResolveCommand(),
		newHarnessCommand(),
		newRunCommand(),
		newReportCommand(),
		newViewCommand(),
		newCICommand(),
		newAcceptCommand(),
		newMissesCommand(),
		newSuiteCommand(),
		newForkCommand(),
		newExportCommand(),
		newMCPCommand(),
		newSchemaCommand(),
		newStoreCommand(),
		newCollectorCommand(),
		newServeCommand(),
		newKeysCommand(),
		newChannelsCommand(),
	)
	return root
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// interruptible gives a command a context that ends on Ctrl-C. A second Ctrl-C
// ends the process. A collector reloads on SIGHUP, and so uses untilSignalled.
func interruptible(run func(ctx context.Context, cmd *cobra.Command, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		context.AfterFunc(ctx, stop)
		return run(ctx, cmd, args)
	}
}
