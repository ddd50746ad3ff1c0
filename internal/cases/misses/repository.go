package misses

import (
	"context"
	"slices"

	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/privacy/policy"
	"github.com/benchcol/benchcol/internal/world"
	"github.com/benchcol/benchcol/internal/world/remote"
)

// Settings say where the version is, and where other recordings are.
type Settings struct {
	source.Settings
	// Library is nil where there is no store.
	Library source.Library
	Policy  *policy.Policy
}

// repository is the pinned recordings, and the cases file as it stands, pinned or not.
type repository struct {
	where    source.Settings
	policy   *policy.Policy
	manifest *benchmark.Manifest
	version  *source.Version
	fixtures []benchmark.Fixture
	// names has the authored cases by id. A name outlasts an edit, and an id does not.
	names  map[string]string
	corpus *remote.Corpus
}

func openRepository(ctx context.Context, settings Settings, manifest *benchmark.Manifest) (*repository, error) {
	lockfile, err := benchmark.LoadLockfile(settings.Root)
	if err != nil {
		return nil, err
	}
	authored, err := benchmark.LoadAuthored(settings.Root)
	if err != nil {
		return nil, err
	}
	r := &repository{
		where: settings.Settings, policy: settings.Policy, manifest: manifest, fixtures: authored.Fixtures,
		names: map[string]string{}, corpus: remote.NewCorpus(manifest, nil),
	}
	if r.version, err = source.LoadRecorded(ctx, r.where, lockfile); err != nil {
		return nil, err
	}
	for _, written := range authored.Cases {
		recording, err := written.Seal()
		if err != nil {
			return nil, err
		}
		r.version.Recordings.Put(recording.ID, recording)
		r.names[recording.ID] = written.Name
	}
	return r, r.version.EachKnown(ctx, settings.Library, r.corpus.Add)
}

// recheck is for a call whose run had another policy.
func (r *repository) recheck(call Call) Call {
	var surrogates []string
	if !r.policy.AdmitsAll() && r.version.Recordings.Has(call.CaseID) {
		surrogates = r.version.Recordings.Open(call.CaseID).Redaction.Surrogates
	}
	call.Args = r.policy.Recheck(call.Args, surrogates...)
	return call
}

// worldOf gives nil for a case that the version lacks.
func (r *repository) worldOf(ctx context.Context, caseID string) (*world.World, error) {
	recording := r.version.Recordings.Open(caseID)
	if recording == nil {
		return nil, nil
	}
	answers, err := world.New(r.manifest, recording)
	if err != nil {
		return nil, err
	}
	answers.FallBackOn(world.Fallbacks{
		Fixtures: slices.DeleteFunc(slices.Clone(r.fixtures), func(f benchmark.Fixture) bool {
			return f.Cases != nil && !slices.Contains(f.Cases, caseID) && !slices.Contains(f.Cases, r.names[caseID])
		}),
		Remote: func(tool, args string) world.RemoteAnswer {
			answer, _ := r.corpus.Answer(ctx, recording, tool, args) // only a model can fail
			if result := string(answer.Result); r.policy.Recheck(result, answer.Surrogates...) != result {
				return world.RemoteAnswer{} // a copy would go into a committed file
			}
			return answer
		},
	})
	return answers, nil
}
