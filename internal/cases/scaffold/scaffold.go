// Package scaffold sets a project up for benchcol: a manifest drafted from the recordings,
// the seam and an entry where those are needed, and the ignore line. It never overwrites a file.
package scaffold

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/cases/capture"
	"github.com/benchcol/benchcol/internal/cases/scaffold/codebase"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// NoSeam is the Language of an agent whose tools are all behind `benchcol mcp`.
const NoSeam = "none"

// Settings say what to set up.
type Settings struct {
	Root string
	// Language is go, node, python, ModelSeam or NoSeam. Empty goes by the project's files.
	Language string
	// Seams holds the files under replay/seam.
	Seams fs.FS
	Usage *Usage
	// Captured and Service say how a service is started and called.
	Captured capture.Notes
	Service  ServiceFlags
}

// setup is one run of Init.
type setup struct {
	Settings
	project *codebase.Project
	// manifest is the project's own if isKept, and otherwise the draft. One that cannot be read is empty.
	manifest *benchmark.Manifest
	isKept   bool
	survey
	result Result
}

// Init writes what the project lacks.
func Init(settings Settings) (Result, error) {
	if !slices.Contains([]string{"", codebase.Go, codebase.Node, codebase.Python, ModelSeam, NoSeam}, settings.Language) {
		return Result{}, fmt.Errorf("--seam is %q, and must be go, node, python or none, or else model", settings.Language)
	}
	if settings.Service.isGiven() && settings.Language != "" && settings.Language != ModelSeam {
		return Result{}, fmt.Errorf("--start, --url, --format, --body and --answer are for --seam model, and not for --seam %s", settings.Language)
	}
	if body := settings.Service.Body; body != "" && !jsonvalue.Valid(body) {
		return Result{}, errors.New(`--body is not JSON, such as {"message": "${MESSAGE}"}`)
	}
	if info, err := os.Stat(settings.Root); err != nil || !info.IsDir() {
		return Result{}, fmt.Errorf("--root %s is not a folder", settings.Root)
	}
	project, err := codebase.Read(os.DirFS(settings.Root))
	if err != nil {
		return Result{}, fmt.Errorf("search %s: %w", settings.Root, err)
	}
	s := &setup{Settings: settings, project: project}
	s.loadManifest()
	err = s.run()
	return s.result, errors.Join(err, s.ignore())
}

func (s *setup) run() error {
	if s.choosesModelSeam() {
		return s.runModel()
	}
	if s.Language == "" && s.isBare() {
		s.result.found = append(s.result.found, modelOffer)
	}
	if rivals := s.chooseLanguage(); len(rivals) > 1 {
		s.next("run `benchcol init --seam %s`: nothing shows which of them the agent is in", strings.Join(rivals, "` or `--seam "))
		return nil
	}
	s.describe()
	// The manifest comes last, so that it never names an entry that could not be written.
	parts, err := s.vendor()
	if err != nil || parts.isOutdated && s.draftsEntry() {
		return err
	}
	if err := s.provideEntry(parts); err != nil {
		return err
	}
	if !s.isKept {
		s.manifest.Harness = s.harness()
	}
	if err := s.create(benchmark.ManifestName, format(s.manifest)); err != nil {
		return err
	}
	s.result.Holds = s.holds()
	s.adviseOnHolds(parts)
	s.adviseOnManifest()
	s.adviseOnState()
	s.next("`benchcol pin`, then `benchcol run`")
	return nil
}

func (s *setup) next(format string, args ...any) {
	s.result.Next = append(s.result.Next, fmt.Sprintf(format, args...))
}
