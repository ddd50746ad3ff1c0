// Package suite holds the formats of offline regression suites and of their
// results, and the rules that turn findings into verdicts. Their JSON holds no
// case text, but for a fork's answers.
package suite

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// FormatVersion is that of definitions and results.
const FormatVersion = 1

const maxDescriptionBytes = 4096

// Definition pins a corpus and a recipe, and leaves the code to change.
type Definition struct {
	FormatVersion int    `json:"suiteVersion"`
	Name          string `json:"name"`
	Description   string `json:"description,omitzero"`
	// Recordings is the corpus. If it is empty, the corpus is whatever has the
	// Selector's labels when the suite runs.
	Recordings []string         `json:"recordings,omitempty"`
	Selector   benchmark.Labels `json:"selector,omitzero"`
	// Entry is MODULE:FUNCTION, or a command as a JSON array. Empty means the
	// manifest's.
	Entry string `json:"entry,omitzero"`
	// Intended lists the paths whose changes do not count.
	Intended []string `json:"intended"`
	// MaxDivergence is the highest rate that passes, from 0 to 1.
	MaxDivergence float64 `json:"maxDivergence"`
}

// The length is checked apart, since a counted class of letters is slow to compile.
var validName = regexp.MustCompile(`^[\pL\pN][\pL\pN._-]*$`)

const maxName = 128

// Validate reports every setting that is wrong.
func (d *Definition) Validate() error {
	var errs []error
	if !validName.MatchString(d.Name) || utf8.RuneCountInString(d.Name) > maxName {
		errs = append(errs, fmt.Errorf("the suite's name %q must be up to 128 letters, digits, dots, dashes and underscores, and start with a letter or digit", d.Name))
	}
	if len(d.Description) > maxDescriptionBytes {
		errs = append(errs, fmt.Errorf("the description has %d bytes, and the limit is %d", len(d.Description), maxDescriptionBytes))
	}
	if len(d.Recordings) > 0 && d.Selector != (benchmark.Labels{}) {
		errs = append(errs, errors.New("a corpus is either recordings' ids or a selector of workflow, version and environment, not both"))
	}
	if !(d.MaxDivergence >= 0 && d.MaxDivergence <= 1) {
		errs = append(errs, fmt.Errorf("max-divergence is %v, and must be a fraction from 0 to 1", d.MaxDivergence))
	}
	if d.Entry != "" {
		_, err := ParseEntry(d.Entry)
		errs = append(errs, err)
	}
	for _, path := range d.Intended {
		errs = append(errs, checkPath(path))
	}
	return errors.Join(errs...)
}

// TestsTheSame reports whether two definitions have one corpus and one recipe.
func (d *Definition) TestsTheSame(other Definition) bool {
	return sameSet(d.Recordings, other.Recordings) && d.Selector == other.Selector &&
		d.Entry == other.Entry && sameSet(d.Intended, other.Intended) && d.MaxDivergence == other.MaxDivergence
}

func sameSet(a, b []string) bool {
	set := func(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }
	return slices.Equal(set(a), set(b))
}

// ParseEntry reads MODULE:FUNCTION, or a command as a JSON array.
func ParseEntry(entry string) (benchmark.Function, error) {
	var function benchmark.Function
	if strings.HasPrefix(entry, "[") {
		if json.Unmarshal([]byte(entry), &function.Command) == nil && len(function.Command) > 0 && function.Command[0] != "" {
			return function, nil
		}
	} else if at := strings.LastIndex(entry, ":"); at > 0 && at < len(entry)-1 {
		return benchmark.Function{Module: entry[:at], Export: entry[at+1:]}, nil
	}
	return function, fmt.Errorf(`the entry %q must be MODULE:FUNCTION, such as agent:run_turn, or a command such as ["go","run","./agent"]`, entry)
}

// The first segments of a finding's path.
const (
	PathSystem     = "system"
	PathModel      = "model"
	PathTools      = "tools"
	PathMessages   = "messages"
	PathCalls      = "calls"
	PathApprovals  = "approvals"
	PathModelCalls = "model_calls"
	PathOutput     = "output"
)

var pathRoots = []string{PathSystem, PathModel, PathTools, PathMessages, PathCalls, PathApprovals, PathModelCalls, PathOutput}

// checkPath refuses a path that no finding can have, which would otherwise be
// a typo that nobody sees.
func checkPath(path string) error {
	segments := strings.Split(path, ".")
	if slices.Contains(segments, "") || (segments[0] != "*" && !slices.Contains(pathRoots, segments[0])) {
		return fmt.Errorf("the intended path %q must be a dot path that starts with one of: %s", path, strings.Join(pathRoots, ", "))
	}
	return nil
}

// covers reports whether path is pattern, or lies under it. A * stands for any
// one segment.
func covers(pattern, path string) bool {
	wanted, found := strings.Split(pattern, "."), strings.Split(path, ".")
	return len(wanted) <= len(found) && slices.EqualFunc(wanted, found[:len(wanted)], func(w, f string) bool { return w == f || w == "*" })
}
