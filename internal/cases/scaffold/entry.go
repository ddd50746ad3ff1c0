package scaffold

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/cases/scaffold/codebase"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// unfilled starts the message of an entry that init could not complete.
const unfilled = "Fill in this entry"

func isUnfilled(file *codebase.File) bool { return strings.Contains(file.Text, `"`+unfilled) }

// draftsEntry is false with a kept manifest, which has named its entry.
func (s *setup) draftsEntry() bool { return !s.isKept && s.entry == nil && s.language != "" }

// provideEntry sees to it that a drafted manifest's entry exists, and says what any entry lacks.
func (s *setup) provideEntry(p parts) error {
	if s.draftsEntry() {
		if err := s.writeEntry(p); err != nil {
			return err
		}
	} else if s.entry != nil && isUnfilled(s.entry) {
		s.next("fill in %s, as it says: until then a run stops at its start", s.entry.Path)
	}
	if s.entry == nil {
		if module := s.manifest.Entry.Module; module != "" && codebase.LanguageOf(module) == s.language {
			s.next("write %s, the entry that %s names, or delete the manifest and run `benchcol init` again for a draft of both", module, benchmark.ManifestName)
		} else if !s.isKept {
			s.manifest.Entry, s.entryPath = benchmark.Function{Command: []string{"./agent"}}, "agent"
			s.next("write a worker in agent, or point the manifest's entry at yours")
		}
		return nil
	}
	s.entryPath, s.result.Entry, s.result.EntryReady = s.entry.Path, s.entry.Path, !isUnfilled(s.entry)
	if !s.isKept {
		s.manifest.Entry = benchmark.Function{Module: "./" + s.entryPath, Export: entryNames[s.language]}
		if s.language == codebase.Go {
			s.manifest.Entry = goCommand(s.project.PackageOf(s.entry.Dir(), codebase.Go).Dir, s.entry.Dir())
		}
	}
	if s.language == codebase.Node && s.entry.IsTypeScript() && !s.hasTsx() {
		s.next("install tsx, with which a run loads TypeScript: `npm install --save-dev tsx`%s", in(s.packageDir()))
	}
	return nil
}

func goCommand(module, dir string) benchmark.Function {
	command := []string{"go", "run"}
	if module != "." {
		command = append(command, "-C", module)
	}
	return benchmark.Function{Command: append(command, strings.TrimSuffix("./"+relative(module, dir), "/."))}
}

func in(dir string) string {
	if dir == "." {
		return ""
	}
	return " in " + dir
}

// hasTsx looks above the root too, as Node does.
func (s *setup) hasTsx() bool {
	dir, _ := filepath.Abs(filepath.Join(s.Root, s.entry.Dir()))
	return s.project.Needs(s.entry.Dir(), codebase.Node, "tsx") || slices.ContainsFunc(codebase.Ancestors(dir), func(above string) bool {
		_, err := os.Stat(filepath.Join(above, "node_modules", "tsx"))
		return err == nil
	})
}

// entryDir is a Python agent's import root, which a run then has on its path. For the others it is their package's folder.
func (s *setup) entryDir() string {
	if s.language == codebase.Python && s.home != nil {
		return s.home.ImportRoot()
	}
	return s.packageDir()
}

// draft is what an entry file is made of.
type draft struct {
	path string
	parts
	// instrumentation and agent are nil if the entry cannot import them, and lack then says what to fill in.
	instrumentation *codebase.Instrumentation
	agent           *codebase.Agent
	lack            string
	// equippers are imported for what they add to the agent.
	equippers []*codebase.File
}

func (s *setup) writeEntry(p parts) error {
	d := draft{path: s.freeEntryPath(), parts: p, lack: s.lack(p)}
	if d.lack == "" {
		d.agent, d.equippers = s.agent, s.agent.Equippers()
	}
	var agentFile *codebase.File
	if s.agent != nil {
		agentFile = s.agent.File
	}
	found := s.project.InstrumentationFor(agentFile, s.language)
	if found != nil && found.IsApart && (s.language != codebase.Python || pythonPath.MatchString(pythonModule(found.File))) {
		d.instrumentation = found
	}
	text := map[string]func(draft) string{codebase.Go: goEntryText, codebase.Node: s.nodeEntryText, codebase.Python: s.pythonEntryText}[s.language](d)
	if err := s.create(d.path, text); err != nil {
		return err
	}
	s.entry = s.project.File(d.path)
	if d.lack != "" {
		s.next("fill in %s: %s. Until then a run stops at its start", d.path, d.lack)
	} else {
		s.adviseOnAgent(s.entry)
	}
	s.adviseOnInstrumentation(d, found)
	return nil
}

