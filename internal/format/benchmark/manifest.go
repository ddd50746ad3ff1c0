package benchmark

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/benchcol/benchcol/internal/base/textfile"
)

// ManifestName is the manifest's file name in the repository root.
const ManifestName = "otis-benchmark.json"

const (
	manifestVersion        = 1
	defaultEndStateTimeout = 30 * time.Second
	maxEndStateTimeout     = time.Hour
)

// Manifest holds the facts about the agent's code that a run needs.
type Manifest struct {
	Schema            string              `json:"$schema,omitzero"`
	ManifestVersion   int                 `json:"manifestVersion"`
	Seam              Seam                `json:"seam,omitzero" jsonschema:"With model, the runner holds the tools at the model's API, and the agent needs no change."`
	Entry             Function            `json:"entry" jsonschema:"The agent, as a service, a worker's command or a function from messages to a turn."`
	EndState          *Function           `json:"endState,omitzero" jsonschema:"Reads the touched entities back after a turn."`
	EndStateTimeoutMs int                 `json:"endStateTimeoutMs,omitzero"`
	Harness           []string            `json:"harness,omitzero" jsonschema:"Globs of the prompts, tool definitions and code that the harness hash covers."`
	HarnessPackages   []string            `json:"harnessPackages,omitzero" jsonschema:"Further packages whose installed versions are in the harness hash."`
	Agents            map[string][]string `json:"agents,omitzero" jsonschema:"Each nested agent's globs, by its name."`
	Tools             map[string]Tool     `json:"tools,omitzero" jsonschema:"A tool that is not named here is a read or a write by its leading verb."`
	MCPServers        []MCPServer         `json:"mcpServers,omitzero" jsonschema:"MCP servers on streamable HTTP, which each worker reaches through a proxy of the runner's."`
	Stores            []Store             `json:"stores,omitzero" jsonschema:"State that the agent reads outside the seam. With any, cases run one at a time."`
}

// Seam says where the tools are held, beside those that the agent's code wraps.
type Seam string

// SeamModel holds every tool that the model asks for.
const SeamModel Seam = "model"

// Function is code of the user's that a worker runs. Outside of entry, a
// function with no Command runs in the entry's worker.
type Function struct {
	Command  []string   `json:"command,omitzero" jsonschema:"A program that speaks the worker protocol, and its arguments."`
	Module   string     `json:"module,omitzero" jsonschema:"A JavaScript, TypeScript or Python file, from the repository's root."`
	Export   string     `json:"export,omitzero" jsonschema:"The function's name. By default the default export, or run_turn in Python."`
	NodeArgs []string   `json:"nodeArgs,omitzero" jsonschema:"Flags for node, for every module that it runs."`
	HTTP     *HTTPEntry `json:"http,omitzero" jsonschema:"In the entry, an agent that is an HTTP service."`
}

// Program is the command line that the manifest gives a function, if any, with its key.
func (f Function) Program() (key string, command []string) {
	if f.HTTP != nil {
		return "http.start", f.HTTP.Start
	}
	return "command", f.Command
}

// Store is state that the agent reads outside the seam.
type Store struct {
	Name  string    `json:"name"`
	Reset *Function `json:"reset" jsonschema:"Restores the store before each case run."`
}

// ToolKind decides how the world answers a tool.
type ToolKind string

// The kinds of tool.
const (
	Read          ToolKind = "read"
	Write         ToolKind = "write"
	Retrieval     ToolKind = "retrieval"
	Live          ToolKind = "live"
	NeverFakeable ToolKind = "never_fakeable"
	HandOff       ToolKind = "handoff"
	Agent         ToolKind = "agent"
)

// Approximation is how far a call may differ from the recorded one.
type Approximation string

// The settings of Tool.Approximate. Unset forgives volatile fields and prose.
const (
	ApproximateNearest Approximation = "nearest"
	ApproximateOff     Approximation = "off"
)

// Tool is what the manifest says of one tool.
type Tool struct {
	Kind        ToolKind      `json:"kind,omitzero" jsonschema:"read and write are answered from the recording, never_fakeable is refused, and live runs for real, as do handoff, and retrieval with a snapshot. agent is a sub-agent, whose own calls are answered."`
	Entities    []EntityArg   `json:"entities,omitzero" jsonschema:"What the tool touches, each with the argument that carries its id."`
	Agency      string        `json:"agency,omitzero" jsonschema:"Whether the agent may act, or must confirm first."`
	Index       *Index        `json:"index,omitzero" jsonschema:"The pinned data behind a retrieval tool."`
	IgnoreArgs  []string      `json:"ignoreArgs,omitzero" jsonschema:"Arguments that may differ from the recording."`
	Approximate Approximation `json:"approximate,omitzero" jsonschema:"nearest answers with the most similar recorded call, and off only with an exact one."`
	RenamedFrom string        `json:"renamedFrom,omitzero" jsonschema:"The name that recordings have for this tool."`
	RenamedArgs Renames       `json:"renamedArgs,omitzero" jsonschema:"Each renamed argument's new dot path, with its old name."`
}

// IsRenamed reports whether the tool, or one of its arguments, had another name.
func (t Tool) IsRenamed() bool {
	return t.RenamedFrom != "" || len(t.RenamedArgs) > 0
}

