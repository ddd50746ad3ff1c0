// Package pin makes a version of the benchmark from stored recordings.
package pin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
)

// Library is where recordings are selected from.
type Library interface {
	// Recordings lists, oldest first, those that have every label of selector.
	Recordings(ctx context.Context, selector benchmark.Labels) ([]store.RecordingInfo, error)
	Recording(ctx context.Context, id string) (*benchmark.Sealed, error)
}

// Inputs are what a version is made from.
type Inputs struct {
	// Library is nil where there is no store, and only authored cases are new.
	Library  Library
	Manifest *benchmark.Manifest
	Authored *benchmark.Authored
	// Last is the lockfile so far, if there is one. When it is being edited,
	// Kept is its recorded cases, which the library need not have.
	Last *benchmark.Lockfile
	Kept *source.Version
}

// Version is a new lockfile with the recordings of its cases, by id.
type Version struct {
	Lockfile   *benchmark.Lockfile
	Recordings source.Recordings
	// Duplicates and Unsampled count the selected recordings that were left out.
	Duplicates, Unsampled int
	// Incomplete lists the cases that would block, but for gaps in their recordings.
	Incomplete []string
}

type builder struct {
	Inputs
	Options
	Version
	cases   []benchmark.Case
	retired map[string]bool
}

// Make builds a version. The same inputs and options give the same one.
func Make(ctx context.Context, inputs Inputs, options Options) (*Version, error) {
	b := &builder{Inputs: inputs, Options: options, retired: map[string]bool{}}
	b.Recordings = source.Recordings{}
	if err := b.keep(); err != nil {
		return nil, err
	}
	if b.TakesNew() && b.Library != nil {
		if err := b.addRecorded(ctx); err != nil {
			return nil, err
		}
	}
	if err := b.addAuthored(); err != nil {
		return nil, err
	}
	if len(b.cases) == 0 {
		return nil, errors.New("the version would have no case; `benchcol recordings list` shows what the store has")
	}
	b.markSmoke()

	authored, err := b.Authored.Hash()
	if err != nil {
		return nil, err
	}
	if b.Lockfile, err = benchmark.NewLockfile(b.cases, authored); err != nil {
		return nil, err
	}
	b.Lockfile.Retired = slices.Sorted(maps.Keys(b.retired))
	return &b.Version, nil
}

// keep carries over what stays of the last version.
func (b *builder) keep() error {
	last := cmp.Or(b.Last, &benchmark.Lockfile{})
	pinned := byID(last.Cases)
	named := setOf(b.Cases)
	for _, id := range last.Retired {
		if !named[id] {
			b.retired[id] = true
		}
	}
	toEdit := b.Retire
	if b.Update {
		toEdit = slices.Concat(toEdit, b.Cases)
	}
	for _, id := range toEdit {
		switch c, ok := pinned[id]; {
		case c.Authored:
			return fmt.Errorf("case %s is authored: change or remove it in %s", id, benchmark.AuthoredName)
		case !ok && !b.retired[id]:
			return fmt.Errorf("case %q is not in %s", id, benchmark.LockfileName)
		}
	}
	maps.Copy(b.retired, setOf(b.Retire))
	if b.Kept == nil {
		return nil
	}

	var updated int
	for _, c := range b.Kept.Cases {
		if b.retired[c.ID] {
			continue
		}
		recording := b.Kept.Recordings.Open(c.ID)
		if b.Update && hasLabels(recording.Labels, b.Labels) && (len(named) == 0 || named[c.ID]) {
			c = b.unlessIncomplete(b.withSettings(c, recording.Labels, recording), recording)
			updated++
		}
		b.add(c, recording)
	}
	if b.Update && updated == 0 && b.Labels != (benchmark.Labels{}) {
		return errors.New("no pinned case has the selected labels")
	}
	return nil
}

func (b *builder) add(c benchmark.Case, recording *benchmark.Sealed) {
	b.cases = append(b.cases, c)
	b.Recordings.Put(c.ID, recording)
}

// unlessIncomplete keeps a recording that may have lost or doubled a call out of the gate.
func (b *builder) unlessIncomplete(c benchmark.Case, recording *benchmark.Sealed) benchmark.Case {
	if c.Role == benchmark.Blocking && len(recording.Gaps()) > 0 {
		c.Role, b.Incomplete = benchmark.Tracking, append(b.Incomplete, c.ID)
	}
	return c
}

func hasLabels(labels, selector benchmark.Labels) bool {
	return labels == benchmark.Labels{
		Workflow:    cmp.Or(selector.Workflow, labels.Workflow),
		Version:     cmp.Or(selector.Version, labels.Version),
		Environment: cmp.Or(selector.Environment, labels.Environment),
	}
}

