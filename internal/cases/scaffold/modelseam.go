package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/cases/scaffold/codebase"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
	"github.com/benchcol/benchcol/internal/world"
)

// ModelSeam is the Language of an agent whose tools are held at the model's API.
const ModelSeam = string(benchmark.SeamModel)

const modelOffer = "The tools can be held with no change to your code. To have that, put \"seam\": \"model\" in the manifest (docs/model-seam.md). " +
	"A service needs no entry either: delete the files below, and run `benchcol capture --port PORT -- COMMAND` and `benchcol init --seam model`"

// isBare reports whether nothing in the project has been made for benchcol yet.
func (s *setup) isBare() bool {
	mentionsUs := func(file *codebase.File) bool {
		return proxyCommand.MatchString(file.Text) && !strings.HasSuffix(file.Path, ".md") || strings.Contains(file.Text, "benchcol") &&
			slices.ContainsFunc(file.Imports(), func(i codebase.Import) bool { return strings.Contains(i.Module+i.Name, "benchcol") })
	}
	needsPackage := func(pkg *codebase.Package) bool { return pkg.Needs(packageNames[pkg.Language]) }
	return !s.isKept && len(s.project.Vendored) == 0 && s.anyEntry() == nil && !slices.ContainsFunc(s.project.Packages, needsPackage) &&
		!slices.ContainsFunc(slices.Concat(s.project.Sources, s.project.Texts), mentionsUs)
}

func (s *setup) anyEntry() *codebase.File {
	return cmp.Or(s.findEntry(codebase.Node), s.findEntry(codebase.Python), s.findEntry(codebase.Go))
}

func (s *setup) choosesModelSeam() bool {
	if s.Language != "" {
		return s.Language == ModelSeam
	}
	if s.manifest.Seam == benchmark.SeamModel || s.Service.isGiven() {
		return true
	}
	if !s.isBare() {
		return false
	}
	found := s.findService()
	return found.Start != nil && found.URL != "" || s.Captured.Service != nil
}

// runModel is run for the model seam, which needs no file but the manifest.
func (s *setup) runModel() error {
	s.result.Seam = ModelSeam
	switch {
	case !s.isKept:
		if err := s.draftModelManifest(); err != nil {
			return err
		}
	case s.manifest.Seam != benchmark.SeamModel || s.Service.isGiven():
		s.next(`put "seam": "model" and the entry in %s by hand, or delete it and run this again: init changes no file that exists`, benchmark.ManifestName)
	}
	if err := s.create(benchmark.ManifestName, format(s.manifest)); err != nil {
		return err
	}
	if s.manifest.Seam == benchmark.SeamModel {
		s.result.EntryReady, s.result.Holds = true, s.holdsAtModel()
		s.result.CannotHold = s.cannotHold()
	}
	s.adviseOnManifest()
	s.next("`benchcol pin`, then `benchcol run`")
	return nil
}

func (s *setup) draftModelManifest() error {
	s.manifest.Seam = benchmark.SeamModel
	maps.Copy(s.manifest.Tools, s.Usage.passingTools())
	service := s.findService()
	if entry := s.anyEntry(); entry != nil && !isUnfilled(entry) && !s.Service.isGiven() && s.Captured.Service == nil {
		s.survey = s.surveyIn(entry.Language)
		s.describe()
		if err := s.provideEntry(parts{}); err != nil {
			return err
		}
		s.manifest.Harness = s.harness()
		return nil
	}
	switch {
	case service.URL == "":
		return errors.New("nothing shows how the service is called: run `benchcol capture --port PORT -- COMMAND` first, or give --url, such as /chat")
	case service.Start == nil && service.TakesPort():
		return errors.New("nothing shows how the service is started: give --start, such as \"npm start\"")
	}
	s.manifest.Entry, s.manifest.Harness = benchmark.Function{HTTP: &service.HTTPEntry}, s.serviceHarness()
	if _, err := benchmark.ParseManifest([]byte(format(s.manifest))); err != nil {
		return fmt.Errorf("no manifest can be drafted with these flags: %w", err)
	}
	s.describeService(service)
	return nil
}

// passingTools drafts what the framework itself must see, though the model may never have asked for it.
func (u *Usage) passingTools() map[string]benchmark.Tool {
	tools := map[string]benchmark.Tool{}
	for name, tool := range u.tools {
		description := tool.definition.Description
		isHandOff := genai.OffersHandOff(name, description) && (sdkHandOff.MatchString(description) || !strings.HasPrefix(description, "Handoff"))
		switch {
		case tool.calls > 0:
		case isHandOff:
			tools[name] = benchmark.Tool{Kind: benchmark.HandOff}
		// A run knows the usual names by itself.
		case !genai.IsAnswerTool(name) && (tool.answers > 0 || genai.IsNamedLikeAnswer(name)) && tool.answers < tool.offers:
			tools[name] = benchmark.Tool{Kind: benchmark.Live}
		}
	}
	return tools
}

// holdsAtModel needs no source: a tool is held if the model is what asks for it.
func (s *setup) holdsAtModel() (h Holds) {
	for _, name := range s.toolsWithCode() {
		switch tool := s.Usage.tools[name]; {
		case tool != nil && tool.calls == 0 && (tool.answers > 0 || genai.IsAnswerTool(name)) && s.manifest.Tools[name].Kind == "":
		case world.RunsLive(name, s.manifest):
			h.Live = append(h.Live, name)
		case tool != nil && tool.unasked > 0:
			h.NotHeld = append(h.NotHeld, name)
		case s.manifest.Tools[name].Kind == benchmark.Agent:
			h.SubAgents = append(h.SubAgents, name)
		default:
			h.Held = append(h.Held, name)
		}
	}
	return h
}

func (s *setup) cannotHold() []string {
	var reaching, approved []string
	for _, name := range slices.Sorted(maps.Keys(s.manifest.Tools)) {
		if tool := s.manifest.Tools[name]; tool.Kind == benchmark.Agent || world.RunsLive(name, s.manifest) {
			reaching = append(reaching, name)
		}
		if tool := s.Usage.tools[name]; tool != nil && tool.isApproved {
			approved = append(approved, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Usage.tools)) {
		if tool := s.Usage.tools[name]; tool.answers > 0 && tool.calls == 0 && s.manifest.Tools[name].Kind == "" {
			reaching = append(reaching, name)
		}
	}
	named := func(names []string) string {
		if len(names) == 0 {
			return ""
		}
		return ": " + strings.Join(names, ", ")
	}
	if unasked := s.result.Holds.NotHeld; len(unasked) > 0 {
		s.next("wrap %s with a seam (`benchcol init --seam node`, `python` or `go` writes one), or point the service at test systems: the model is not what calls them",
			strings.Join(unasked, ", "))
	}
	return []string{
		"what your code calls without the model asking" + named(s.result.Holds.NotHeld),
		"hooks and graph nodes, which run as in production",
		"tools that reach the agent, which carry a structured answer or are of kind live, handoff or agent" + named(reaching),
		"approvals in the framework, which never sees the call and so does not ask" + named(approved),
		"a client that ignores OPENAI_BASE_URL, ANTHROPIC_BASE_URL or GOOGLE_GEMINI_BASE_URL; a run stops if no call arrives",
	}
}
