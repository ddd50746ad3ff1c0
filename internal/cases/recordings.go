package cases

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/base/textfile"
	"github.com/benchcol/benchcol/internal/cases/export"
	"github.com/benchcol/benchcol/internal/cases/input"
	"github.com/benchcol/benchcol/internal/cases/record"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/privacy/policy"
	"github.com/benchcol/benchcol/internal/privacy/presidio"
	"github.com/benchcol/benchcol/internal/store"
)

// ProtectionFlags say on a command line what is replaced.
type ProtectionFlags struct {
	// KeepEntries add to those of the file KeepList, which is the root's by default.
	KeepEntries     []string
	KeepList        string
	CollectorConfig string
	// Presidio is the URL of its analyzer, if that is to be asked.
	Presidio, PresidioLanguage string
	DryRun                     bool
}

// Protection reads the policy and the keep-list.
func (p Project) Protection(ctx context.Context, flags ProtectionFlags) (protection record.Protection, err error) {
	protection = record.Protection{Secret: os.Getenv(record.SecretVariable), DryRun: flags.DryRun}
	if protection.Keep, err = record.LoadKeepList(p.Root, flags.KeepList, flags.KeepEntries); err != nil {
		return protection, err
	}
	if flags.Presidio != "" {
		if protection.Presidio, err = presidio.NewClient(flags.Presidio, flags.PresidioLanguage); err != nil {
			return protection, fmt.Errorf("--presidio: %w", err)
		}
	}
	protection.Policy, err = policy.Load(ctx, p.Root, flags.CollectorConfig)
	return protection, err
}

// RecordOptions add to the recorder's what only a command line has.
type RecordOptions struct {
	record.Options
	Flags ProtectionFlags
	// Paths are files or folders, or - for Stdin.
	Paths []string
}

// NewRecordOptions gives the defaults.
func NewRecordOptions() RecordOptions {
	return RecordOptions{Options: record.Options{Trigger: record.TriggerAttribute}}
}

// Record seals the turns of some files. After an error, the result still says
// what was skipped.
func (p Project) Record(ctx context.Context, options RecordOptions) (result record.Result, _ error) {
	files, err := input.Files(options.Paths)
	if err != nil {
		return result, err
	}
	if options.Protection, err = p.Protection(ctx, options.Flags); err != nil {
		return result, err
	}
	db, err := p.openLibrary(ctx, store.Open)
	if err != nil {
		return result, err
	}
	defer db.Close()
	if result, err = record.Record(ctx, db, files, options.Options); !options.DryRun {
		err = errors.Join(err, p.removeResolved(result.Successors))
	}
	return result, err
}

// Protect replaces what today's policy finds in the stored recordings that selector picks.
func (p Project) Protect(ctx context.Context, selector benchmark.Labels, flags ProtectionFlags) (result record.Protected, _ error) {
	protection, err := p.Protection(ctx, flags)
	if err != nil {
		return result, err
	}
	db, err := p.openLibrary(ctx, store.OpenExisting)
	if err != nil {
		return result, err
	}
	defer db.Close()
	if result, err = record.ProtectAgain(ctx, db, selector, protection); !flags.DryRun {
		err = errors.Join(err, p.removeResolved(result.Successors))
	}
	return result, err
}

// Review lists what looks personal in the stored recordings that selector picks.
func (p Project) Review(ctx context.Context, selector benchmark.Labels, flags ProtectionFlags) (*record.Review, error) {
	protection, err := p.Protection(ctx, flags)
	if err != nil {
		return nil, err
	}
	db, err := p.openLibrary(ctx, store.OpenExisting)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	return record.ReviewStored(ctx, db, selector, protection)
}

// removeResolved deletes the text that resolve wrote of recordings that have successors.
func (p Project) removeResolved(successors map[string]string) error {
	if len(successors) == 0 {
		return nil
	}
	if err := export.RemoveText(filepath.Join(p.Root, store.DefaultDir), slices.Collect(maps.Keys(successors))); err != nil {
		return fmt.Errorf("the old text is gone from the store, but files that resolve wrote still hold it: %w", err)
	}
	return nil
}

// AfterRecording is the next command. A plain pin would discard the edits to a version.
func (p Project) AfterRecording() string {
	if _, err := os.Stat(filepath.Join(p.Root, benchmark.ManifestName)); err != nil {
		return p.Command("init")
	}
	if _, err := os.Stat(filepath.Join(p.Root, benchmark.LockfileName)); err != nil {
		return p.Command("pin")
	}
	return p.Command("pin", "--add")
}

// Recordings lists those that selector picks. A missing store has none.
func (p Project) Recordings(ctx context.Context, selector benchmark.Labels) ([]store.RecordingInfo, error) {
	db, err := p.openLibrary(ctx, store.OpenExisting)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer db.Close()
	return db.Recordings(ctx, selector)
}

// Recording reads one.
func (p Project) Recording(ctx context.Context, id string) (*benchmark.Sealed, error) {
	db, err := p.openLibrary(ctx, store.OpenExisting)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	return db.Recording(ctx, id)
}

// Erase destroys values in the recordings, and in the files that resolve wrote.
// The value "-" stands for the lines of stdin.
func (p Project) Erase(ctx context.Context, values []string, stdin io.Reader) (erasure store.Erasure, err error) {
	if values, err = withLinesOf(stdin, values); err != nil {
		return erasure, err
	}
	db, err := p.openLibrary(ctx, store.OpenExisting)
	if err != nil {
		return erasure, err
	}
	defer db.Close()
	if erasure, err = erase(ctx, db, values); err != nil {
		return erasure, err
	}
	return erasure, p.removeResolved(erasure.Successors)
}

// erase sends a server only digests, never the values.
func erase(ctx context.Context, from library, values []string) (store.Erasure, error) {
	key, digests, err := record.Digests(ctx, from, os.Getenv(record.SecretVariable), values)
	if err != nil {
		return store.Erasure{}, err
	}
	if server, ok := from.(*api.Client); ok {
		return server.Erase(ctx, api.NewErasure{Key: key, Digests: digests})
	}
	return record.Erase(ctx, from.(record.Eraser), key, digests)
}

// withLinesOf puts the lines of stdin in the place of an argument "-".
func withLinesOf(stdin io.Reader, args []string) ([]string, error) {
	if !slices.Contains(args, "-") {
		return args, nil
	}
	text, err := io.ReadAll(textfile.NewReader(stdin))
	lines := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	return append(slices.DeleteFunc(args, func(arg string) bool { return arg == "-" }), lines...), err
}