// freeEntryPath avoids a name that a module or a folder has.
func (s *setup) freeEntryPath() string {
	extension := map[string]string{codebase.Go: "/main.go", codebase.Python: ".py", codebase.Node: ".mjs"}[s.language]
	if s.language == codebase.Node && s.isTypeScript() {
		if extension = ".ts"; s.seamExtension() == ".mjs" {
			extension = ".mts"
		}
	}
	stem := path.Join(s.entryDir(), "bench")
	if s.home == nil && s.language != codebase.Go {
		stem = "agent" // the project has no code yet, and this is where it will start
	}
	for n := 2; s.exists(stem) || s.exists(stem+extension); n++ {
		stem = path.Join(s.entryDir(), fmt.Sprint("bench", n))
	}
	return stem + extension
}

// lack says what the user must supply, or gives "" if the entry can be whole.
func (s *setup) lack(p parts) string {
	switch agent := s.agent; {
	case s.language == codebase.Go:
		return "call seam.Serve with your agent (docs/go.md)"
	case agent == nil && p.adapter != "" && s.home != nil && s.framework.Maker(s.home) != nil:
		return fmt.Sprintf("the agent is made inside %s in %s, so give it a function or a name of its own, import that and pass it to entry()",
			cmp.Or(s.framework.Maker(s.home).Name, "a block"), s.home.Path)
	case agent == nil && p.adapter != "":
		return "no agent was found at the top level of a file, so import yours and pass it to entry()"
	case agent == nil || p.adapter == "":
		return "make " + entryNames[s.language] + " call your agent with the turn's messages, and return its answer"
	case isImportable(agent):
		return ""
	case agent.ExportedAs() == "":
		return fmt.Sprintf("export %s from %s, import it and pass it to entry()", agent.Name, agent.File.Path)
	case agent.Converses:
		return fmt.Sprintf("move the model's call out of %s in %s, to an exported function of the messages, and call that in entry()", agent.Name, agent.File.Path)
	case agent.IsFunction && (s.language != codebase.Python || pythonPath.MatchString(pythonModule(agent.File))):
		return fmt.Sprintf("call %s from %s with its arguments, and pass the agent to entry()", agent.Name, agent.File.Path)
	default:
		return fmt.Sprintf("give %s a name that Python can import, import %s from it and pass that to entry()", agent.File.Path, agent.Name)
	}
}

func (s *setup) adviseOnAgent(file *codebase.File) {
	entry := file.Path
	if len(s.rivals) > 0 {
		const mostNamed = 5
		var names []string
		for _, rival := range s.rivals[:min(len(s.rivals), mostNamed)] {
			names = append(names, rival.Name+" in "+rival.File.Path)
		}
		s.next("check that %s runs the right agent. It could also be %s", entry, strings.Join(names, ", or "))
	}
	if s.agent.NeedsContext {
		option := map[string]string{codebase.PydanticAI: "deps"}[s.agent.Framework.ID]
		s.next("give entry() in %s the option `%s`, as production gives it to each run of %s", entry, cmp.Or(option, "context"), s.agent.Name)
	}
	for _, loaded := range ownFiles(s.project, file) {
		if loaded.StartsWorkOnImport() {
			s.next("keep %s from starting its work when it is imported, which %s does", loaded.Path, entry)
		}
	}
}

func (s *setup) adviseOnInstrumentation(d draft, found *codebase.Instrumentation) {
	switch {
	case d.instrumentation != nil || s.language == codebase.Go:
	case found != nil && !found.Hooks: // a run sets OpenTelemetry up itself
	case found == nil && s.framework != nil && (s.framework.ID == codebase.ADK || s.framework.ID == codebase.Mastra): // these trace themselves
	case found == nil:
		s.next("import your instrumentation in %s, if the agent does not: none was found, and a run needs the model's spans", d.path)
	case found.Start != nil || s.agent == nil || !slices.Contains(s.agent.File.Loads(), found.File):
		s.next("start your instrumentation in %s too: it is set up in %s, and a run needs the model's spans", d.path, found.File.Path)
	}
}

// relative takes two paths from the root.
func relative(dir, target string) string {
	rel, _ := filepath.Rel(dir, target)
	return filepath.ToSlash(rel)
}
