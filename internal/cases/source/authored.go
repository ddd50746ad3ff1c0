package source

import (
	"fmt"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// loadAuthored reads the committed file, which must be as it was pinned. It
// gives the authored cases' recordings, and fixtures that name cases by id only.
func loadAuthored(root string, lockfile *benchmark.Lockfile) (Found, []benchmark.Fixture, error) {
	authored, err := benchmark.LoadAuthored(root)
	if err != nil {
		return Found{}, nil, err
	}
	hash, err := authored.Hash()
	if err != nil {
		return Found{}, nil, err
	}
	if hash != lockfile.Benchmark.Authored {
		return Found{}, nil, fmt.Errorf("%s is not as it was pinned; `benchcol pin --update` takes it into the version", benchmark.AuthoredName)
	}

	found := Found{Recordings: Recordings{}}
	ids := map[string]string{}
	for _, written := range authored.Cases {
		recording, err := written.Seal()
		if err != nil {
			return Found{}, nil, err
		}
		found.Recordings.Put(recording.ID, recording)
		ids[written.Name] = recording.ID
	}
	for _, fixture := range authored.Fixtures {
		for i, name := range fixture.Cases {
			if id, isName := ids[name]; isName {
				fixture.Cases[i] = id
			}
		}
	}
	return found, authored.Fixtures, nil
}

// FixturesOf returns the fixtures that apply to a case, in the file's order.
func (v *Version) FixturesOf(id string) []benchmark.Fixture {
	return slices.DeleteFunc(slices.Clone(v.fixtures), func(fixture benchmark.Fixture) bool {
		return len(fixture.Cases) > 0 && !slices.Contains(fixture.Cases, id)
	})
}
