package record

import (
	"cmp"
	"context"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// batchBytes of recordings are committed together.
const batchBytes = 4 << 20

// seal records the turns of the conversation that identity tells from others.
func (r *recorder) seal(ctx context.Context, identity []byte, drafts []*draft) error {
	if len(drafts) == 0 {
		return nil
	}
	r.result.Conversations++
	protection, err := r.protector.begin(drafts, r.protector.settings.Keep)
	if err != nil {
		return err
	}
	name, protected := protection.name(identity), make([]*draft, len(drafts))
	for i, d := range drafts {
		d.Labels, d.Conversation, d.Turn = r.options.Labels, name, i+1
		protected[i] = protection.apply(d)
	}
	if err := protection.end(); err != nil {
		return err
	}
	ids := make([]string, len(drafts))
	for i, d := range drafts {
		sealed, err := protected[i].seal()
		if err != nil {
			return err
		}
		twin, err := r.twinOf(ctx, d, sealed, protection)
		if twin != nil && !r.options.Replace && protection.revealsMore(twin, sealed) {
			r.result.Outdated = append(r.result.Outdated, twin.ID)
		}
		if twin != nil && !r.options.Replace && twin.FormatVersion < sealed.FormatVersion && sealed.FormatVersion == benchmark.AgentsVersion {
			r.plainer++
		}
		if err == nil {
			ids[i], err = sealed.ID, r.add(ctx, sealed, twin, d.source)
		}
		if err != nil {
			return err
		}
	}
	if r.reviewer != nil {
		r.reviewer.add(ids, protected)
	}
	return nil
}

// add stores a recording, unless its twin stands for it.
func (r *recorder) add(ctx context.Context, sealed, twin *benchmark.Sealed, source fragment) error {
	switch {
	case twin != nil && r.options.Replace:
		r.report(sealed, source)
		r.sealed[len(r.sealed)-1].id = twin.ID // until the store says what took its place
		return r.successors.add(ctx, twin.ID, sealed)
	case twin != nil:
		r.report(twin, source)
		return nil
	}
	r.report(sealed, source)
	if r.batch, r.batchBytes = append(r.batch, sealed), r.batchBytes+len(sealed.Bytes); r.batchBytes < batchBytes {
		return nil
	}
	return r.flush(ctx)
}

func (r *recorder) report(sealed *benchmark.Sealed, source fragment) {
	if gaps := sealed.Gaps(); len(gaps) > 0 {
		r.result.Incomplete = append(r.result.Incomplete, Incomplete{sealed.ID, r.placeOf(source).String(), gaps})
	}
	if sealed.Output == nil && (sealed.Unfinished || sealed.Steps[len(sealed.Steps)-1].Kind == benchmark.StepTool) && !isWaiting(sealed.Recording) {
		r.result.Unfinished++
	}
	if sealed.LossyMessages || slices.ContainsFunc(sealed.AllSteps(), func(s benchmark.PlacedStep) bool { return s.LossyArgs || s.LossyResult || s.LossyResponse }) {
		r.lossy, r.firstLossy = r.lossy+1, cmp.Or(r.firstLossy, sealed.ID)
	}
	r.sealed = append(r.sealed, sealedID{source.offset, sealed.ID})
}

func (r *recorder) flush(ctx context.Context) error {
	if len(r.batch) == 0 {
		return nil
	}
	added, err := r.library.AddRecordings(ctx, r.batch)
	r.result.Added += added
	r.batch, r.batchBytes = nil, 0
	return err
}
