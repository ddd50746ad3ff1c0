package viewer

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/store"
)

const shownFindings = 5

// replayLinks links a result's findings to what the store still has.
type replayLinks struct {
	db      suiteStore
	request *http.Request
	read    map[string]recordingLink
	// err is the first failure to read a recording.
	err error
}

func (v *viewer) newReplayLinks(r *http.Request) *replayLinks {
	return &replayLinks{db: v.db, request: r, read: map[string]recordingLink{}}
}

// recordingLink has a URL if the recording is there, and a Successor if it was erased.
type recordingLink struct {
	ID, URL, Successor string
	heir               *benchmark.Sealed
}

func (l *replayLinks) recording(id string) recordingLink {
	if known, ok := l.read[id]; ok {
		return known
	}
	heir, err := l.db.Heir(l.request.Context(), id)
	found := recordingLink{ID: id, heir: heir}
	switch {
	case errors.Is(err, store.ErrNotFound):
	case err != nil:
		l.err = errors.Join(l.err, err)
	case heir.ID == id:
		found.URL = recordingPath(id)
	default:
		found.Successor = recordingPath(heir.ID)
	}
	l.read[id] = found
	return found
}

func (r recordingLink) marker() *marker {
	if r.heir == nil {
		return newMarker(nil)
	}
	return newMarker(r.heir.Redaction.Surrogates)
}

// stepLink has a URL if the step is there.
type stepLink struct {
	Step      int
	URL       string
	IsPastEnd bool
}

// Step is for a step of the turn itself: a sub-agent's are numbered on from its end.
func (r recordingLink) Step(step int) stepLink {
	found := stepLink{Step: step, IsPastEnd: r.heir != nil && step >= len(r.heir.Steps)}
	if r.URL != "" && !found.IsPastEnd {
		found.URL = stepPath(r.ID, step)
	}
	return found
}

func recordingPath(id string) string { return "/recordings/" + url.PathEscape(id) }

// stepPath is the address of a step on its recording's page.
func stepPath(recording string, step int) string {
	return recordingPath(recording) + "?steps=" + strconv.Itoa(step/rowsPerPage+1) + "#step-" + strconv.Itoa(step)
}

// replayRow is the replay of one recording.
type replayRow struct {
	*suite.Case
	Link recordingLink
	// Shown stops soon, but not before the finding that decided the outcome.
	Shown []suite.Finding
	// ChangesURL leads to this recording's diffs, if it has any.
	ChangesURL string
}

// row gives nil for the side that a pair lacks.
func (l *replayLinks) row(c *suite.Case) *replayRow {
	if c.Recording == "" {
		return nil
	}
	row := &replayRow{Case: c, Link: l.recording(c.Recording), Shown: c.Findings[:min(len(c.Findings), shownFindings)]}
	if c.FirstDivergence != nil && !slices.Contains(row.Shown, *c.FirstDivergence) {
		row.Shown = append(slices.Clip(row.Shown), *c.FirstDivergence)
	}
	if len(c.Diffs) > 0 {
		row.ChangesURL = l.changesOf(c.Recording)
	}
	return row
}

// changesOf is the address of this page with the diffs of one recording, or of all.
func (l *replayLinks) changesOf(recording string) string {
	query := l.request.URL.Query()
	query.Del("changes")
	if query.Set("recording", recording); recording == "" {
		query.Del("recording")
	}
	return (&url.URL{Path: l.request.URL.Path, RawQuery: query.Encode(), Fragment: "changes"}).String()
}
