package scaffold

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// ServiceFlags say of a service what init cannot find. URL may be only a path.
type ServiceFlags struct{ Start, URL, Format, Body, Answer string }

func (f ServiceFlags) isGiven() bool { return f != ServiceFlags{} }

// service is a drafted entry, with where it came from.
type service struct {
	benchmark.HTTPEntry
	// routeIn is the file that showed the route, if the source did. isGuessed says that nothing showed the body.
	routeIn   string
	isGuessed bool
}

const ownPort = "http://127.0.0.1:${PORT}"

// findService goes by the flags, then by what capture saw, then by the source.
func (s *setup) findService() (found service) {
	flags, route := s.Service, s.project.ChatRoute()
	switch {
	case s.Captured.Service != nil:
		found.HTTPEntry = s.Captured.Service.Entry
	case flags.URL == "" && route != nil:
		found.URL, found.routeIn = ownPort+route.Path, route.File.Path
	}
	if strings.HasPrefix(flags.URL, "/") {
		flags.URL = ownPort + flags.URL
	}
	found.URL = cmp.Or(flags.URL, found.URL)
	if flags.Format != "" && benchmark.Format(flags.Format) != found.Format {
		found.Format, found.Body, found.Answer, found.Event = benchmark.Format(flags.Format), nil, "", ""
	}
	switch {
	case found.Format != "":
	case flags.Answer == "" && flags.Body == "" && strings.HasSuffix(found.URL, "/chat/completions"):
		found.Format = benchmark.FormatOpenAI
	case flags.Answer == "" && flags.Body == "" && route != nil && route.StreamsUIMessages && strings.HasSuffix(found.URL, route.Path):
		found.Format = benchmark.FormatAISDK
	default:
		found.Format = benchmark.FormatTemplate
	}
	if found.Answer = cmp.Or(flags.Answer, found.Answer); flags.Body != "" {
		found.Body = jsontext.Value(flags.Body)
	} else if found.Format == benchmark.FormatTemplate && found.Body == nil {
		found.Body, found.isGuessed = jsontext.Value(`{"message":"${MESSAGE}"}`), true
	}
	origin, _ := found.Origin(1)
	switch {
	case flags.Start != "":
		found.Start = commandOf(flags.Start)
	case s.Captured.Command != nil && (origin == nil || benchmark.IsLoopback(origin.Hostname())):
		found.Start = s.Captured.Command
	case found.TakesPort():
		found.Start = s.project.StartCommand()
	}
	return found
}

var shellSyntax = regexp.MustCompile(`^\s*\w+=|[|&;<>()$'"\\*~` + "`]")

// commandOf leaves to a shell what needs one.
func commandOf(line string) []string {
	if shellSyntax.MatchString(strings.ReplaceAll(line, benchmark.PlacePort.String(), "")) {
		return []string{"sh", "-c", line}
	}
	return strings.Fields(line)
}

var overridingDotenv = regexp.MustCompile(`load_dotenv\(.*override *= *True|(?s:dotenv.*\bconfig\(\s*\{[^}]*override: *true)|godotenv\.Overload\(`)

var builtProgram = regexp.MustCompile(`\b(dist|build|target|bin|out)/|\.jar\b|\bnext start\b`)

func (s *setup) describeService(found service) {
	sentence := "Found a service at " + found.URL
	if found.routeIn != "" {
		sentence += " in " + found.routeIn
	}
	if found.Start != nil {
		sentence += ", started by " + terminal.Command(found.Start...)
	}
	s.result.found = append(s.result.found, sentence, "Its tools are held at the model's API, so its code stays as it is")

	learned := s.Captured.Service
	if found.isGuessed {
		s.next("correct entry.http.body and add entry.http.answer in %s (docs/services.md): nothing shows the form of the request. `benchcol capture --port` learns it",
			benchmark.ManifestName)
	} else if learned != nil && learned.LacksAnswer && found.Format == benchmark.FormatTemplate && found.Answer == "" {
		s.next("add entry.http.answer to %s: capture did not find the model's answer in the reply", benchmark.ManifestName)
	}
	if learned != nil && len(learned.LeftOut) > 0 {
		s.next("add to entry.http what the service needs of these, whose values capture did not keep: %s", strings.Join(learned.LeftOut, ", "))
	}
	if learned != nil && slices.Contains(learned.LeftOut, "the header Authorization") {
		s.next(`for a token, export it and put "headers": {"Authorization": "Bearer ${env:NAME}"} in entry.http`)
	}
	for _, file := range s.project.Code() {
		if overridingDotenv.MatchString(file.Text) {
			s.next("take override out where %s loads .env: a base URL in that file would take the model's calls past benchcol, and the first case's tools would run for real", file.Path)
		}
	}
	if learned == nil && found.Start != nil && found.TakesPort() && !strings.Contains(strings.Join(found.Start, " "), benchmark.PlacePort.String()) {
		s.next("check that the service listens on the port in the variable PORT, or write its own in entry.http.url")
	}
	if script := s.project.ScriptOf(found.Start); builtProgram.MatchString(script) && !strings.Contains(script, "&&") {
		s.next("build before each run: the start command runs a program that was built earlier, so a change to the source alone is not tested")
	}
}
