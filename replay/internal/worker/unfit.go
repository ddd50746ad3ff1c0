package worker

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/benchcol/benchcol/internal/privacy/policy"
)

const maxReasonRunes = 500

// serveUnfit takes a worker's reason that it cannot start. The reason is shown
// in CI, so it counts only from a worker that has never seen a case.
func (w *Worker) serveUnfit(rw http.ResponseWriter, r *http.Request) {
	var body struct {
		Reason string `json:"reason"`
	}
	err := w.decode(r, &body)
	if err == nil && w.current.Load() != nil {
		err = &refusal{http.StatusConflict, "this worker has already had a job"}
	}
	if err == nil && body.Reason != "" {
		// A policy may let values into the store that no CI log should show.
		line, _, _ := strings.Cut(policy.Default().Text(w.log.Policy.Redactor().Text(body.Reason)), "\n")
		w.unfit.Store(new(fmt.Sprintf("%.*s", maxReasonRunes, line)))
	}
	respond(rw, nil, err)
}

// whyExited explains a worker that ended before it asked for a job.
func (w *Worker) whyExited() string {
	if reason := w.unfit.Load(); reason != nil {
		return *reason
	}
	return fmt.Sprintf("the worker exited before asking for a job (%s)", w.state)
}
