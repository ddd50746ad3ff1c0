package codebase

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Route is where a service takes a user's message.
type Route struct {
	Path string
	File *File
	// StreamsUIMessages says that the file answers as the AI SDK's chat route does.
	StreamsUIMessages bool
}

var (
	// postRoute has no call of a client's, such as axios.post, before it.
	postRoute = regexp.MustCompile(`(?:\b(?:app|api|r|e|mux|router|server|fastify|http)\.(?:post|Post|POST|route|HandleFunc|createContext)\(|PostMapping\(|\.(?:url|pathname|path) *===?)` +
		`\s*["'` + "`" + `](?:POST )?(/[\w/.-]*)["'` + "`]")
	chatPath   = regexp.MustCompile(`(?i)/(chat|chat/completions|chat/stream|messages?|ask|agent|assistant)/?$`)
	nextRoute  = regexp.MustCompile(`^(?:src/)?app(/[\w/()-]+)/route\.[jt]s$`)
	routeGroup = regexp.MustCompile(`/\([^/]*\)`)
	uiStream   = regexp.MustCompile(`UIMessageStream|AgentUIStream`)
)

// ChatRoute finds a route that is named for chat. It gives nil if there is none, and knows no prefix that a router is mounted at.
func (p *Project) ChatRoute() *Route {
	for _, file := range p.Code() {
		var paths []string
		if match := nextRoute.FindStringSubmatch(file.Path); match != nil && file.Exports("POST") {
			paths = append(paths, routeGroup.ReplaceAllString(match[1], ""))
		}
		for _, match := range postRoute.FindAllStringSubmatch(file.Text, -1) {
			paths = append(paths, match[1])
		}
		if at := slices.IndexFunc(paths, chatPath.MatchString); at >= 0 {
			return &Route{Path: paths[at], File: file, StreamsUIMessages: uiStream.MatchString(file.Text)}
		}
	}
	return nil
}

var pythonApp = regexp.MustCompile(`(?m)^(\w+)(?:: *\w+)? *= *(?:\w+\.)?(FastAPI|Flask)\(`)

// StartCommand gives what starts the service at the root, or nil if that is not obvious.
func (p *Project) StartCommand() []string {
	route := p.ChatRoute()
	isIn := func(language string) bool { return route == nil || route.File.Language == language }
	if isIn(Node) && p.script("start") != "" {
		return []string{"npm", "start"}
	}
	python := "python3"
	if p.Exists(".venv/bin/python") {
		python = ".venv/bin/python"
	}
	for _, file := range p.Sources {
		switch match := pythonApp.FindStringSubmatch(file.Text); {
		case !isIn(file.Language):
		case file.Language == Go && p.Exists("go.mod") && strings.Contains(file.Text, "\nfunc main()") && strings.Contains(file.Text, "ListenAndServe("):
			return []string{"go", "run", strings.TrimSuffix("./"+file.Dir(), "/.")}
		case file.Language == Python && match != nil && file.ImportRoot() == ".":
			app := strings.ReplaceAll(strings.TrimSuffix(file.Path, ".py"), "/", ".") + ":" + match[1]
			if match[2] == "Flask" {
				return []string{python, "-m", "flask", "--app", app, "run", "--port", "${PORT}"}
			}
			return []string{python, "-m", "uvicorn", app, "--port", "${PORT}"}
		}
	}
	return nil
}

func (p *Project) script(name string) string {
	if file := p.File("package.json"); file != nil {
		return gjson.Get(file.Text, "scripts").Map()[name].Str
	}
	return ""
}

// ScriptOf gives the line of package.json that a command runs, or else the command itself.
func (p *Project) ScriptOf(command []string) string {
	if len(command) < 2 || !slices.Contains([]string{"npm", "pnpm", "yarn"}, path.Base(command[0])) {
		return strings.Join(command, " ")
	}
	name := command[1]
	if name == "run" && len(command) > 2 {
		name = command[2]
	}
	if before := p.script("pre" + name); before != "" {
		return before + " && " + p.script(name)
	}
	return p.script(name)
}
