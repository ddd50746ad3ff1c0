package pin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/base/encrypt"
	"github.com/benchcol/benchcol/internal/base/textfile"
	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/privacy/policy"
	"github.com/benchcol/benchcol/internal/store"
)

// Draft is a repository's next version, before it is saved.
type Draft struct {
	*Version
	Difference Difference
	Warnings   []string

	root, appURL string
	key          *encrypt.Key // nil if no bundle is written
}

// Prepare reads a repository and makes its next version. It writes nothing.
func Prepare(ctx context.Context, where source.Settings, own *policy.Policy, options Options) (*Draft, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	draft := &Draft{root: where.Root, appURL: where.AppURL}
	if err := draft.readKey(); err != nil {
		return nil, err
	}
	inputs, err := draft.readInputs(ctx, where, options)
	if err != nil {
		return nil, err
	}
	if options.TakesNew() {
		db, err := openLibrary(ctx, where)
		switch {
		case err == nil:
			defer db.Close()
			inputs.Library = db
		case !errors.Is(err, fs.ErrNotExist) || !isAuthoredOnly(inputs, options):
			return nil, err
		}
	}
	if draft.Version, err = Make(ctx, inputs, options); err != nil {
		return nil, err
	}
	draft.Difference = Compare(inputs.Last, draft.Lockfile)
	draft.Warnings = slices.Concat(draft.Warnings, gapWarnings(draft.Version), policyWarnings(own, draft.Version),
		toolWarnings(inputs.Manifest, draft.Recordings), fixtureWarnings(inputs, draft.Recordings))
	return draft, nil
}

type closingLibrary interface {
	Library
	io.Closer
}

func openLibrary(ctx context.Context, where source.Settings) (closingLibrary, error) {
	if where.AppURL != "" {
		return api.NewClient(where.AppURL, os.Getenv)
	}
	return store.OpenExisting(ctx, where.Store)
}

// isAuthoredOnly reports whether a version may be made with no store. A wrong
// --store must not drop the recorded cases of the last one.
func isAuthoredOnly(inputs Inputs, options Options) bool {
	hadRecorded := inputs.Last != nil && slices.ContainsFunc(inputs.Last.Cases, func(c benchmark.Case) bool { return !c.Authored })
	selects := options.Labels != benchmark.Labels{} || len(options.Cases) > 0
	return len(inputs.Authored.Cases) > 0 && !hadRecorded && !selects
}

func (d *Draft) readKey() error {
	key, err := encrypt.KeyFromEnv()
	if !errors.Is(err, encrypt.ErrNoKey) {
		d.key = &key
		return err
	}
	if _, err := os.Stat(source.BundlePath(d.root)); err == nil {
		d.Warnings = append(d.Warnings, fmt.Sprintf("%v, so %s stays as it is: CI will lack any new case, and it keeps any erased one",
			encrypt.ErrNoKey, source.BundleName))
	}
	return nil
}

func (d *Draft) readInputs(ctx context.Context, where source.Settings, options Options) (inputs Inputs, err error) {
	inputs.Manifest, err = benchmark.LoadManifest(where.Root)
	if errors.Is(err, fs.ErrNotExist) {
		inputs.Manifest, err = &benchmark.Manifest{}, nil
	}
	if err != nil {
		return inputs, err
	}
	if inputs.Authored, err = benchmark.LoadAuthored(where.Root); err != nil {
		return inputs, err
	}
	inputs.Last, err = benchmark.LoadLockfile(where.Root)
	switch {
	case options.Edits() && err == nil:
		inputs.Kept, err = source.LoadRecorded(ctx, where, inputs.Last)
		return inputs, err
	case options.Add && len(options.Retire) == 0 && errors.Is(err, fs.ErrNotExist):
		inputs.Last = &benchmark.Lockfile{} // so one command adds cases, be they the first or not
	case options.Edits():
		return inputs, err
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		// Pinning afresh is the way out of a bad merge.
		d.Warnings = append(d.Warnings, "the last lockfile cannot be read, so any cases that it retired are back")
	}
	return inputs, nil
}

// HasBundle reports whether Save writes a bundle.
func (d *Draft) HasBundle() bool {
	return d.key != nil
}

// Save tells the server if there is one. Then it writes the lockfile and, if there
// is a key, the bundle: both or neither.
func (d *Draft) Save(ctx context.Context) error {
	if d.appURL != "" {
		client, err := api.NewClient(d.appURL, os.Getenv)
		if err != nil {
			return err
		}
		defer client.Close()
		if err := client.AddVersion(ctx, d.Lockfile); err != nil {
			return err
		}
	}
	files, err := d.files()
	if err != nil {
		return err
	}
	return textfile.WriteTogether(files...)
}

func (d *Draft) files() (files []textfile.File, _ error) {
	if d.HasBundle() {
		var recorded []string
		for _, c := range d.Lockfile.Cases {
			if !c.Authored {
				recorded = append(recorded, c.ID)
			}
		}
		bundle, err := source.EncodeBundle(d.root, *d.key, recorded, d.Recordings)
		if err != nil {
			return nil, err
		}
		if bundle != nil {
			files = append(files, textfile.File{Path: source.BundlePath(d.root), Data: bundle, Perm: 0o644})
		}
	}
	lockfile, err := d.Lockfile.Encode()
	return append(files, textfile.File{Path: filepath.Join(d.root, benchmark.LockfileName), Data: lockfile, Perm: 0o644}), err
}
