package record

import (
	"errors"
	"fmt"
	"slices"

	"github.com/benchcol/benchcol/internal/cases/input"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// skips gathers the reasons why parts of the input were left out.
type skips struct {
	reasons []string
	// plain counts the traces without a model call, and beyond the reasons past the limit.
	plain, beyond int
	// unknown holds, by file, the reason that says that its format is not known.
	unknown map[string]*repeated
}

type repeated struct{ index, more int }

const (
	maxReasons = 10_000
	// An export of a whole service has any number of traces that are no agent's.
	maxPlainReasons = 20
)

func (s *skips) add(reason string) {
	if len(s.reasons) < maxReasons {
		s.reasons = append(s.reasons, reason)
	} else {
		s.beyond++
	}
}

// addAt names an unknown format once for each file.
func (s *skips) addAt(place input.Place, cause error) {
	if errors.Is(cause, input.ErrUnknownFormat) && len(s.reasons) < maxReasons {
		if first := s.unknown[place.File]; first != nil {
			first.more++
			return
		}
		s.unknown[place.File] = &repeated{index: len(s.reasons)}
	}
	s.add(fmt.Sprintf("%s: %v", place, cause))
}

func (s *skips) addPlain(reason string) {
	if s.plain++; s.plain <= maxPlainReasons {
		s.add(reason)
	}
}

func (s *skips) list() []string {
	reasons := s.reasons
	for _, first := range s.unknown {
		if first.more > 0 {
			reasons[first.index] += fmt.Sprintf("; other such values in the file: %d", first.more)
		}
	}
	if s.plain > maxPlainReasons {
		reasons = append(reasons, fmt.Sprintf("%d more traces have no model call that answers a user", s.plain-maxPlainReasons))
	}
	if s.beyond > 0 {
		reasons = append(reasons, fmt.Sprintf("%d more were left out, past the limit of %d reasons", s.beyond, maxReasons))
	}
	return reasons
}

func (r *recorder) reason(fragments []fragment, cause error) string {
	if r.options.Listen != nil { // its traces' ids are made up here
		return fmt.Sprintf("%s: %v", r.placeOf(fragments[0]), cause)
	}
	return fmt.Sprintf("%s: trace %s: %v", r.placeOf(fragments[0]), fragments[0].trace, cause)
}

func (r *recorder) skipCallless(t *trace) {
	switch {
	case slices.ContainsFunc(t.nodes, func(n *node) bool { return n.Role == genai.RoleModel && !n.inTool }):
		r.skips.add(r.reason(t.fragments, errors.New("every model call failed, so no user turn was answered")))
	case slices.ContainsFunc(t.nodes, func(n *node) bool { return n.Role == genai.RoleModel }):
		r.skips.add(r.reason(t.fragments, errors.New("every model call is inside a tool's span; export the spans of the agent that called the tool")))
	case slices.ContainsFunc(t.nodes, func(n *node) bool { return n.UnknownOperation() != "" }):
		n := t.nodes[slices.IndexFunc(t.nodes, func(n *node) bool { return n.UnknownOperation() != "" })]
		r.skips.addPlain(r.reason(t.fragments, fmt.Errorf("it has no model call, and gen_ai.operation.name %.40q is not known as one; "+
			"name the operation chat, and set gen_ai.input.messages", n.UnknownOperation())))
	case len(t.nodes) == 0:
		r.skips.addPlain(r.reason(t.fragments, errors.New("it has log records and no span; give record the file of spans too")))
	default:
		r.skips.addPlain(r.reason(t.fragments, errors.New("it has no model call; if it is an agent's, instrument the model's client, "+
			"and export whole traces")))
	}
}
