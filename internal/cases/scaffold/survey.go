package scaffold

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/cases/scaffold/codebase"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// survey is what the project has in one language.
type survey struct {
	language  string
	framework *codebase.Framework
	// entry is the file with the entry function, and entryPath is where that is or will be.
	entry     *codebase.File
	entryPath string
	// agent is the one that the recordings seem to be of, and rivals would suit as well.
	agent  *codebase.Agent
	rivals []*codebase.Agent
	// mentions are the files that hold a recorded prompt or name a recorded tool.
	mentions []string
	// home is the file that shows best where the agent lives. It may be nil.
	home *codebase.File
}

var entryNames = map[string]string{codebase.Node: "runTurn", codebase.Python: "run_turn"}

// chooseLanguage surveys the project in the language that the evidence favours. If
// there is as much for several, it returns them.
func (s *setup) chooseLanguage() (best []string) {
	languages := []string{codebase.Go, codebase.Node, codebase.Python}
	if slices.Contains(languages, s.Language) {
		s.survey = s.surveyIn(s.Language)
		return nil
	}
	var bestRank []int
	for _, language := range languages {
		found := s.surveyIn(language)
		switch rank := s.evidenceFor(found); {
		case slices.Max(rank) == 0:
		case slices.Compare(rank, bestRank) > 0:
			s.survey, best, bestRank = found, []string{language}, rank
		case slices.Equal(rank, bestRank):
			best = append(best, language)
		}
	}
	return best
}

func (s *setup) evidenceFor(found survey) []int {
	sources := s.project.In(found.language)
	return []int{
		codebase.Rank(codebase.LanguageOf(s.manifest.Entry.Module) == found.language),
		codebase.Rank(found.entry != nil && !isUnfilled(found.entry)),
		codebase.Rank(slices.ContainsFunc(sources, s.Usage.hasPrompt)),
		codebase.Rank(found.agent != nil && s.Usage.likeness(sources...) > 0),
		codebase.Rank(found.agent != nil),
		s.Usage.likeness(sources...),
		codebase.Rank(found.framework != nil),
		codebase.Rank(len(sources) > 0),
		codebase.Rank(slices.ContainsFunc(s.project.Packages, func(pkg *codebase.Package) bool { return pkg.Language == found.language && pkg.Dir == "." })),
		codebase.Rank(slices.ContainsFunc(s.project.Packages, func(pkg *codebase.Package) bool { return pkg.Language == found.language })),
	}
}

func (s *setup) surveyIn(language string) survey {
	found := survey{language: language, entry: s.findEntry(language)}
	for _, file := range slices.Concat(s.project.Sources, s.project.Texts) {
		if s.Usage.hasPrompt(file) || file.Language != "" && s.Usage.likeness(file) > 0 {
			found.mentions = append(found.mentions, file.Path)
		}
	}
	if found.entry != nil && !isUnfilled(found.entry) {
		found.home, found.framework = found.entry, codebase.FrameworkOf(ownFiles(s.project, found.entry))
		return found
	}
	if found.agent, found.rivals = s.Usage.chooseAgent(s.project.Agents(language)); found.agent != nil {
		found.home, found.framework = found.agent.File, found.agent.Framework
		return found
	}
	found.framework = s.project.Framework(language)
	var bestRank []int
	for _, file := range s.project.In(language) {
		uses := found.framework != nil && found.framework.IsUsedBy(file)
		makes := uses && found.framework.Maker(file) != nil
		if rank := []int{codebase.Rank(makes), s.Usage.likeness(file), codebase.Rank(uses), -strings.Count(file.Path, "/")}; slices.Compare(rank, bestRank) > 0 {
			found.home, bestRank = file, rank
		}
	}
	return found
}

// ownFiles are those that a file loads, less the seam and the adapters.
func ownFiles(project *codebase.Project, file *codebase.File) []*codebase.File {
	return slices.DeleteFunc(file.Loads(), func(loaded *codebase.File) bool { return slices.Contains(project.Vendored, loaded) })
}

var goEntry = regexp.MustCompile(`\bseam\.Serve\(`)

