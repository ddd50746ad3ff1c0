package worker

import (
	"fmt"
	"net/http"
	"slices"
)

const maxDeclaredTools = 10_000

// Declaration is a seam's word on which of the agent's tools it holds.
type Declaration struct {
	Tools []string `json:"tools"`
	// HoldsAll is an adapter's, which holds every tool of its framework.
	HoldsAll bool `json:"holdsAll"`
	// Partial says that tools may be held which are not named yet.
	Partial bool `json:"partial"`
}

func (w *Worker) serveDeclaration(rw http.ResponseWriter, r *http.Request) {
	var body Declaration
	err := w.decode(r, &body)
	switch {
	case err != nil:
	case len(body.Tools) > maxDeclaredTools || slices.ContainsFunc(body.Tools, func(tool string) bool { return !callBody{Tool: tool}.isNamed() }):
		err = fmt.Errorf(`"tools" must be at most %d names of 1 to %d bytes`, maxDeclaredTools, maxToolName)
	case w.declared != nil && (len(body.Tools) > 0 || body.HoldsAll || body.Partial):
		// An agent that wraps a tool during a turn may wrap others in the next.
		body.Partial = body.Partial || w.current.Load() != nil
		w.declared(body)
	}
	respond(rw, nil, err)
}
