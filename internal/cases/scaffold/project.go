package scaffold

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// The languages that have a seam.
const (
	Go     = "go"
	Node   = "node"
	Python = "python"
)

const largestSource = 1 << 20

var (
	languages = map[string]string{
		".go": Go, ".py": Python, ".ts": Node, ".mts": Node, ".cts": Node, ".tsx": Node, ".js": Node, ".mjs": Node, ".cjs": Node,
	}
	promptExtensions = strings.Fields(".md .txt .prompt .yaml .yml .toml .j2 .jinja .jinja2 .tmpl .hbs")
	skippedFolders   = strings.Fields("node_modules vendor venv site-packages __pycache__ dist build coverage test tests testdata __tests__")
	testFile         = regexp.MustCompile(`^test_|[._](test|spec)\.`)
	entryPoints      = map[string]*regexp.Regexp{
		Go:     regexp.MustCompile(`seam\.Serve\(`),
		Node:   regexp.MustCompile(`export\s+(async\s+)?(function\*?|const|let)\s+runTurn\b|exports\.runTurn\b|(export|exports\s*=)\s*\{[^}]*\brunTurn\b`),
		Python: regexp.MustCompile(`(?m)^(async )?def run_turn\(`),
	}
)

// project is what a search of the repository found, as slash paths from its root.
type project struct {
	// entries holds the first entry point of each language.
	entries map[string]string
	// mentions are the files that hold a recorded prompt or name a recorded tool.
	mentions []string
}

func search(root string, usage *Usage) (project, error) {
	found := project{entries: map[string]string{}}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == ".":
			return err
		case entry.IsDir() && (err != nil || entry.Name()[0] == '.' || slices.Contains(skippedFolders, entry.Name())):
			return fs.SkipDir
		case entry.Type().IsRegular() && !testFile.MatchString(entry.Name()):
			found.read(root, name, entry, usage)
		}
		return nil
	})
	return found, err
}

// read passes over what it cannot read: the result is only a draft.
func (p *project) read(root, name string, entry fs.DirEntry, usage *Usage) {
	language := languages[path.Ext(name)]
	if language == "" && !slices.Contains(promptExtensions, path.Ext(name)) {
		return
	}
	if info, err := entry.Info(); err != nil || info.Size() > largestSource {
		return
	}
	text, _ := os.ReadFile(filepath.Join(root, name))
	if bytes.Contains(text[:min(len(text), 400)], []byte("benchcol init --seam")) {
		return // the seam is left out, so that upgrading it moves no baseline
	}
	if language != "" && p.entries[language] == "" && entryPoints[language].Match(text) {
		p.entries[language] = name
	}
	isMention := slices.ContainsFunc(usage.phrases, func(phrase string) bool { return bytes.Contains(text, []byte(phrase)) })
	for tool := range usage.tools {
		isMention = isMention || (language != "" && bytes.Contains(text, []byte(tool)))
	}
	if isMention {
		p.mentions = append(p.mentions, name)
	}
}

// phraseOf picks a run of a prompt's plain words, which source code holds
// unescaped and on one line.
func phraseOf(prompt string) string {
	const shortest, longest = 16, 40
	var best string
	for run := range strings.FieldsFuncSeq(prompt, func(r rune) bool { return strings.ContainsRune("\n\t\"'`\\{}$%:0123456789", r) }) {
		if run = strings.TrimSpace(run); len(run) > len(best) && len(best) < longest {
			best = run
		}
	}
	if len(best) < shortest {
		return ""
	}
	return best[:min(len(best), longest)]
}

// language goes by the entry point, and failing that by the package files.
func (p project) language(root string) string {
	markers := map[string][]string{Node: {"package.json"}, Python: {"pyproject.toml", "requirements.txt", "setup.py"}, Go: {"go.mod"}}
	var withEntry, withMarker []string
	for language, names := range markers {
		if p.entries[language] != "" {
			withEntry = append(withEntry, language)
		}
		if slices.ContainsFunc(names, func(name string) bool { return exists(root, name) }) {
			withMarker = append(withMarker, language)
		}
	}
	for _, candidates := range [][]string{withEntry, withMarker} {
		if len(candidates) == 1 {
			return candidates[0]
		}
	}
	return ""
}

// entry names the entry point that was found, or else where to write one.
func (p project) entry(root, language string) (entry benchmark.Function, file string) {
	file = p.entries[language]
	or := func(usual string) {
		if file == "" {
			file = usual
		}
	}
	switch language {
	case Python:
		or("agent.py")
		return benchmark.Function{Module: "./" + file, Export: "run_turn"}, file
	case Node:
		if isTypeScript(root, p) {
			or("agent.ts")
		}
		or("agent.mjs")
		return benchmark.Function{Module: "./" + file, Export: "runTurn"}, file
	case Go:
		or("main.go")
		return benchmark.Function{Command: []string{"go", "run", strings.TrimSuffix("./"+path.Dir(file), "/.")}}, file
	}
	return benchmark.Function{Command: []string{"./agent"}}, "agent"
}

// harness takes whole folders, since a file that is left out can change the
// agent without causing a run. At the top, it takes the code and the prompts.
func (p project) harness(entryFile string) []string {
	var globs []string
	for _, name := range append([]string{entryFile}, p.mentions...) {
		switch dir := path.Dir(name); {
		case dir != ".":
			globs = append(globs, escapeGlob(dir)+"/**")
		case languages[path.Ext(name)] != "":
			globs = append(globs, "*"+path.Ext(name))
		default:
			globs = append(globs, escapeGlob(name))
		}
	}
	slices.Sort(globs)
	globs = slices.Compact(globs)
	return slices.DeleteFunc(slices.Clone(globs), func(glob string) bool {
		return slices.ContainsFunc(globs, func(outer string) bool {
			dir, isFolder := strings.CutSuffix(outer, "**")
			return isFolder && outer != glob && strings.HasPrefix(glob, dir)
		})
	})
}

var globSyntax = regexp.MustCompile(`[\\*?\[\]{}]`)

// escapeGlob keeps a name such as app/[id] literal.
func escapeGlob(name string) string { return globSyntax.ReplaceAllString(name, `\$0`) }

func isTypeScript(root string, p project) bool {
	if entry := p.entries[Node]; entry != "" {
		return strings.Contains(path.Ext(entry), "ts")
	}
	return exists(root, "tsconfig.json")
}

func exists(root, name string) bool {
	_, err := os.Lstat(filepath.Join(root, name))
	return err == nil
}
