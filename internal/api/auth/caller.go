// Package auth says who is calling the team server, and what they may do.
package auth

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Scope is a permission that a credential holds.
type Scope string

// The scopes of a bench key. A run token holds RunsWrite, and CasesRead where
// the project allows it.
const (
	CasesRead      Scope = "cases:read"      // read recordings, which hold case text
	CasesWrite     Scope = "cases:write"     // add recordings and versions
	RunsRead       Scope = "runs:read"       // read any run's result
	RunsWrite      Scope = "runs:write"      // open runs, send their spans and read their results
	BaselinesWrite Scope = "baselines:write" // be believed that a run was on the default branch
	SpansWrite     Scope = "spans:write"     // send spans of any run, or of none
	Admin          Scope = "admin"           // all of the above, and close isolation channels
)

// Scopes lists every scope.
var Scopes = []Scope{CasesRead, CasesWrite, RunsRead, RunsWrite, BaselinesWrite, SpansWrite, Admin}

// JoinScopes spells out a list of scopes for a message.
func JoinScopes(scopes []Scope, separator string) string {
	return strings.Join(convert[string](scopes), separator)
}

func convert[To, From ~string](from []From) []To {
	to := make([]To, len(from))
	for i, value := range from {
		to[i] = To(value)
	}
	return to
}

// Caller is the sender of a request whose credential was accepted.
type Caller struct {
	// Owner marks the runs that the caller opens. The tokens of one workflow run
	// share it, so a job can renew its token and a matrix can merge its shards.
	Owner  string  `json:"owner"`
	Scopes []Scope `json:"scopes"`
	// Job is set if the caller holds a run token.
	Job *Job `json:"job,omitzero"`
	// Name is the credential's, and SignedIn is set if a browser's session stood for it.
	Name     string `json:"-"`
	SignedIn bool   `json:"-"`
}

// Can reports whether the caller holds any of the scopes.
func (c Caller) Can(scopes ...Scope) bool {
	return slices.ContainsFunc(c.Scopes, func(held Scope) bool { return held == Admin || slices.Contains(scopes, held) })
}

type callerKey struct{}

// WithCaller marks ctx as that of a request from caller.
func WithCaller(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// CallerFrom returns the sender of a request, or else a caller who can do nothing.
func CallerFrom(ctx context.Context) Caller {
	caller, _ := ctx.Value(callerKey{}).(Caller)
	return caller
}

// Refusal says why a credential was not accepted, and never quotes it. Any other
// error from this package means that the credential could not be checked.
type Refusal struct{ reason string }

func (r *Refusal) Error() string { return r.reason }

func refuse(format string, args ...any) error {
	return &Refusal{fmt.Sprintf(format, args...)}
}
