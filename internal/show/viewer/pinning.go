package viewer

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/cases/pin"
	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// pinOutcome is what became of a selection.
type pinOutcome struct {
	// Waiting are the selected recordings, while they are still to be pinned: by
	// Command in a checkout, or once Problem is solved.
	Waiting                   []string
	Problem                   string
	MakeKey, Connect, Command string

	// The rest describes the version that was written.
	Version    string
	Cases      int
	Difference pin.Difference
	Warnings   []string
	// StaleBundle says that the bundle lacks the new cases, since there was no key.
	StaleBundle bool
	Files       []string
	Commit, Run string

	id      string
	options pin.Options
}

// pinning makes one version at a time, and remembers the last for the page that follows.
type pinning struct {
	mutex sync.Mutex
	last  pinOutcome
}

// pinOffer is what a page's form offers.
type pinOffer struct {
	CanPin, Hosted bool
	Role           string
}

// pinOffer has nothing for an artifact's store, which does not know what the project's has erased.
func (v *viewer) pinOffer(r *http.Request, pinned *pinnedCases) pinOffer {
	return pinOffer{CanPin: v.Project == nil || v.Project.Artifact == "" && pinned.Fault == "", Hosted: v.Project == nil, Role: r.URL.Query().Get("role")}
}

// takes leaves the team server's pinned cases in, since a checkout may have another version.
func (o pinOffer) takes(id string, pinned *pinnedCases) bool {
	return o.CanPin && (o.Hosted || pinned.roles[id] == "")
}

// selectionOf reads the form, which the team server gets as an address.
func selectionOf(fields url.Values) (pin.Options, error) {
	options := pin.Options{Add: true, Cases: slices.Compact(slices.Sorted(slices.Values(fields["case"]))), Role: benchmark.Role(fields.Get("role"))}
	if options.Role == benchmark.Blocking {
		options.Role = "" // as without the flag, which leaves the role of an authored case alone
	}
	if len(options.Cases) > rowsPerPage || slices.ContainsFunc(options.Cases, func(id string) bool { return !benchmark.IsCaseID(id) }) {
		return options, refuse(http.StatusBadRequest, "A selection is the ids of up to %d recordings.", rowsPerPage)
	}
	if err := options.Validate(); err != nil {
		return options, refuse(http.StatusBadRequest, "%v.", err)
	}
	return options, nil
}

func (v *viewer) pinSelection(r *http.Request) (next string, _ error) {
	options, err := selectionOf(r.PostForm)
	if err != nil {
		return "", err
	}
	at := shelf{shelfOf(r).With("role", string(options.Role))}
	switch {
	case v.Project == nil:
		return "", refuse(http.StatusConflict, "This server writes no file of the project. Its list of recordings gives the command.")
	case len(options.Cases) == 0: // pin would take every recording
		return at.Proposal().List(), nil
	case v.Project.Artifact != "":
		return "", refuse(http.StatusConflict, "Nothing is pinned from a CI job's artifact. Run `benchcol view` without it.")
	}
	// A second click hangs up on the first, whose files must still be written.
	return shelf{at.With("pin", v.pinOnce(context.WithoutCancel(r.Context()), options))}.List(), nil
}

// pinProposed takes the place of an outcome's id where nothing was tried.
const pinProposed = "proposed"

// pinOnce returns the id of its outcome. The same selection again, as from a double click, has the same.
func (v *viewer) pinOnce(ctx context.Context, options pin.Options) string {
	v.pinning.mutex.Lock()
	defer v.pinning.mutex.Unlock()
	last := v.pinning.last
	if now, err := benchmark.LoadLockfile(v.Project.Root); err == nil && now.Benchmark.VersionID == last.Version &&
		last.options.Role == options.Role && slices.Equal(last.options.Cases, options.Cases) {
		return last.id
	}
	outcome, err := v.pin(ctx, options)
	if err != nil {
		outcome = pinOutcome{Waiting: options.Cases, Problem: err.Error()}
	}
	outcome.id, outcome.options = rand.Text()[:8], options
	v.pinning.last = outcome
	return outcome.id
}

func (v *viewer) pin(ctx context.Context, options pin.Options) (pinOutcome, error) {
	for _, id := range options.Cases {
		if _, err := v.db.Recording(ctx, id); err != nil {
			return pinOutcome{}, err
		}
	}
	draft, err := v.Project.Draft(ctx, options)
	if err == nil {
		err = draft.Save(ctx)
	}
	if err != nil {
		return pinOutcome{}, err
	}
	outcome := pinOutcome{
		Version: draft.Lockfile.Benchmark.VersionID, Cases: len(draft.Lockfile.Cases), Difference: draft.Difference, Warnings: draft.Warnings,
		Files: []string{benchmark.LockfileName}, Run: v.command("run"),
	}
	if draft.HasBundle() {
		outcome.Files = append(outcome.Files, source.BundleName)
	} else if _, err := os.Stat(source.BundlePath(v.Project.Root)); !errors.Is(err, fs.ErrNotExist) {
		outcome.StaleBundle, outcome.Command = true, v.command(pinArguments(options)...)
	}
	commit := []string{"git", "add"}
	for _, name := range outcome.Files {
		commit = append(commit, filepath.Join(v.Project.Root, name))
	}
	outcome.Commit = terminal.Command(commit...)
	return outcome, nil
}

func pinArguments(options pin.Options) []string {
	args := []string{"pin", "--add", "--case", strings.Join(options.Cases, ",")}
	if options.Role != "" {
		args = append(args, "--role", string(options.Role))
	}
	return args
}

// pinOutcome is the one that an address names, or nil if the version has moved on since.
func (v *viewer) pinOutcome(r *http.Request, pinned *pinnedCases) *pinOutcome {
	query := r.URL.Query()
	switch id := query.Get("pin"); {
	case id == "":
		return nil
	case id != pinProposed:
		v.pinning.mutex.Lock()
		defer v.pinning.mutex.Unlock()
		if last := v.pinning.last; last.id == id && (last.Problem != "" || last.Version == pinned.Version) {
			return &last
		}
		return nil
	}
	switch options, err := selectionOf(query); {
	case err != nil:
		return &pinOutcome{Problem: err.Error()}
	case len(options.Cases) == 0:
		return &pinOutcome{Problem: "No turn was selected. Tick the box of each one that you want."}
	case v.Project == nil:
		return &pinOutcome{Waiting: options.Cases, MakeKey: makeKeyCommand, Connect: connectCommand(r), Command: v.command(pinArguments(options)...)}
	}
	return nil
}
