package world

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// request is a call's arguments, in the forms that it is digested and matched in.
type request struct {
	tool     *tool
	args     any
	entities []Entity
	// stableArgs is args without volatile fields.
	stableArgs any
	// Digests are made of exact and of loose, which leaves out volatile fields,
	// cursors and prose. Accepted changes hold those digests, so neither may move.
	exact, loose string

	// filledArgs has the tool's defaults too. meant is that without volatile
	// fields and idle nulls. filled and stable are their canonical forms.
	filledArgs, meant any
	filled, stable    string
	// gist also leaves out cursors and wording. It includes the tool and the
	// entities, so that no form of matching crosses either.
	gist     string
	passages map[string]*passage
}

func newRequest(t *tool, args any) request {
	r := request{tool: t, args: args, entities: t.entitiesIn(args), stableArgs: t.withoutVolatile(args), exact: jsonvalue.Canonical(args)}
	r.loose = fmt.Sprintf("%q %q %s", t.recordedName, r.entities, jsonvalue.Canonical(t.withoutProse(r.stableArgs)))

	r.filledArgs = t.withDefaults(args)
	r.meant = t.withoutVolatile(t.withoutNulls(r.filledArgs))
	r.filled, r.stable = jsonvalue.Canonical(r.filledArgs), jsonvalue.Canonical(r.meant)
	rest, passages := t.withoutWording(r.meant)
	r.gist, r.passages = fmt.Sprintf("%q %q %s", t.recordedName, t.entitiesIn(r.filledArgs), jsonvalue.Canonical(rest)), passages
	return r
}

// parseRequest reads a call that was made under any of its tool's names.
func (w *World) parseRequest(name string, raw jsontext.Value) (request, error) {
	args, err := parseArgs(raw)
	if err != nil {
		return request{}, errors.New("args is not valid JSON")
	}
	// The MCP proxy puts its prefix before a method's name too, and traces do not.
	if _, isDeclared := w.manifest.Tools[name]; !isDeclared && strings.HasSuffix(name, genai.ResourceRead) && w.byTool[name] == nil {
		return newRequest(w.tool(genai.ResourceRead), args), nil
	}
	// A function runs only under a name that the manifest says may run.
	if w.tool(name).runsLive() && !RunsLive(name, w.manifest) {
		return newRequest(newTool(name, w.manifest.Tools[name]), args), nil
	}
	t := w.tool(name)
	return newRequest(t, w.asRecordedText(t, w.respelt(name, args))), nil
}

// parseArgs reads arguments, taking none to be an empty object.
func parseArgs(raw jsontext.Value) (any, error) {
	if len(raw) == 0 || raw.Kind() == 'n' {
		return map[string]any{}, nil
	}
	return jsonvalue.Parse(raw)
}