// findEntry gives the file that a kept manifest names, or else the best with an entry function.
func (s *setup) findEntry(language string) (best *codebase.File) {
	if module := s.manifest.Entry.Module; module != "" {
		file := s.project.File(module)
		if file == nil && language == codebase.Python {
			file = s.project.PythonModule(module)
		}
		if file != nil && file.Language == language {
			return file
		}
		return nil
	}
	var bestRank []int
	for _, file := range s.project.In(language) {
		isEntry := language == codebase.Go && goEntry.MatchString(file.Whole().Code())
		if name := entryNames[language]; name != "" && strings.Contains(file.Text, name) {
			isEntry = file.Exports(name) && (language == codebase.Node || file.Lookup(name) != nil && file.Lookup(name).File == file) && takesATurn(file.Export(name))
		}
		if !isEntry && !isUnfilled(file) {
			continue
		}
		// An application may have a function of that name, which an entry then calls.
		loaded := file.Loads()
		rank := []int{codebase.Rank(!isUnfilled(file)), codebase.Rank(slices.Contains(loaded, best)), s.Usage.likeness(loaded...)}
		if slices.Compare(rank, bestRank) > 0 && (best == nil || !slices.Contains(best.Loads(), file)) {
			best, bestRank = file, []int{rank[0], 0, rank[2]}
		}
	}
	return best
}

var otherInput = regexp.MustCompile(`(?i)^(self|agent|graph|messages?|history|conversation|text|question|prompt|query|user|session|thread)|^\w+\s*:\s*(str|string)\b`)

// takesATurn is false for an application's own function that only has an entry's name, such as run_turn(question).
func takesATurn(function *codebase.Statement) bool {
	return function == nil || len(function.Parameters) == 0 || function.Required() <= 2 && !otherInput.MatchString(function.Parameters[0].Code())
}

func (u *Usage) hasPrompt(file *codebase.File) bool {
	return slices.ContainsFunc(u.phrases, func(phrase string) bool { return strings.Contains(file.Text, phrase) })
}

// likeness counts the recorded prompts and called tools that the files have.
func (u *Usage) likeness(files ...*codebase.File) int {
	texts := make([]string, len(files))
	for i, file := range files {
		texts[i] = file.Text
	}
	return u.countIn(texts)
}

func (u *Usage) countIn(texts []string) (count int) {
	called := slices.DeleteFunc(slices.Collect(maps.Keys(u.tools)), func(name string) bool { return u.tools[name].calls == 0 })
	for _, sign := range slices.Concat(called, u.phrases) {
		count += codebase.Rank(slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, sign) }))
	}
	return count
}

// isTypeScript goes by the agent's own file, or by the project's if there is none.
func (s *setup) isTypeScript() bool {
	if s.entry != nil || s.agent != nil || s.home != nil && s.Usage.likeness(s.home) > 0 {
		return cmp.Or(s.entry, s.home).IsTypeScript()
	}
	if module := s.manifest.Entry.Module; codebase.LanguageOf(module) == codebase.Node {
		return strings.Contains(path.Ext(module), "ts")
	}
	return s.exists("tsconfig.json") || slices.ContainsFunc(s.project.In(codebase.Node), (*codebase.File).IsTypeScript)
}

// describe says what was found.
func (s *setup) describe() {
	if s.language == "" {
		if s.Language != NoSeam {
			s.next("point the entry of %s at a worker (docs/protocol.md), or delete it and run `benchcol init --seam go`, `node` or `python`: "+
				"the project's language is unclear", benchmark.ManifestName)
		}
		return
	}
	title := map[string]string{codebase.Go: "Go", codebase.Python: "Python", codebase.Node: "JavaScript"}[s.language]
	if s.language == codebase.Node && s.isTypeScript() {
		title = "TypeScript"
	}
	s.result.Language = strings.ToLower(title)
	sentence := "Found a " + title + " project"
	if s.framework != nil {
		s.result.Framework, sentence = s.framework.ID, sentence+" on "+s.framework.Title
	}
	s.result.found = append(s.result.found, sentence)
	switch {
	case s.entry != nil && !isUnfilled(s.entry):
		s.result.found = append(s.result.found, "Found its entry in "+s.entry.Path)
	case s.agent != nil && s.draftsEntry():
		s.result.Agent = s.agent.File.Path + ":" + s.agent.Name
		s.result.found = append(s.result.found, fmt.Sprintf("Found its agent, %s in %s", s.agent.Name, s.agent.File.Path))
	}
}
