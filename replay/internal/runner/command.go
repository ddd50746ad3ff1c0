package runner

import (
	"cmp"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// commandFor gives the command line of the worker that runs a function. A service has none.
func (s *Session) commandFor(function benchmark.Function) []string {
	entry := s.Manifest.Entry
	switch {
	case function.Command != nil:
		return function.Command
	case entry.Command != nil:
		return entry.Command
	}
	return s.hosts[cmp.Or(function.Module, entry.Module)]
}
