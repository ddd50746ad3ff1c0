package benchmark

import (
	"errors"
	"fmt"
	"regexp"
)

// MCPServer is an MCP server on streamable HTTP.
type MCPServer struct {
	URLVariable string `json:"urlVariable" jsonschema:"The environment variable in which the agent reads the server's URL. A worker gets its proxy's URL there."`
	Prefix      string `json:"prefix,omitzero" jsonschema:"The text that your framework puts before this server's tool names."`
}

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func (m *Manifest) validateMCPServers() error {
	var errs []error
	named := map[string]bool{}
	for i, server := range m.MCPServers {
		switch {
		case !variableName.MatchString(server.URLVariable):
			errs = append(errs, fmt.Errorf("mcpServers.%d.urlVariable must be the name of an environment variable, such as SHOP_MCP_URL", i))
		case named[server.URLVariable]:
			errs = append(errs, fmt.Errorf("mcpServers.%d.urlVariable: %s is named twice", i, server.URLVariable))
		}
		named[server.URLVariable] = true
	}
	return errors.Join(errs...)
}
