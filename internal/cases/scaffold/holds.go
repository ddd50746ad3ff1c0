package scaffold

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/cases/scaffold/codebase"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/world"
)

// certainty is how sure the source makes it that a tool is held.
type certainty int

const (
	notHeld certainty = iota
	unsure
	held
)

var (
	// builtIn are the tools that a provider runs or that carry a structured answer. Unless one was called as a tool, it has no function here.
	builtIn = regexp.MustCompile(`^(web_search|web_fetch|file_search|code_interpreter|code_execution|image_generation|google_search|url_context|` +
		`final_result|set_model_response)(_\w+)?$`)
	// sdkHandOff is how the OpenAI Agents SDK describes one.
	sdkHandOff = regexp.MustCompile(`^Handoff to the .* agent to handle the request`)
)

// holds sorts the recordings' tools, and the manifest's, by what a run would do with them.
func (s *setup) holds() (h Holds) {
	adapted, byHand, proxied := s.adapterHolds(), s.handHolds(), s.proxyHolds()
	direct := func(name string) certainty { return max(adapted(name), byHand(name), proxied(name)) }
	for _, name := range s.toolsWithCode() {
		certain := max(direct(name), s.heldByCallers(name, direct))
		delegates := s.manifest.Tools[name].Kind == benchmark.Agent && byHand(name) != held && proxied(name) == notHeld
		if delegates {
			certain = min(certain, unsure) // an adapter lets its function run
		}
		switch {
		case world.RunsLive(name, s.manifest):
			h.Live = append(h.Live, name)
		case delegates && s.holdsToolsOf(name, direct):
			h.SubAgents = append(h.SubAgents, name)
		case certain == held:
			h.Held = append(h.Held, name)
		case certain == unsure:
			h.Unsure = append(h.Unsure, name)
		default:
			h.NotHeld = append(h.NotHeld, name)
		}
	}
	return h
}

// toolsWithCode lists, under today's names, the tools that have a function of the project's or of a server behind them.
func (s *setup) toolsWithCode() []string {
	names := slices.Collect(maps.Keys(s.manifest.Tools))
	for name, tool := range s.Usage.tools {
		isFrameworks := tool.isProviders || builtIn.MatchString(name) && tool.isBuiltInShape(name) || sdkHandOff.MatchString(tool.definition.Description)
		if (tool.calls > 0 || !isFrameworks) && s.Usage.kindOf(name) != benchmark.HandOff {
			names = append(names, name)
		}
	}
	for i, name := range names {
		names[i] = s.manifest.Names(name)[0]
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return s.manifest.Tools[name].Kind == benchmark.HandOff || s.isOnlyASchema(name)
	})
}

// isBuiltInShape tells a provider's web_search from a function of that name, which has parameters.
func (t *toolUsage) isBuiltInShape(name string) bool {
	return strings.HasPrefix(name, "final_result") || name == "set_model_response" || !strings.Contains(string(t.definition.Schema), `"properties"`)
}

// heldByCallers covers a tool that only sub-agents have: if those are answered as a whole, it is never reached.
func (s *setup) heldByCallers(name string, direct func(string) certainty) certainty {
	tool := s.Usage.tools[name]
	if tool == nil || tool.callers[""] || s.adapterEntry() != nil {
		return notHeld
	}
	certain := held
	for caller := range tool.callers {
		if certain = min(certain, direct(caller)); world.RunsLive(caller, s.manifest) {
			return notHeld
		}
	}
	return certain
}

// holdsToolsOf reports whether all that a sub-agent calls or is offered is held.
func (s *setup) holdsToolsOf(agent string, direct func(string) certainty) bool {
	return !slices.ContainsFunc(s.toolsWithCode(), func(name string) bool {
		inner := s.Usage.tools[name]
		return inner != nil && inner.callers[agent] && direct(name) != held && s.manifest.Tools[name].Kind != benchmark.Agent
	})
}

var wrappers = map[string]string{codebase.Go: "seam.Tool", codebase.Node: "wrap(tools) or tracedTool(name, fn)", codebase.Python: "@benchcol_seam.tool"}

func (s *setup) adviseOnHolds(p parts) {
	h := s.result.Holds
	isNew := slices.Contains(s.result.Written, p.seam) && s.Usage.recordings == 0 && s.adapterEntry() == nil
	switch {
	case s.language == "":
	case len(h.NotHeld)+len(h.Unsure) == 0 && !isNew:
		if p.adapter != "" && s.adapterEntry() == nil && s.needsSteering() {
			s.next("make the entry with entry(agent) from %s, unless yours starts with input.agent and replays each decision() itself", p.adapter)
		}
	case s.Language == NoSeam:
		s.next("put `benchcol mcp --` before the command of each MCP server, and run `benchcol init --seam none` again to check")
	case p.adapter != "" && s.entry != nil && isUnfilled(s.entry):
		s.next("run `benchcol init` again to check that entry() holds every tool")
	case len(h.NotHeld) == 0 && !isNew:
		s.next("make sure that each call of %s goes through %s from %s", strings.Join(h.Unsure, ", "), wrappers[s.language], p.seam)
	case p.adapter != "":
		s.next("make the entry with entry(agent) from %s, which holds every tool, or wrap each with %s from %s. Then run `benchcol init` again to check",
			p.adapter, wrappers[s.language], p.seam)
	default:
		s.next("wrap every tool with %s from %s, and run `benchcol init` again to check", wrappers[s.language], p.seam)
	}
}
