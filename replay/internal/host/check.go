package host

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// Check is a function of the checks file, with the worker that runs it.
type Check struct {
	benchmark.UserCheck
	// Worker always has a Command.
	Worker benchmark.Function
	// Paths are its module's file, or the files and folders that its own command names.
	Paths []string
}

// Checks finds the checks that are functions. One that names neither a module nor
// a command is the entry's.
func Checks(root string, entry benchmark.Function, written []benchmark.UserCheck) (checks []Check, _ error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	var functions []function
	for i, one := range written {
		if one.Function == nil {
			continue
		}
		check := Check{UserCheck: one, Worker: *one.Function, Paths: pathsIn(root, one.Function.Command)}
		if check.Worker.Command == nil && check.Worker.Module == "" {
			if entry.HTTP != nil {
				return nil, fmt.Errorf(`%s: checks.%d.function needs its own "module" or "command", since the entry is a service`, benchmark.ChecksFileName, i)
			}
			check.Worker.Command = entry.Command
		}
		if check.Worker.Command == nil {
			found, err := findBeside(root, fmt.Sprintf("checks.%d.function", i), check.Worker, entry)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", benchmark.ChecksFileName, err)
			}
			functions, check.Worker.Module, check.Paths = append(functions, found), found.Module, []string{found.Path}
		}
		checks = append(checks, check)
	}
	commands, err := commandsOf(root, functions, entry.NodeArgs)
	for i, check := range checks {
		if check.Worker.Command == nil {
			checks[i].Worker.Command = commands[check.Worker.Module]
		}
	}
	return checks, err
}

// pathsIn takes an argument for a path under the root, or a Python module's name.
func pathsIn(root string, command []string) (paths []string) {
	for _, arg := range command {
		path := filepath.Join(root, arg)
		if !filepath.IsLocal(arg) || path == root {
			continue
		}
		if _, err := os.Stat(path); err == nil {
			paths = append(paths, path)
		} else if path, _, err := locate(root, arg); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

// findBeside finds a function other than the entry, by default in the entry's module.
func findBeside(root, key string, f, entry benchmark.Function) (function, error) {
	module := cmp.Or(f.Module, entry.Module)
	path, language, err := locate(root, module)
	if err != nil {
		return function{}, fmt.Errorf("%s.module: %w", key, err)
	}
	// Else the default export would stand in, and the agent would run as its own reset.
	if f.Export == "" && (f.Module == "" || language == python) {
		return function{}, fmt.Errorf(`%s needs "export", the name of its function in %s`, key, module)
	}
	return function{module, f.Export, path, language}, nil
}
