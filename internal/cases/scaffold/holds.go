package scaffold

import (
	"cmp"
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
		switch certain := max(direct(name), s.heldByCallers(name, direct)); {
		case world.RunsLive(name, s.manifest):
			h.Live = append(h.Live, name)
		case s.manifest.Tools[name].Kind == benchmark.Agent && adapted(name) == held && byHand(name) != held:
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
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return s.manifest.Tools[name].Kind == benchmark.HandOff })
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

// partCalled gives the part of benchcol's that a dotted name is from, and its name there. A
// module of the project's may have passed it on.
func (s *setup) partCalled(file *codebase.File, dotted string) (part, name string) {
	const mostForwards = 3
	for range mostForwards {
		module, name := file.Origin(dotted)
		if inner, rest, isDotted := strings.Cut(name, "."); isDotted && partNamed(inner) != "" {
			return partNamed(inner), rest
		}
		switch resolved := file.Resolve(module); {
		case module == "":
			return "", ""
		case slices.Contains(s.project.Vendored, resolved):
			return partIn(resolved), name
		case resolved == nil || partNamed(module) != "":
			return partNamed(module), name
		default:
			file, dotted = resolved, name
		}
	}
	return "", ""
}

// entryStatement is nil for a program, and for an entry that is not filled in.
func (s *setup) entryStatement() *codebase.Statement {
	if s.entry == nil || s.language == codebase.Go || isUnfilled(s.entry) || s.manifest.Entry.Command != nil {
		return nil
	}
	name := cmp.Or(s.manifest.Entry.Export, entryNames[s.language])
	if s.isKept && s.language == codebase.Node {
		name = cmp.Or(s.manifest.Entry.Export, "default")
	}
	return s.entry.Export(name)
}

var holdingAll = strings.Fields("entry hold_tools holdTools")

// adapterEntry finds the call by which the manifest's entry has an adapter hold every tool.
func (s *setup) adapterEntry() *codebase.Call {
	var found []codebase.Call
	if s.entryStatement() == nil {
		return nil
	}
	for statement := range (codebase.Walk{}).From(s.roots(s.entry.Statements())...) {
		for _, call := range statement.Calls() {
			if part, name := s.partCalled(call.File, call.Callee); slices.Contains(holdingAll, name) && part != "" && part != seamPart {
				found = append(found, call)
			}
		}
	}
	if len(found) == 0 {
		return nil
	}
	first := slices.MinFunc(found, func(a, b codebase.Call) int { return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), a.Start-b.Start) })
	return &first
}

var (
	// toolRunners are what makes LangChain run a tool, and langChainTool is how its tools are defined.
	toolRunners   = regexp.MustCompile(`\b(ToolNode|tool_node|create_?(?i:(react_?|deep_?)?agent)|create_?[sS]upervisor|AgentExecutor)\b`)
	langChainTool = regexp.MustCompile(`(^|[^\w.])(@tool\b|tool\()|\b(Dynamic)?(Structured|Base|Dynamic)Tool\b|\bBaseRetriever\b`)
	// ownLoop is a client's raw tool calls, which no framework sees.
	ownLoop = regexp.MustCompile(`\.function\.(name|arguments)\b|\b(chat\.completions|messages|responses)\.create\(`)
)

// adapterHolds knows that an adapter holds the tools that its own framework runs, and no others.
func (s *setup) adapterHolds() func(tool string) certainty {
	call := s.adapterEntry()
	if call == nil {
		return func(string) certainty { return notHeld }
	}
	part, _ := s.partCalled(call.File, call.Callee)
	reach := slices.Collect(maps.Keys(codebase.Walk{Amendments: true}.From(s.roots(s.loadedStatements())...)))
	has := func(pattern *regexp.Regexp, statements []*codebase.Statement) bool {
		return slices.ContainsFunc(statements, func(statement *codebase.Statement) bool { return pattern.MatchString(statement.Code()) })
	}
	return func(tool string) certainty {
		usage, naming := cmp.Or(s.Usage.tools[tool], &toolUsage{}), namers(reach, tool)
		isForeign := slices.ContainsFunc(naming, func(statement *codebase.Statement) bool {
			other := codebase.FrameworkOf([]*codebase.File{statement.File})
			return other != nil && other.ID != part && (other.ID != codebase.AISDK || part != codebase.Mastra)
		})
		switch {
		case isForeign, has(ownLoop, naming), usage.isRetriever && part != codebase.LangGraph:
			return unsure
		case part == codebase.LangGraph && !usage.isRetriever && !has(toolRunners, reach) && !has(langChainTool, naming):
			return unsure
		}
		return held
	}
}

// namers are the statements that declare a tool's name, or have it as a string.
func namers(statements []*codebase.Statement, tool string) []*codebase.Statement {
	return slices.DeleteFunc(slices.Clone(statements), func(statement *codebase.Statement) bool {
		return statement.Name != tool && !strings.Contains(statement.Text(), `"`+tool+`"`) && !strings.Contains(statement.Text(), `'`+tool+`'`)
	})
}

var wrappers = map[string]string{codebase.Go: "seam.Tool", codebase.Node: "wrap(tools) or tracedTool(name, fn)", codebase.Python: "@benchcol_seam.tool"}

func (s *setup) adviseOnHolds(p parts) {
	h := s.result.Holds
	isNew := slices.Contains(s.result.Written, p.seam) && s.Usage.recordings == 0 && s.adapterEntry() == nil
	switch {
	case len(h.NotHeld)+len(h.Unsure) == 0 && !isNew, s.language == "":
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
