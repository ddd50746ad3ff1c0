// Package host turns a module that the manifest names into a worker's command
// line, on the Node and Python hosts embedded here.
package host

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/process"
	"github.com/benchcol/benchcol/internal/base/textfile"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

//go:embed node/*.mjs node/*.cjs python/*.py
var sources embed.FS

// Each language is also the folder of its host.
const (
	node   = "node"
	python = "python"
)

var nodeExtensions = []string{".ts", ".mts", ".cts", ".tsx", ".js", ".mjs", ".cjs", ".jsx"}

// function is a manifest's function as a host is told of it.
type function struct {
	Module   string `json:"module"`
	Export   string `json:"export"`
	Path     string `json:"path"`
	language string
}

// Commands returns the command line for each of the manifest's modules. Those of
// one language get the same, so that a reset reaches the state in the agent's
// own process. An entry with a command gets every job itself, and needs none.
func Commands(root string, manifest *benchmark.Manifest) (map[string][]string, error) {
	if manifest.Entry.Command != nil {
		return nil, nil
	}
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	functions, err := functionsOf(root, manifest)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", benchmark.ManifestName, err)
	}
	return commandsOf(root, functions, manifest.Entry.NodeArgs)
}

func commandsOf(root string, functions []function, nodeArgs []string) (_ map[string][]string, err error) {
	commands := map[string][]string{}
	for _, f := range functions {
		alike := slices.DeleteFunc(slices.Clone(functions), func(other function) bool { return other.language != f.language })
		if commands[f.Module], err = command(root, alike, nodeArgs); err != nil {
			return nil, err
		}
	}
	return commands, nil
}

func command(root string, functions []function, nodeArgs []string) ([]string, error) {
	module, language := functions[0].Module, functions[0].language
	wanted, err := json.Marshal(functions)
	if err != nil {
		return nil, err
	}
	dir, err := unpack(language)
	if err != nil {
		return nil, fmt.Errorf("unpack the %s host: %w", language, err)
	}
	if language == python {
		interpreter, err := findPython(root, functions[0])
		// -B, because bytecode written beside the agent's code would move the harness hash.
		return []string{interpreter, "-u", "-B", filepath.Join(dir, "benchcol_host.py"), string(wanted)}, err
	}
	interpreter, err := exec.LookPath("node")
	if err != nil {
		return nil, fmt.Errorf("%s needs Node.js, and there is no node on PATH", module)
	}
	return slices.Concat([]string{interpreter}, nodeArgs, []string{filepath.Join(dir, "host.mjs"), string(wanted)}), nil
}

// functionsOf finds the file of each function that a host runs, the entry's first.
func functionsOf(root string, manifest *benchmark.Manifest) ([]function, error) {
	var functions []function
	if manifest.Entry.HTTP == nil {
		path, language, err := locate(root, manifest.Entry.Module)
		if err != nil {
			return nil, fmt.Errorf("entry.module: %w", err)
		}
		functions = append(functions, function{manifest.Entry.Module, manifest.Entry.Export, path, language})
	}
	keys, named := []string{"endState"}, []*benchmark.Function{manifest.EndState}
	for i, store := range manifest.Stores {
		keys, named = append(keys, fmt.Sprintf("stores.%d.reset", i)), append(named, store.Reset)
	}
	for i, f := range named {
		if f == nil || f.Command != nil {
			continue
		}
		found, err := findBeside(root, keys[i], *f, manifest.Entry)
		if err != nil {
			return nil, err
		}
		functions = append(functions, found)
	}
	return functions, nil
}

// locate takes a path, with or without its extension, or a dotted Python name.
func locate(root, module string) (path, language string, err error) {
	given := filepath.FromSlash(module)
	if !filepath.IsAbs(given) {
		given = filepath.Join(root, given)
	}
	candidates := []string{given, given + ".py"}
	for _, extension := range nodeExtensions {
		candidates = append(candidates, given+extension)
	}
	dotted := filepath.Join(root, filepath.Join(strings.Split(module, ".")...))
	for _, path := range append(candidates, dotted+".py", filepath.Join(dotted, "__init__.py")) {
		switch extension := filepath.Ext(path); {
		case !isFile(path):
		case extension == ".py":
			return path, python, nil
		case slices.Contains(nodeExtensions, extension):
			return path, node, nil
		default:
			return "", "", fmt.Errorf(`%s is not JavaScript, TypeScript or Python: use "command" for another language`, module)
		}
	}
	return "", "", fmt.Errorf("there is no file %s in %s", module, root)
}

// findPython prefers the project's virtual environment, the one nearest to the
// module, to an activated one, and that to PATH.
func findPython(root string, f function) (string, error) {
	var environments []string
	for dir := filepath.Dir(f.Path); ; dir = filepath.Dir(dir) {
		environments = append(environments, filepath.Join(dir, ".venv"), filepath.Join(dir, "venv"))
		if dir == root || dir == filepath.Dir(dir) {
			break
		}
	}
	for _, environment := range append(environments, os.Getenv("VIRTUAL_ENV")) {
		if environment == "" {
			continue
		}
		for _, interpreter := range []string{"bin/python", "Scripts/python.exe"} {
			if path := filepath.Join(environment, interpreter); isFile(path) {
				return path, nil
			}
		}
		if isFile(filepath.Join(environment, "pyvenv.cfg")) {
			return "", fmt.Errorf("%s needs Python, and the virtual environment %s has lost its interpreter: create it again", f.Module, environment)
		}
	}
	for _, name := range []string{"python3", "python"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s needs Python, and there is no .venv in %s, nor python3 on PATH", f.Module, root)
}

// unpack writes a host outside the project, where no harness glob can match it,
// and under its content's name, so that two versions of benchcol can run at once.
func unpack(language string) (string, error) {
	entries, err := sources.ReadDir(language)
	if err != nil {
		return "", err
	}
	files, all := map[string][]byte{}, []byte(nil)
	for _, entry := range entries {
		if files[entry.Name()], err = fs.ReadFile(sources, language+"/"+entry.Name()); err != nil {
			return "", err
		}
		all = append(all, files[entry.Name()]...)
	}
	dir, err := process.Scratch(benchmark.ShortID(language, benchmark.Hash(all)))
	if err != nil {
		return "", err
	}
	for name, data := range files {
		if path := filepath.Join(dir, name); !isFile(path) {
			if err := textfile.Write(path, data, 0o600); err != nil {
				return "", err
			}
		}
	}
	return dir, nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