// withSettings changes what the options set. Only ByAction needs the recording.
func (b *builder) withSettings(c benchmark.Case, labels benchmark.Labels, recording *benchmark.Sealed) benchmark.Case {
	c.Role, c.Weight, c.Stratum = cmp.Or(b.Role, c.Role), *cmp.Or(b.Weight, &c.Weight), cmp.Or(b.Stratum, c.Stratum)
	switch b.Stratify {
	case ByWorkflow:
		c.Stratum = labels.Workflow
	case ByEnvironment:
		c.Stratum = labels.Environment
	case ByVersion:
		c.Stratum = labels.Version
	case ByAction:
		c.Stratum = actionOf(recording, b.Manifest)
	}
	c.Stratum = cmp.Or(c.Stratum, "default")
	return c
}

// selected lists the recordings that the options select.
func (b *builder) selected(ctx context.Context) ([]store.RecordingInfo, error) {
	infos, err := b.Library.Recordings(ctx, b.Labels)
	if err != nil {
		return nil, err
	}
	if len(b.Cases) > 0 {
		unmatched := setOf(b.Cases)
		infos = slices.DeleteFunc(infos, func(info store.RecordingInfo) bool {
			defer delete(unmatched, info.ID)
			return !unmatched[info.ID]
		})
		if len(unmatched) > 0 {
			return nil, fmt.Errorf("recording %q is not among the selected ones; `benchcol recordings list` shows what the store has",
				slices.Min(slices.Collect(maps.Keys(unmatched))))
		}
	}
	if len(infos) == 0 && b.Labels != (benchmark.Labels{}) {
		return nil, errors.New("no recording is selected; `benchcol recordings list` shows what the store has")
	}
	return infos, nil
}

// addRecorded holds only the chosen recordings, so a sample of a large store
// takes little memory.
func (b *builder) addRecorded(ctx context.Context) error {
	infos, err := b.selected(ctx)
	if err != nil {
		return err
	}
	seen := map[benchmark.Likeness]bool{}
	if b.Dedupe {
		for _, c := range b.cases {
			seen[b.Recordings.Open(c.ID).Likeness(c.Stratum)] = true
		}
	}
	var candidates []benchmark.Case
	for _, info := range infos {
		if b.retired[info.ID] || b.Recordings.Has(info.ID) {
			continue
		}
		var recording *benchmark.Sealed
		if b.Dedupe || b.Stratify == ByAction {
			if recording, err = b.Library.Recording(ctx, info.ID); err != nil {
				return err
			}
		}
		c := b.withSettings(benchmark.Case{
			ID: info.ID, Hash: info.Hash, Conversation: info.Conversation,
			Stratum: info.Labels.Workflow, Role: benchmark.Blocking, Weight: 1,
		}, info.Labels, recording)
		if b.Dedupe {
			like := recording.Likeness(c.Stratum)
			if seen[like] {
				b.Duplicates++
				continue
			}
			seen[like] = true
		}
		candidates = append(candidates, c)
	}

	chosen := sample(candidates, b.Sample, b.Seed)
	b.Unsampled = len(candidates) - len(chosen)
	for _, c := range chosen {
		recording, err := b.Library.Recording(ctx, c.ID)
		if err != nil {
			return err
		}
		b.add(b.unlessIncomplete(c, recording), recording)
	}
	return nil
}

// addAuthored takes every authored case. The file's settings come first, then
// those that the case was pinned with.
func (b *builder) addAuthored() error {
	roles := map[string]benchmark.Role{}
	if b.Edits() {
		for _, c := range b.Last.Cases {
			roles[c.Conversation] = c.Role // which an authored case has from its name
		}
	}
	for _, written := range b.Authored.Cases {
		recording, err := written.Seal()
		if err != nil {
			return err
		}
		b.add(benchmark.Case{
			ID: recording.ID, Hash: recording.Hash, Conversation: recording.Conversation, Authored: true,
			Stratum: cmp.Or(written.Stratum, "authored"),
			Role:    cmp.Or(written.Role, roles[recording.Conversation], b.Role, benchmark.Blocking),
			Weight:  *cmp.Or(written.Weight, new(1.0)),
		}, recording)
	}
	return nil
}

func byID(cases []benchmark.Case) map[string]benchmark.Case {
	index := make(map[string]benchmark.Case, len(cases))
	for _, c := range cases {
		index[c.ID] = c
	}
	return index
}

func setOf(texts []string) map[string]bool {
	set := make(map[string]bool, len(texts))
	for _, text := range texts {
		set[text] = true
	}
	return set
}
