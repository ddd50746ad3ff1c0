package project

import (
	"context"
	"fmt"
	"slices"

	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// loadTools lists the known tools for the runs' plans, and refuses a ban on a
// misspelt one. Any other name may yet show in the run, so grading settles it.
func (p *Project) loadTools(ctx context.Context, file *benchmark.ChecksFile) error {
	known := benchmark.KnownTools{}
	for name := range p.Settings.Manifest.Tools {
		known[name] = true
	}
	add := func(version *source.Version) {
		for _, c := range version.Cases {
			known.AddRecording(version.Recordings.Open(c.ID).Recording)
		}
	}
	add(p.Version)
	p.shared.Tools = known

	if !slices.ContainsFunc(file.Checks, known.Lacks) {
		return nil
	}
	if len(p.Version.Cases)+len(p.Version.Retired) < len(p.Lockfile.Cases) {
		whole, err := source.Load(ctx, p.sources, p.Lockfile, p.Lockfile.Cases)
		if err != nil {
			return err
		}
		add(whole)
	}
	for _, check := range file.Checks {
		if !known.Lacks(check) {
			continue
		}
		if text, isSlip := known.NoSuchTool(check.ToolNotUsed); isSlip {
			return fmt.Errorf("%s: check %q can never fail: %s", benchmark.ChecksFileName, check.Name, text)
		}
	}
	return nil
}
