package pin

import (
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/world"
)

// actionOf names what a turn did, for a stratum.
func actionOf(recording *benchmark.Sealed, manifest *benchmark.Manifest) string {
	action := "no tools"
	for _, tool := range recording.ToolsCalled() {
		if kind := world.KindOf(tool, manifest); kind == benchmark.Write || kind == benchmark.NeverFakeable {
			return tool
		}
		action = "reads only"
	}
	return action
}
