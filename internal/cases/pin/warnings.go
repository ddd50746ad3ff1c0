package pin

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/privacy/policy"
	"github.com/benchcol/benchcol/internal/world"
)

// harmlessProviderTool matches those that only read, or work in the provider's sandbox. Any other is an MCP server's.
var harmlessProviderTool = regexp.MustCompile(`^((web|file|google|tool)_search|web_fetch|code_interpreter|image_generation)|code_execution$`)

// toolWarnings compares the manifest with the pinned calls. A misspelt tool name
// or idArg is valid JSON, and would quietly switch checks off.
func toolWarnings(manifest *benchmark.Manifest, recordings source.Recordings) (warnings []string) {
	if manifest.ManifestVersion == 0 {
		return []string{benchmark.ManifestName + " is missing, and a run needs it"}
	}
	called := map[string]map[benchmark.EntityArg]bool{} // by tool, the entities that some call named
	hosted := map[string]bool{}
	for id := range recordings {
		for _, step := range recordings.Open(id).AllSteps() {
			if step.Kind == benchmark.StepProvider && !harmlessProviderTool.MatchString(step.Tool) {
				hosted[step.Tool] = true
			}
			if step.Kind != benchmark.StepTool || (step.Retriever && manifest.Tools[step.Tool].Kind == "") {
				continue
			}
			name := manifest.Names(step.Tool)[0]
			if called[name] == nil {
				called[name] = map[benchmark.EntityArg]bool{}
			}
			for _, entity := range manifest.Tools[name].Entities {
				called[name][entity] = called[name][entity] || world.NamesEntity(manifest, *step.Step, entity)
			}
		}
	}

	for _, name := range slices.Sorted(maps.Keys(hosted)) {
		warnings = append(warnings, name+" is run by the model's provider, so nothing can hold it, and it runs for real in each case")
	}
	for _, name := range slices.Sorted(maps.Keys(called)) {
		tool, declared := manifest.Tools[name]
		if !declared {
			warnings = append(warnings, fmt.Sprintf("%s is not in the manifest, so it counts as a %s by its name, and has no entities",
				name, world.KindOf(name, manifest)))
		}
		for _, entity := range tool.Entities {
			if !called[name][entity] {
				warnings = append(warnings, fmt.Sprintf("no recorded call to %s has the idArg %q", name, entity.IDArg))
			}
		}
	}
	return warnings
}

// fixtureWarnings names the fixtures that cannot answer where they are meant to.
func fixtureWarnings(inputs Inputs, recordings source.Recordings) (warnings []string) {
	if unfilled := inputs.Authored.Unfilled(); unfilled > 0 {
		warnings = append(warnings, fmt.Sprintf(`%s has %s to fill in; one with "todo" answers nothing until it has a "result" or an "error"`,
			benchmark.AuthoredName, terminal.Count(unfilled, "fixture")))
	}
	for i, fixture := range inputs.Authored.Fixtures {
		place := fmt.Sprintf("%s: fixtures.%d", benchmark.AuthoredName, i)
		if kind := world.KindOf(fixture.Tool, inputs.Manifest); kind == benchmark.NeverFakeable || kind == benchmark.Live {
			warnings = append(warnings, fmt.Sprintf("%s never answers, since %s is %s", place, fixture.Tool, kind))
		}
		for _, id := range fixture.Cases {
			if benchmark.IsCaseID(id) && !recordings.Has(id) {
				warnings = append(warnings, fmt.Sprintf("%s names case %s, which is not in this version", place, id))
			}
		}
	}
	return warnings
}

// policyWarnings names the recordings that were made before a rule was.
func policyWarnings(own *policy.Policy, version *Version) []string {
	if own.AdmitsAll() {
		return nil
	}
	var behind []string
	for _, c := range version.Lockfile.Cases {
		if !c.Authored && !own.Admits(version.Recordings.Open(c.ID).Recording) {
			behind = append(behind, c.ID)
		}
	}
	if len(behind) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("recordings hold text that the policy removes from spans, and are pinned as they are: %d, such as %s; see `benchcol recordings protect`",
		len(behind), behind[0])}
}

func gapWarnings(version *Version) []string {
	if len(version.Incomplete) == 0 {
		return nil
	}
	first := version.Incomplete[0]
	return []string{fmt.Sprintf("incomplete recordings are pinned as tracking, and cannot block: %d; in %s, %s",
		len(version.Incomplete), first, version.Recordings.Open(first).Gaps()[0])}
}
