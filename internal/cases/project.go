// Package cases is the front door to a project's recordings and versions. The
// packages below it do one step each.
package cases

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/cases/capture"
	"github.com/benchcol/benchcol/internal/cases/pin"
	"github.com/benchcol/benchcol/internal/cases/record"
	"github.com/benchcol/benchcol/internal/cases/scaffold"
	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/privacy/policy"
	"github.com/benchcol/benchcol/internal/store"
)

// Project is where a command works, as the user named it.
type Project struct {
	Root string
	// Store, AppURL and CollectorConfig are empty unless they were named.
	Store, AppURL, CollectorConfig string
}

// StoreLocation is the store that was named, the environment's, or the root's.
func (p Project) StoreLocation() string {
	return cmp.Or(p.Store, os.Getenv("BENCHCOL_STORE"), store.DefaultPath(p.Root))
}

// Policy is the project's redaction policy.
func (p Project) Policy(ctx context.Context) (*policy.Policy, error) {
	return policy.Load(ctx, p.Root, p.CollectorConfig)
}

// OpenStore gives fs.ErrNotExist if there is none.
func (p Project) OpenStore(ctx context.Context) (*store.Store, error) {
	return store.OpenExisting(ctx, p.StoreLocation())
}

// server is the team server that takes the store's place, if any. A store that was
// named outranks the environment's server.
func (p Project) server() string {
	if p.Store != "" {
		return p.AppURL
	}
	return api.AppURL(p.AppURL)
}

// policyCommands are those that another may suggest, and that take a policy.
var policyCommands = []string{"misses", "pin", "run"}

// Command spells out another benchcol command on the same project.
func (p Project) Command(args ...string) string {
	args = append([]string{"benchcol"}, args...)
	if p.Root != "." {
		args = append(args, "--root", p.Root)
	}
	if p.Store != "" {
		args = append(args, "--store", store.Display(p.Store))
	}
	if p.AppURL != "" {
		args = append(args, "--app-url", p.AppURL)
	}
	if p.CollectorConfig != "" && slices.Contains(policyCommands, args[1]) {
		args = append(args, "--collector-config", p.CollectorConfig)
	}
	return terminal.Command(args...)
}

// library is where recordings are kept: a store, or a team server.
type library interface {
	record.Store
	pin.Library
	io.Closer
}

// openLibrary connects to the server, or else opens the store with open.
func (p Project) openLibrary(ctx context.Context, open func(context.Context, string) (*store.Store, error)) (library, error) {
	if server := p.server(); server != "" {
		return api.NewClient(server, os.Getenv)
	}
	return open(ctx, p.StoreLocation())
}

// Init drafts a manifest from the recordings that selector picks, and from what capture learned.
// It takes a missing store for an empty one, unless that was named.
func (p Project) Init(ctx context.Context, settings scaffold.Settings, selector benchmark.Labels) (scaffold.Result, error) {
	usage := scaffold.NewUsage()
	db, err := p.OpenStore(ctx)
	if err == nil {
		defer db.Close()
		usage, err = scaffold.ReadUsage(ctx, db, selector)
	} else if errors.Is(err, fs.ErrNotExist) && p.Store == "" {
		err = nil
	}
	if err != nil {
		return scaffold.Result{}, err
	}
	settings.Root, settings.Usage = p.Root, usage
	if settings.Captured, err = capture.ReadNotes(p.Root); err != nil {
		return scaffold.Result{}, err
	}
	return scaffold.Init(settings)
}

// DraftVersion makes the next version, for the caller to Save.
func (p Project) DraftVersion(ctx context.Context, options pin.Options) (*pin.Draft, error) {
	own, err := p.Policy(ctx)
	if err != nil {
		return nil, err
	}
	return pin.Prepare(ctx, source.Settings{Root: p.Root, Store: p.StoreLocation(), AppURL: p.server()}, own, options)
}
