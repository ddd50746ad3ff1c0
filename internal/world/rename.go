package world

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// A world speaks of a renamed tool as its recording does, and translates what
// comes in. So a rename moves no digest, and no field of the ledger.

// respelling is renames of arguments, to be made one after the other.
type respelling []benchmark.Renames

// toCurrent brings up to date the arguments of a call that was made under a name.
func toCurrent(manifest *benchmark.Manifest, name string) (steps respelling) {
	names := manifest.Names(name)
	for _, name := range slices.Backward(names[:slices.Index(names, name)+1]) {
		if renames := manifest.Tools[name].RenamedArgs; len(renames) > 0 {
			steps = append(steps, renames.Inverse())
		}
	}
	return steps
}

func (s respelling) path(path string) string {
	for _, renames := range s {
		path = renames.Path(path)
	}
	return path
}

func (s respelling) args(args any) any {
	for _, renames := range s {
		args = editMembers(args, "", func(path string, object map[string]any) {
			for _, key := range slices.Sorted(maps.Keys(object)) {
				name, renamed := renames[joinPath(path, key)]
				if _, taken := object[name]; renamed && !taken {
					object[name] = object[key]
					delete(object, key)
				}
			}
		})
	}
	return args
}

// recordedTool is the tool with these names, newest first, as the calls spell it.
// What they do not show has its oldest name, under which a change may have been accepted.
func recordedTool(manifest *benchmark.Manifest, names []string, calls []*recordedCall) *tool {
	recordedName, declared := names[len(names)-1], manifest.Tools[names[0]]
	if len(names) == 1 && len(declared.RenamedArgs) == 0 {
		return newTool(recordedName, declared)
	}
	keys := map[string]bool{}
	for _, call := range calls {
		if slices.Contains(names, call.step.Tool) {
			recordedName = call.step.Tool
			args, _ := parseArgs(call.step.Args) // New reports what does not parse
			editMembers(args, "", func(_ string, object map[string]any) {
				for key := range object {
					keys[key] = true
				}
			})
		}
	}
	var back respelling
	for _, name := range names {
		renames := maps.Clone(manifest.Tools[name].RenamedArgs)
		maps.DeleteFunc(renames, func(path, old string) bool { return keys[path[strings.LastIndex(path, ".")+1:]] && !keys[old] })
		back, declared = append(back, renames), declared.Respelt(renames)
	}
	declared.Kind = KindOf(names[0], manifest)
	t := newTool(recordedName, declared)
	t.name, t.toRecorded = names[0], back
	for _, renames := range slices.Backward(back) {
		t.fromRecorded = append(t.fromRecorded, renames.Inverse())
	}
	return t
}

// respelt gives the arguments of a call that was made under a name, as the recording spells them.
func (w *World) respelt(name string, args any) any {
	return w.spellingOf(name).args(args)
}

func (w *World) spellingOf(name string) respelling {
	if t := w.tool(name); t.toRecorded != nil {
		return slices.Concat(toCurrent(w.manifest, name), t.toRecorded)
	}
	return nil
}

// Messages is the recording's, with the calls of earlier turns under today's names.
func (w *World) Messages() (jsontext.Value, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.ContainsFunc(slices.Collect(maps.Values(w.manifest.Tools)), benchmark.Tool.IsRenamed) {
		return w.recording.Messages, nil
	}
	messages, err := w.recording.DecodeMessages()
	if err != nil {
		return nil, err
	}
	for _, message := range messages {
		for i, part := range message.Content {
			if part.ToolName == "" {
				continue
			}
			if args, err := jsonvalue.Parse(part.Input); err == nil {
				if current := toCurrent(w.manifest, part.ToolName).args(args); !jsonvalue.Equal(args, current) {
					message.Content[i].Input = jsonvalue.Encode(current)
				}
			}
			message.Content[i].ToolName = w.tool(part.ToolName).name
		}
	}
	return benchmark.EncodeMessages(messages)
}

// NamesEntity reports whether a recorded call holds an id where the manifest says.
func NamesEntity(manifest *benchmark.Manifest, step benchmark.Step, declared benchmark.EntityArg) bool {
	value, _ := jsonvalue.Parse(step.Args) // what does not parse names nothing
	return len(idsAt(toCurrent(manifest, step.Tool).args(value), strings.Split(declared.IDArg, "."))) > 0
}
