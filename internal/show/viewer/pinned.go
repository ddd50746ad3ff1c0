package viewer

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
)

// library is a store of recordings that can be searched.
type library interface {
	Recording(ctx context.Context, id string) (*benchmark.Sealed, error)
	CountRecordings(ctx context.Context) (int, error)
	Search(ctx context.Context, search store.Search) (store.Found, error)
	Facets(ctx context.Context, kind store.FacetKind, limit int) ([]store.CountedFacet, error)
	FacetTerms(ctx context.Context, ids []string) (map[string][]string, error)
	HasFacet(ctx context.Context, facet store.Facet) (bool, error)
	Neighbours(ctx context.Context, id string) (previous, next string, err error)
	Tombstones(ctx context.Context) (map[string]string, error)
}

// pinnedCases is the project's version, or the newest that the team server knows.
type pinnedCases struct {
	// Version is empty if nothing is pinned. Fault says why the lockfile cannot be read.
	Version, Fault string
	Cases          int
	// Erased counts the cases that lost their recording, and Elsewhere those whose
	// recording this store never had.
	Erased, Elsewhere int
	// bundled has the latter, unless BundleFault says why not.
	bundled     library
	BundleFault string

	roles   map[string]benchmark.Role
	retired []string
	// covered has the terms of the cases' facets.
	covered map[string]bool
}

func (v *viewer) pinnedCases(ctx context.Context) (*pinnedCases, error) {
	p := &pinnedCases{roles: map[string]benchmark.Role{}, covered: map[string]bool{}}
	lockfile, err := v.currentLockfile(ctx)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return p, nil
	case err != nil && v.Project != nil:
		p.Fault = err.Error()
		return p, nil
	case err != nil:
		return nil, err
	}
	p.Version, p.Cases, p.retired = lockfile.Benchmark.VersionID, len(lockfile.Cases), lockfile.Retired
	var recorded []benchmark.Case
	for _, c := range lockfile.Cases {
		if p.roles[c.ID] = c.Role; !c.Authored {
			recorded = append(recorded, c)
		} else if written, err := v.recordings()(ctx, c.ID); err == nil {
			for _, tool := range written.ToolsCalled() {
				p.covered[store.Facet{Kind: store.ByTool, Name: tool}.Term()] = true
			}
		}
	}
	missing, err := p.cover(ctx, v.db, recorded)
	if err != nil || len(missing) == 0 {
		return p, err
	}
	return p, v.coverFromBundle(ctx, p, missing)
}

func (v *viewer) currentLockfile(ctx context.Context) (*benchmark.Lockfile, error) {
	if v.Project != nil {
		return benchmark.LoadLockfile(v.Project.Root)
	}
	versions, err := v.db.Versions(ctx)
	if err != nil {
		return nil, err
	}
	if len(versions) == 0 {
		return nil, fs.ErrNotExist
	}
	return v.db.Version(ctx, versions[0].ID)
}

// cover returns the cases that a library lacks.
func (p *pinnedCases) cover(ctx context.Context, from library, cases []benchmark.Case) (missing []benchmark.Case, _ error) {
	ids := make([]string, len(cases))
	for i, c := range cases {
		ids[i] = c.ID
	}
	terms, err := from.FacetTerms(ctx, ids)
	for _, c := range cases {
		if terms[c.ID] == nil {
			missing = append(missing, c)
		}
		for _, term := range terms[c.ID] {
			p.covered[term] = true
		}
	}
	return missing, err
}

func (v *viewer) coverFromBundle(ctx context.Context, p *pinnedCases, missing []benchmark.Case) error {
	successors, err := v.db.Tombstones(ctx)
	if err != nil {
		return err
	}
	elsewhere := slices.DeleteFunc(slices.Clone(missing), func(c benchmark.Case) bool { return successors[c.ID] != "" })
	if p.Erased, p.Elsewhere = len(missing)-len(elsewhere), len(elsewhere); p.Elsewhere == 0 || v.Project == nil {
		return nil
	}
	if p.bundled, err = v.bundle.open(ctx, v.Project.Sources, elsewhere); err != nil {
		p.BundleFault = err.Error()
		return ctx.Err()
	}
	_, err = p.cover(ctx, p.bundled, elsewhere)
	return err
}

// standing is the word for a recording's place in the version, or "".
func (p *pinnedCases) standing(id string) string {
	switch {
	case p.roles[id] == benchmark.Blocking:
		return "pinned"
	case p.roles[id] == benchmark.Tracking:
		return "pinned, tracking"
	case slices.Contains(p.retired, id):
		return "retired"
	}
	return ""
}

// openBundle holds the cases that only the bundle has, as in a fresh clone. Their
// store is in memory, so that the bundle's text reaches no disk.
type openBundle struct {
	mutex sync.Mutex
	cases []benchmark.Case
	db    *store.Store
}

func (b *openBundle) open(ctx context.Context, sources source.Settings, cases []benchmark.Case) (library, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if slices.EqualFunc(b.cases, cases, func(held, wanted benchmark.Case) bool { return held.ID == wanted.ID }) {
		return b.db, nil
	}
	version, err := source.LoadRecorded(ctx, sources, &benchmark.Lockfile{Cases: cases})
	if err != nil {
		return nil, err
	}
	db, err := store.OpenInMemory(ctx)
	if err != nil {
		return nil, err
	}
	for some := range slices.Chunk(version.Cases, rowsPerPage) {
		recordings := make([]*benchmark.Sealed, len(some))
		for i, c := range some {
			recordings[i] = version.Recordings.Open(c.ID)
		}
		if _, err := db.AddRecordings(ctx, recordings); err != nil {
			return nil, errors.Join(err, db.Close())
		}
	}
	if b.db != nil {
		_ = b.db.Close() // it was only read
	}
	b.cases, b.db = cases, db
	return db, nil
}
