package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"

	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/show/report"
	"github.com/benchcol/benchcol/replay/internal/harness"
)

const maxSharedWords = 1000

// PreRunOptions say which harness to read, and whose text to look for in it.
type PreRunOptions struct {
	// Root is the repository root. The default is the current folder.
	Root string
	// Manifest defaults to the one in Root.
	Manifest *Manifest
	// Cases defaults to those that the lockfile in Root pins.
	Cases []*Recording
	// Store defaults to Root/.otis-bench/bench.db.
	Store string
	// SharedWordsWindow is how many consecutive words of a case make a match.
	// The default is 12.
	SharedWordsWindow int
}

// PreRun is the state of the harness before a run. It holds no text of the
// harness or of a case. Paths are relative to the root, with forward slashes.
type PreRun struct {
	HarnessHash string            `json:"harnessHash"`
	PathDigests map[string]string `json:"pathDigests"`
	// Packages holds the installed versions that are in the hash.
	Packages map[string]string `json:"packages"`
	// Agents lists the paths of each nested agent.
	Agents map[string][]string `json:"agents"`
	// LFDigests has, for each text file with CRLF line ends, its digest with LF.
	LFDigests map[string]string `json:"lfDigests,omitempty"`
	CaseText  CaseText          `json:"caseText"`
	// Warnings name what was asked for and could not be hashed or searched.
	Warnings []string `json:"warnings"`
}

// CaseText is the result of searching the harness for the cases.
type CaseText struct {
	// Searched is the number of cases. With none, no match proves nothing.
	Searched int             `json:"searched"`
	Matches  []CaseTextMatch `json:"matches"`
}

// CaseTextMatch names a case, and the files that hold its words or surrogates.
type CaseTextMatch struct {
	CaseID string   `json:"caseId"`
	Paths  []string `json:"paths"`
}

// PreRunRead hashes the harness and searches it for case text. A harness that
// matches no file is an error.
func PreRunRead(ctx context.Context, options PreRunOptions) (_ *PreRun, err error) {
	window := cmp.Or(options.SharedWordsWindow, harness.DefaultWindow)
	if window < 1 || window > maxSharedWords {
		return nil, fmt.Errorf("the shared-words window is %d, and must be from 1 to %d", window, maxSharedWords)
	}
	options.Root = cmp.Or(options.Root, ".")
	manifest := cmp.Or(options.Manifest, &Manifest{}).manifest
	if manifest == nil {
		if manifest, err = benchmark.LoadManifest(options.Root); err != nil {
			return nil, err
		}
	}
	h, err := harness.Read(ctx, options.Root, manifest)
	if err != nil {
		return nil, err
	}
	search, err := h.NewSearch(ctx, window)
	if err != nil {
		return nil, err
	}
	read := &PreRun{HarnessHash: h.Hash, PathDigests: h.PathDigests, Packages: h.Packages, Agents: h.Agents, LFDigests: h.LFDigests, Warnings: h.Warnings}
	if len(h.LFDigests) > 0 {
		read.Warnings = append(read.Warnings, fmt.Sprintf("the line ends are CRLF in %s, so a checkout with LF has another hash; %s",
			report.SomeOf(slices.Sorted(maps.Keys(h.LFDigests)), strconv.Quote), benchmark.LineEndsAdvice))
	}
	err = options.eachCase(ctx, func(recording *benchmark.Sealed) error {
		read.CaseText.Searched++
		return cmp.Or(ctx.Err(), search.Add(recording.ID, recording.Recording))
	})
	// A checkout without its cases still has a hash.
	if errors.Is(err, fs.ErrNotExist) {
		read.Warnings = append(read.Warnings, "no case text was searched for: "+err.Error())
	} else if err != nil {
		return nil, err
	}
	for _, match := range search.Finish() {
		read.CaseText.Matches = append(read.CaseText.Matches, CaseTextMatch(match))
	}
	return read, nil
}

func (o PreRunOptions) eachCase(ctx context.Context, visit func(*benchmark.Sealed) error) error {
	if o.Cases != nil {
		for _, recording := range o.Cases {
			if err := visit(recording.sealed); err != nil {
				return err
			}
		}
		return nil
	}
	lockfile, err := benchmark.LoadLockfile(o.Root)
	if err != nil {
		return err
	}
	version, err := source.Load(ctx, Options{Root: o.Root, Store: o.Store}.sources(), lockfile, lockfile.Cases)
	if err != nil {
		return err
	}
	for _, pinned := range version.Cases {
		if err := visit(version.Recordings.Open(pinned.ID)); err != nil {
			return err
		}
	}
	return nil
}
