package main

import (
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/cases/pin"
	"github.com/benchcol/benchcol/internal/cases/record"
	"github.com/benchcol/benchcol/internal/store"
)

func addAppURLFlag(cmd *cobra.Command, value *string) {
	cmd.PersistentFlags().StringVar(value, "app-url", "", "the team server's `URL` (default $"+api.URLVariable+"); the key is $"+api.KeyVariable)
}

// server is the team server that takes the store's place, if any. A --store on
// the command line outranks the environment's server.
func (f *commonFlags) server() string {
	if f.store != "" {
		return f.appURL
	}
	return api.AppURL(f.appURL)
}

// library is where recordings are kept: a store, or a team server.
type library interface {
	record.Library
	pin.Library
	io.Closer
}

// openLibrary connects to the server, or else opens the store with open.
func (f *commonFlags) openLibrary(ctx context.Context, open func(context.Context, string) (*store.Store, error)) (library, error) {
	if server := f.server(); server != "" {
		return api.NewClient(server, os.Getenv)
	}
	return open(ctx, f.storeLocation())
}
