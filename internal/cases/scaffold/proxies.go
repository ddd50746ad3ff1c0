package scaffold

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/cases/scaffold/codebase"
)

var (
	proxyCommand = regexp.MustCompile(`benchcol["'][^()]{0,80}?["']mcp["']|benchcol mcp (--|[^\n]* --)`)
	mcpServer    = regexp.MustCompile(`\b(McpServer|FastMCP|MCPServer|mcp\.NewServer)\(|\bListToolsRequestSchema\b|\.list_tools\(\)\s*async def`)
)

// proxyHolds is sure of a tool only if a server of the project's has it, and every command that starts that server is the proxy's.
func (s *setup) proxyHolds() func(tool string) certainty {
	var hasProxy bool
	var commands string // those of the proxy that the entry loads
	var clients []*codebase.File
	if s.entry != nil {
		clients = ownFiles(s.project, s.entry)
	}
	for _, file := range slices.Concat(s.project.Sources, s.project.Texts) {
		for _, at := range proxyCommand.FindAllStringIndex(file.Text, -1) {
			isCode := file.Language == "" || strings.TrimSpace(file.Whole().Code()[max(0, at[0]-1):at[1]]) != ""
			hasProxy = hasProxy || isCode && !strings.HasSuffix(file.Path, ".md")
			if command, _, _ := strings.Cut(file.Text[at[1]:], "]"); isCode && slices.Contains(clients, file) {
				commands += command
			}
		}
	}
	return func(tool string) certainty {
		if !hasProxy {
			return notHeld
		}
		certain := unsure
		for _, file := range s.project.Sources {
			if !strings.Contains(file.Text, tool) {
				continue
			}
			server := path.Base(file.Path)
			proxied, started := strings.Count(commands, server), 0
			for _, client := range clients {
				started += strings.Count(client.Text, server+`"`) + strings.Count(client.Text, server+`'`)
			}
			if mcpServer.MatchString(file.Whole().Code()) {
				if proxied == 0 || started != proxied {
					return unsure
				}
				certain = held
			} else if slices.Contains(clients, file) && len(namers(file.Statements(), tool)) > 0 {
				return unsure // the agent may have a tool of its own by this name
			}
		}
		return certain
	}
}
