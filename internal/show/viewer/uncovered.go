package viewer

import (
	"context"
	"maps"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
)

const shownGaps = 5

// uncovered is what recordings have and no pinned case does, the commonest first.
type uncovered struct {
	Tools []store.CountedFacet
	// Unrecorded are the manifest's tools that nothing calls.
	Unrecorded      []string
	Paths, Requests gapList
}

type gapList struct {
	// Examples have their Group set.
	Examples []turnRow
	More     bool
}

// uncovered is nil if it is not known what the pinned cases do.
func (v *viewer) uncovered(ctx context.Context, from library, pinned *pinnedCases) (*uncovered, error) {
	if pinned.Fault != "" || pinned.Elsewhere > 0 && pinned.bundled == nil {
		return nil, nil
	}
	tools, err := from.Facets(ctx, store.ByTool, maxChoices)
	if err != nil {
		return nil, err
	}
	gaps := &uncovered{Unrecorded: v.unrecordedTools(tools, pinned)}
	gaps.Tools = slices.DeleteFunc(tools, pinned.covers)
	if gaps.Paths, err = listGaps(ctx, from, pinned, store.ByPath); err != nil {
		return nil, err
	}
	gaps.Requests, err = listGaps(ctx, from, pinned, store.ByLikeness)
	return gaps, err
}

func (p *pinnedCases) covers(facet store.CountedFacet) bool { return p.covered[facet.Term()] }

func (v *viewer) unrecordedTools(recorded []store.CountedFacet, pinned *pinnedCases) []string {
	if v.Project == nil || len(recorded) == maxChoices {
		return nil
	}
	manifest, err := benchmark.LoadManifest(v.Project.Root)
	if err != nil {
		return nil // the front page names the fault
	}
	declared := maps.Clone(manifest.Tools)
	for _, tool := range recorded {
		delete(declared, manifest.Names(tool.Name)[0])
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(declared)), func(tool string) bool {
		return slices.ContainsFunc(manifest.Names(tool), func(name string) bool { return pinned.covered[store.Facet{Kind: store.ByTool, Name: name}.Term()] })
	})
}

func listGaps(ctx context.Context, from library, pinned *pinnedCases, kind store.FacetKind) (gapList, error) {
	// Each case covers one facet of the kind.
	facets, err := from.Facets(ctx, kind, pinned.Cases+shownGaps+1)
	if err != nil {
		return gapList{}, err
	}
	facets = slices.DeleteFunc(facets, pinned.covers)
	list := gapList{More: len(facets) > shownGaps}
	for _, facet := range facets[:min(len(facets), shownGaps)] {
		example, _ := readTurn(ctx, from, facet.Example)
		example.Group = facet
		list.Examples = append(list.Examples, example)
	}
	return list, nil
}
