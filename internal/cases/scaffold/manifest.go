package scaffold

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

func (s *setup) loadManifest() {
	if s.isKept = s.exists(benchmark.ManifestName); !s.isKept {
		s.manifest = &benchmark.Manifest{ManifestVersion: 1, Tools: s.Usage.draftTools()}
		return
	}
	var err error
	if s.manifest, err = benchmark.LoadManifest(s.Root); err != nil {
		s.manifest = &benchmark.Manifest{}
		s.next("correct %v", err)
	}
}

func (s *setup) adviseOnManifest() {
	recording, lacking := "`benchcol record FILE...`", s.Usage.draftTools()
	if s.manifest.Seam == benchmark.SeamModel {
		recording = "`benchcol capture --port PORT -- COMMAND` or " + recording
		maps.Copy(lacking, s.Usage.passingTools())
	}
	switch {
	case !s.isKept && s.Usage.recordings == 0:
		s.next("%s, then delete %s and run `benchcol init` again to draft its tools", recording, benchmark.ManifestName)
	case s.Usage.recordings == 0:
		s.next("%s", recording)
	case !s.isKept && len(s.manifest.Tools) > 0:
		s.next("check the kinds and entities in %s, which are guessed from the recorded calls", benchmark.ManifestName)
	case s.isKept && s.manifest.ManifestVersion != 0:
		// A hand-off that is declared as another kind is answered in place of being made.
		maps.DeleteFunc(lacking, func(name string, drafted benchmark.Tool) bool {
			kept, isDeclared := s.manifest.Tools[s.manifest.Names(name)[0]]
			return isDeclared && (drafted.Kind != benchmark.HandOff || kept.Kind == benchmark.HandOff || kept.Kind == benchmark.Live)
		})
		if len(lacking) > 0 {
			s.next("check these, and put them among the tools of %s: %s", benchmark.ManifestName, strings.Join(toolLines(lacking), ", "))
		}
	}
}

// format gives each tool a line, so that the draft is quick to review.
func format(m *benchmark.Manifest) string {
	var tools string
	if len(m.Tools) > 0 {
		tools = "\n    " + strings.Join(toolLines(m.Tools), ",\n    ")
	}
	var seam string
	if m.Seam != "" {
		seam = "\n  \"seam\": " + inline(m.Seam) + ","
	}
	return fmt.Sprintf("{\n  \"manifestVersion\": %d,%s\n  \"entry\": %s,\n  \"harness\": %s,\n  \"tools\": {%s\n  }\n}\n",
		m.ManifestVersion, seam, inline(m.Entry), inline(m.Harness), tools)
}

func toolLines(tools map[string]benchmark.Tool) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(tools)) {
		lines = append(lines, inline(name)+": "+inline(tools[name]))
	}
	return lines
}

func inline(value any) string {
	data, _ := json.Marshal(value, json.Deterministic(true), jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true), jsontext.AllowInvalidUTF8(true))
	return string(data) // strings and lists always encode
}
