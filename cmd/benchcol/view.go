package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/server"
	"github.com/benchcol/benchcol/internal/show/viewer"
	"github.com/benchcol/benchcol/internal/store"
)

func newViewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "view [RUN]",
		Short: "Browse the store's runs and suites, and see why a case failed",
		Long: `Serve the store as web pages on this machine, until Ctrl-C. With RUN, the address
that it prints is that run's. RUN is a run id, "latest", or the run.age that a CI
job left. The pages show case text and ask for no key, so they listen on loopback
only: "benchcol serve" shows the same pages to a team.`,
		Example: "  benchcol view\n  benchcol view latest --listen localhost:9000",
		Args:    withUsage(cobra.MaximumNArgs(1)),
	}
	flags := addCommonFlags(cmd)
	address := cmd.Flags().String("listen", "localhost:4380", "the loopback `address` to serve on; port 0 takes a free one")
	baselineFile := cmd.Flags().String("baseline", "", "the baseline `file` that ci keeps (default .otis-bench/baseline.json in the root)")

	cmd.RunE = interruptible(func(ctx context.Context, cmd *cobra.Command, args []string) error {
		listener, err := listenOnLoopback(ctx, *address)
		if err != nil {
			return err
		}
		defer listener.Close()
		db, path, err := openForViewing(ctx, flags, args)
		if err != nil {
			return err
		}
		defer db.Close()
		pages := viewer.New(db, viewer.Settings{
			Release: version(),
			Project: &viewer.Project{
				Root: flags.root, Store: store.Display(flags.storeLocation()), Recordings: findRecordings(ctx, db, flags), Command: flags.command,
				BaselineFile: cmp.Or(*baselineFile, filepath.Join(flags.root, store.DefaultDir, "baseline.json")),
			},
			Failed: func(err error) { cmd.PrintErrln("benchcol:", terminal.Escape(err.Error())) },
		})

		url := "http://" + listener.Addr().String() + path
		if flags.json {
			err = printJSON(cmd, map[string]string{"url": url})
		} else {
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Open %s in a browser. Ctrl-C stops the viewer.\n", url)
		}
		if err != nil {
			return err
		}
		return serveUntilDone(ctx, listener, viewer.Local(pages))
	})
	return cmd
}

func listenOnLoopback(ctx context.Context, address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("--listen is %q, and must be a host and a port, such as localhost:4380", address)
	}
	if host = cmp.Or(host, "localhost"); !server.IsLoopback(host) {
		return nil, fmt.Errorf("--listen is %q, and must be on loopback, since the viewer shows case text and asks for no key; `benchcol serve` shows it to a team", address)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("%w; --listen names another address", err)
	}
	return listener, nil
}

// openForViewing gives the store, and the path of the page to start on.
func openForViewing(ctx context.Context, flags *commonFlags, args []string) (*store.Store, string, error) {
	if info, err := os.Stat(flags.root); err != nil || !info.IsDir() {
		return nil, "", fmt.Errorf("the root %s is not a folder", flags.root)
	}
	if len(args) == 0 {
		open := store.OpenExisting
		// A new project gets pages that say what to do next. A store that was named may be a typo.
		if flags.storeLocation() == store.DefaultPath(flags.root) {
			open = store.Open
		}
		db, err := open(ctx, flags.storeLocation())
		return db, "/", err
	}
	db, runID, err := openRun(ctx, flags, args[0])
	if err != nil {
		return nil, "", err
	}
	if _, err := db.Run(ctx, runID); err != nil {
		return nil, "", errors.Join(err, db.Close())
	}
	return db, viewer.RunPath(runID), nil
}

func serveUntilDone(ctx context.Context, listener net.Listener, handler http.Handler) error {
	pages := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { _ = pages.Close() })() // Serve reports what matters
	if err := pages.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
