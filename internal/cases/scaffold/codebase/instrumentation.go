package codebase

import (
	"regexp"
	"slices"
	"strings"
)

// Instrumentation is the code that makes the agent emit spans.
type Instrumentation struct {
	File *File
	// Start is the function to call, if importing the file is not enough.
	Start *Statement
	// Hooks marks one that instruments a library. Any other only sets OpenTelemetry up.
	Hooks bool
	// IsApart marks a module of its own, which an entry can import without starting the application.
	IsApart bool
}

var (
	// tracingWords spare most files the patterns below.
	tracingWords = strings.Fields("nstrument registerTelemetry raceloop openlit NodeSDK registerOTel TracerProvider tracer_provider logfire")
	// setUpName keeps an entry from importing or calling what only happens to trace, among other things.
	setUpName = regexp.MustCompile(`(?i)instrument|telemetry|trac(e|ing)|otel|observ|monitor|logfire|phoenix|langfuse|arize|set_?up|bootstrap|configure|register|init($|[^_]|_[a-z])`)
	// instruments hooks a framework or a model's client. provides only sets OpenTelemetry up, which a run does itself.
	instruments = regexp.MustCompile(`\b(registerTelemetry(Integration)?|registerInstrumentations|manuallyInstrument|\w+Instrument(ation|or)|` +
		`instrument_(all|pydantic_ai|openai\w*|anthropic)|Traceloop\.init|traceloop\.initialize|openlit\.init)\(|\bauto_instrument\s*=\s*True`)
	provides = regexp.MustCompile(`\b(NodeSDK|registerOTel|\w*TracerProvider|set_tracer_provider|logfire\.configure)\(`)
	starts   = regexp.MustCompile(`(?m)^(void |await )?main\(|\.listen\(|\b(asyncio|uvicorn|app)\.run\(|(^|[^\w.])input\(|\bcreateInterface\(|\.(run_sync|launch)\(|\bst\.chat_input\(`)
	serves   = regexp.MustCompile(`\b(FastAPI|Flask|express|Hono|[fF]astify|createServer)\(|__name__\s*==`)
)

// StartsWorkOnImport reports whether importing the file seems to start a server or a conversation.
func (f *File) StartsWorkOnImport() bool {
	return slices.ContainsFunc(f.Statements(), func(s *Statement) bool { return s.RunsOnImport() && starts.MatchString(s.Code()) })
}

// InstrumentationFor finds the set-up that suits an agent's file best, or gives nil. That file may be nil.
func (p *Project) InstrumentationFor(agent *File, language string) (best *Instrumentation) {
	var bestRank []int
	var agentLoads []*File
	if agent != nil {
		agentLoads = agent.Loads()
	}
	for _, file := range p.In(language) {
		if !slices.ContainsFunc(tracingWords, func(word string) bool { return strings.Contains(file.Text, word) }) {
			continue
		}
		found := instrumentationIn(file)
		if found == nil {
			continue
		}
		loads, isLoaded := file.Loads(), slices.Contains(agentLoads, file)
		found.IsApart = found.IsApart && !slices.Contains(loads, agent) && (isLoaded || setUpName.MatchString(file.Path))
		isNear := agent == nil || p.PackageOf(file.Dir(), language).Dir == p.PackageOf(agent.Dir(), language).Dir
		rank := []int{Rank(isNear || isLoaded), Rank(found.Hooks), Rank(isLoaded), Rank(found.IsApart), len(loads)}
		if slices.Compare(rank, bestRank) > 0 {
			best, bestRank = found, rank
		}
	}
	return best
}

// Rank makes a truth value a part of a key to sort by.
func Rank(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func instrumentationIn(file *File) *Instrumentation {
	pattern := instruments
	if !pattern.MatchString(file.Whole().Code()) {
		pattern = provides
	}
	if !pattern.MatchString(file.Whole().Code()) {
		return nil
	}
	setsUp := func(from *Statement) bool {
		for statement := range (Walk{Amendments: true}).From(from) {
			if statement.File == file && pattern.MatchString(statement.Code()) {
				return true
			}
		}
		return false
	}
	found := &Instrumentation{File: file, Hooks: pattern == instruments, IsApart: !file.StartsWorkOnImport() && !serves.MatchString(file.Whole().Code())}
	if slices.ContainsFunc(file.Statements(), func(s *Statement) bool { return s.RunsOnImport() && setsUp(s) }) {
		return found
	}
	// Of functions that call each other, take the outermost.
	for _, statement := range file.Statements() {
		if statement.IsFunction && statement.ExportedAs() != "" && statement.Required() == 0 && statement.Name[0] != '_' && setUpName.MatchString(statement.Name) && setsUp(statement) &&
			(found.Start == nil || (Walk{}).From(statement)[found.Start]) {
			found.Start = statement
		}
	}
	found.IsApart = found.IsApart && found.Start != nil
	return found
}
