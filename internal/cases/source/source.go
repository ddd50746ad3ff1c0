// Package source gets a version's recordings from wherever they are kept, and
// checks each against the lockfile.
package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// Source is one place that may hold recordings.
type Source interface {
	// Fetch gives what the source has of the cases; one that it lacks is no
	// error. A source that is not there at all gives fs.ErrNotExist. No error
	// holds case text.
	Fetch(ctx context.Context, lockfile *benchmark.Lockfile, cases []benchmark.Case) (Found, error)
	// String names the source in errors, without any credential.
	String() string
}

// Found is a source's answer, by case id. Load verifies the hashes.
type Found struct {
	Recordings Recordings
	// Retired are the cases that were erased after they were pinned.
	Retired []string
}

// Settings say where to look.
type Settings struct {
	Root  string
	Store string // its location
	// AppURL is the team server, if there is one.
	AppURL string
}

// sources are in order of how recent their news of an erasure is.
func (s Settings) sources() []Source {
	local := []Source{storeSource(s.Store), bundleSource(BundlePath(s.Root))}
	if s.AppURL == "" {
		return local
	}
	return append([]Source{serverSource(s.AppURL)}, local...)
}

// Version is the verified content of some or all of a lockfile's cases.
type Version struct {
	// Cases are the live ones, in the order asked for.
	Cases []benchmark.Case
	// Recordings has one for each of Cases, by id.
	Recordings Recordings
	Retired    []benchmark.Case

	fixtures []benchmark.Fixture
}

// Load gets every one of cases, or fails. It writes nothing. If there is no
// source at all, the error is fs.ErrNotExist.
func Load(ctx context.Context, settings Settings, lockfile *benchmark.Lockfile, cases []benchmark.Case) (*Version, error) {
	authored, fixtures, err := loadAuthored(settings.Root, lockfile)
	if err != nil {
		return nil, err
	}
	version, err := load(ctx, settings, lockfile, cases, authored)
	if err != nil {
		return nil, err
	}
	version.fixtures = fixtures
	return version, nil
}

// LoadRecorded gets all but the authored cases, whatever became of their file.
func LoadRecorded(ctx context.Context, settings Settings, lockfile *benchmark.Lockfile) (*Version, error) {
	recorded := slices.DeleteFunc(slices.Clone(lockfile.Cases), func(c benchmark.Case) bool { return c.Authored })
	return load(ctx, settings, lockfile, recorded, Found{})
}

func load(ctx context.Context, settings Settings, lockfile *benchmark.Lockfile, cases []benchmark.Case, authored Found) (*Version, error) {
	version := &Version{Recordings: Recordings{}}
	missing, err := version.take(authored, cases)
	if err != nil {
		return nil, err
	}
	var asked []string
	var absent []error
	// A source is asked even when nothing is missing, so that a damaged bundle
	// is noticed on the machine that can repair it.
	for _, source := range settings.sources() {
		found, err := source.Fetch(ctx, lockfile, missing)
		if errors.Is(err, fs.ErrNotExist) {
			absent = append(absent, err)
			continue
		}
		if err == nil {
			missing, err = version.take(found, missing)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", source, err)
		}
		asked = append(asked, source.String())
	}
	if len(missing) > 0 {
		return nil, missingError(missing, asked, errors.Join(absent...))
	}
	for _, pinned := range cases {
		if version.Recordings.Has(pinned.ID) {
			version.Cases = append(version.Cases, pinned)
		}
	}
	return version, nil
}

// take keeps what a source found, and returns the cases that are still missing.
func (v *Version) take(found Found, wanted []benchmark.Case) (missing []benchmark.Case, _ error) {
	retired := map[string]bool{}
	for _, id := range found.Retired {
		retired[id] = true
	}
	for _, pinned := range wanted {
		switch recording, held := found.Recordings[pinned.ID]; {
		case retired[pinned.ID]:
			v.Retired = append(v.Retired, pinned)
		case !held:
			missing = append(missing, pinned)
		case recording.hash != pinned.Hash:
			return nil, fmt.Errorf("the recording of case %s does not match its hash in %s", pinned.ID, benchmark.LockfileName)
		default:
			v.Recordings[pinned.ID] = recording
		}
	}
	return missing, nil
}

func missingError(missing []benchmark.Case, asked []string, absent error) error {
	if len(asked) == 0 {
		return fmt.Errorf("the pinned recordings are nowhere to be found:\n%w", absent)
	}
	which := fmt.Sprintf("the recording of case %s is", missing[0].ID)
	if len(missing) > 1 {
		which = fmt.Sprintf("the recordings of case %s and %d more are", missing[0].ID, len(missing)-1)
	}
	message := fmt.Sprintf("%s missing from %s; use the store that was pinned from, or run `benchcol pin` again", which, strings.Join(asked, " and "))
	if absent != nil {
		message += "\n" + absent.Error()
	}
	return errors.New(message)
}