// EntityArg is the dot path of the argument that carries an entity's id.
type EntityArg struct {
	Type  string `json:"type"`
	IDArg string `json:"idArg"`
}

// Index pins the data behind a retrieval tool.
type Index struct {
	Snapshot string `json:"snapshot"`
}

// EndStateTimeout is how long the end-state read may take.
func (m *Manifest) EndStateTimeout() time.Duration {
	if m.EndStateTimeoutMs == 0 {
		return defaultEndStateTimeout
	}
	return time.Duration(m.EndStateTimeoutMs) * time.Millisecond
}

// LoadManifest reads the manifest in root. A missing one is fs.ErrNotExist.
func LoadManifest(root string) (*Manifest, error) {
	path := filepath.Join(root, ManifestName)
	data, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w; it names your agent's entry point and tools, and `benchcol init` drafts it", path, fs.ErrNotExist)
	}
	if err != nil {
		return nil, err
	}
	manifest, err := ParseManifest(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return manifest, nil
}

// ParseManifest reads a manifest strictly, since a typo that was passed over
// could change which tools run.
func ParseManifest(data []byte) (*Manifest, error) {
	if err := checkVersion(data, "manifestVersion", manifestVersion); err != nil {
		return nil, err
	}
	var manifest Manifest
	if err := decodeStrict(data, &manifest); err != nil {
		return nil, err
	}
	if err := manifest.validate(); err != nil {
		return nil, err
	}
	manifest.inherit()
	return &manifest, nil
}

func (m *Manifest) validate() error {
	var errs []error
	if m.ManifestVersion != manifestVersion {
		errs = append(errs, fmt.Errorf("manifestVersion must be %d", manifestVersion))
	}
	if m.Entry.Command == nil && m.Entry.Module == "" && m.Entry.HTTP == nil {
		errs = append(errs, errors.New(`entry needs "command", such as ["go", "run", "./agent"], "module" or "http"`))
	}
	errs = append(errs, oneOf("seam", m.Seam, SeamModel), m.Entry.validate("entry"), m.EndState.validate("endState"),
		m.EndState.validateBesideService("endState", m.Entry))
	if limit := int(maxEndStateTimeout.Milliseconds()); m.EndStateTimeoutMs < 0 || m.EndStateTimeoutMs > limit {
		errs = append(errs, fmt.Errorf("endStateTimeoutMs is %d, and must be from 1 to %d", m.EndStateTimeoutMs, limit))
	}
	for _, name := range slices.Sorted(maps.Keys(m.Tools)) {
		errs = append(errs, m.Tools[name].validate("tools."+name))
	}
	errs = append(errs, m.validateRenames(), m.validateMCPServers())
	named := map[string]bool{}
	for i, store := range m.Stores {
		path := fmt.Sprintf("stores.%d", i)
		switch {
		case store.Name == "" || store.Reset == nil:
			errs = append(errs, fmt.Errorf(`%s needs "name" and "reset"`, path))
		case named[store.Name]:
			errs = append(errs, fmt.Errorf("%s.name: store %q is declared twice", path, store.Name))
		}
		named[store.Name] = true
		errs = append(errs, store.Reset.validate(path+".reset"), store.Reset.validateBesideService(path+".reset", m.Entry))
	}
	return errors.Join(errs...)
}

func (f *Function) validate(path string) error {
	switch {
	case f != nil && f.NodeArgs != nil && (path != "entry" || f.Module == ""):
		return fmt.Errorf(`%s.nodeArgs belongs in an entry that has "module"`, path)
	case f != nil && f.HTTP != nil && path != "entry":
		return fmt.Errorf("%s.http belongs in the entry", path)
	case f != nil && f.HTTP != nil && (f.Command != nil || f.Module != "" || f.Export != ""):
		return errors.New(`entry has "http" beside "command", "module" or "export": keep one`)
	case f != nil && f.HTTP != nil:
		return f.HTTP.validate()
	case f == nil || f.Command == nil:
		return nil
	case f.Module != "":
		return fmt.Errorf(`%s has both "command" and "module": keep one`, path)
	case len(f.Command) == 0 || f.Command[0] == "":
		return fmt.Errorf("%s.command must start with a program", path)
	}
	return nil
}

func (t Tool) validate(path string) error {
	errs := []error{
		oneOf(path+".kind", t.Kind, Read, Write, Retrieval, Live, NeverFakeable, HandOff, Agent),
		oneOf(path+".agency", t.Agency, "act", "confirm"),
		oneOf(path+".approximate", t.Approximate, ApproximateNearest, ApproximateOff),
	}
	if t.Index != nil && t.Kind != Retrieval {
		errs = append(errs, fmt.Errorf(`%s.index needs "kind": "retrieval"`, path))
	}
	for i, entity := range t.Entities {
		if entity.Type == "" || !isDotPath(entity.IDArg) {
			errs = append(errs, fmt.Errorf(`%s.entities.%d needs "type", and "idArg" as a dot path such as "order.id"`, path, i))
		}
	}
	for i, ignored := range t.IgnoreArgs {
		if !isDotPath(ignored) {
			errs = append(errs, fmt.Errorf("%s.ignoreArgs.%d is %q, which is not a dot path", path, i, ignored))
		}
	}
	return errors.Join(errs...)
}

func isDotPath(path string) bool {
	return !slices.Contains(strings.Split(path, "."), "")
}
