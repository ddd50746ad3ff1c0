// Package viewer shows a store's runs and suites as web pages. They are rendered
// here, work without script, and load nothing from anywhere else.
package viewer

import (
	"context"
	"embed"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/cases/pin"
	"github.com/benchcol/benchcol/internal/cases/record"
	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// contentPolicy is the second line of defence, after html/template: markup that
// got into a page could neither run nor fetch anything.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

//go:embed static
var static embed.FS

// Settings configure the viewer.
type Settings struct {
	// Release is benchcol's own version.
	Release string
	// Project is nil on the team server, whose store holds all that is shown.
	Project *Project
	// Failed is told why a page could not be made.
	Failed func(error)
}

// Project is the repository that a local store belongs to.
type Project struct {
	Root string
	// Store is the store's location, as it may be shown.
	Store string
	// Artifact is the CI job's file that the store came from, if it did.
	Artifact string
	// BaselineFile is where `benchcol ci` keeps its state without a server.
	BaselineFile string
	Recordings   benchmark.FindRecording
	// Command spells out a benchcol command on this root and store.
	Command func(args ...string) string
	// Sources, Draft and Protection are those of `benchcol pin` and `benchcol recordings review`.
	Sources    source.Settings
	Draft      func(context.Context, pin.Options) (*pin.Draft, error)
	Protection func(context.Context) (record.Protection, error)
}

// ShortStore names a store in the root by its path from there.
func (p *Project) ShortStore() string {
	if short, err := filepath.Rel(p.Root, p.Store); err == nil && filepath.IsLocal(short) && !strings.Contains(p.Store, "://") {
		return short
	}
	return p.Store
}

// Store is what the pages read. All that they write is a closed channel.
type Store interface {
	grade.Store
	gate.Archive
	gate.KeeperStore
	Runs(ctx context.Context, skip, limit int) ([]store.RunInfo, error)
	CountRuns(ctx context.Context) (int, error)
	Revision(ctx context.Context, runID string) (store.Revision, error)
	HostedRun(ctx context.Context, id string) (store.HostedRun, error)
	Version(ctx context.Context, id string) (*benchmark.Lockfile, error)
	library
	suiteStore
}

type viewer struct {
	Settings
	db      Store
	grading *grading
	// accepting is held while a form is taken.
	accepting sync.Mutex
	pinning   pinning
	bundle    openBundle
	// listBudget is how long the run list goes on grading before it shows what it has.
	listBudget time.Duration
}

// New returns the viewer's pages. It checks no credential: mount it behind the
// team server's guard, or behind Local.
func New(db Store, settings Settings) http.Handler {
	return newViewer(db, settings).handler()
}

func newViewer(db Store, settings Settings) *viewer {
	return &viewer{Settings: settings, db: db, grading: newGrading(), listBudget: time.Second}
}

func (v *viewer) handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", v.serve(v.runsPage))
	mux.Handle("GET /runs/{run}", v.serve(v.underFork(v.runPage)))
	mux.Handle("GET /runs/{run}/cases/{case}", v.serve(v.underFork(v.casePage)))
	mux.Handle("GET /runs/{run}/cases/{case}/accept", v.serve(v.acceptPage))
	mux.Handle("POST /runs/{run}/cases/{case}/accept", v.act(v.accept))
	mux.Handle("GET /runs/{run}/causes/{cause}/accept", v.serve(v.acceptPage))
	mux.Handle("POST /runs/{run}/causes/{cause}/accept", v.act(v.accept))
	mux.Handle("GET /runs/{run}/compare", v.serve(v.candidatesPage))
	mux.Handle("GET /runs/{run}/accepted", v.serve(v.receiptPage))
	mux.Handle("GET /recordings", v.serve(v.recordingsPage))
	mux.Handle("GET /recordings/personal", v.serve(v.personalPage))
	mux.Handle("POST /recordings/pin", v.act(v.pinSelection))
	mux.Handle("GET /recordings/{recording}", v.serve(v.recordingPage))
	mux.Handle("GET /suites", v.serve(v.suitesPage))
	mux.Handle("GET /suites/{suite}", v.serve(v.suitePage))
	mux.Handle("GET /results/compare", v.serve(v.pastGatesPage))
	mux.Handle("GET /results/{result}", v.serve(v.resultPage))
	mux.Handle("GET /settings", v.serve(v.settingsPage))
	mux.Handle("POST /settings/close-channel", v.act(v.closeChannel))
	mux.Handle("GET /static/{file}", http.FileServerFS(static))
	mux.Handle("GET /", v.serve(func(*http.Request) (page, error) {
		return page{}, refuse(http.StatusNotFound, "There is no page at this address.")
	}))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		setPolicy(w)
		mux.ServeHTTP(w, r)
	})
}

func setPolicy(w http.ResponseWriter) {
	w.Header().Set("Content-Security-Policy", contentPolicy)
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	w.Header().Set("Referrer-Policy", "same-origin")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store") // case text may be erased
}

func (v *viewer) command(args ...string) string {
	if v.Project != nil {
		return v.Project.Command(args...)
	}
	return terminal.Command(append([]string{"benchcol"}, args...)...)
}

func (v *viewer) recordings() benchmark.FindRecording {
	if v.Project != nil {
		return v.Project.Recordings
	}
	return v.db.Recording
}
