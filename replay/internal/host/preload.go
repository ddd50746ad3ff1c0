package host

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Preloads returns the variables that make any Node or Python process load the
// file that stops vendors' uploads, so that a command and the processes that an
// agent starts get it as a host does.
func Preloads() ([]string, error) {
	nodeDir, err := unpack(node)
	if err != nil {
		return nil, fmt.Errorf("unpack the %s host: %w", node, err)
	}
	pythonPath, err := unpack(python)
	if err != nil {
		return nil, fmt.Errorf("unpack the %s host: %w", python, err)
	}
	// An empty element would put the working directory on the path.
	if inherited := os.Getenv("PYTHONPATH"); inherited != "" {
		pythonPath += string(os.PathListSeparator) + inherited
	}
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(filepath.Join(nodeDir, "uploads.cjs"))
	return []string{
		strings.TrimSpace(`NODE_OPTIONS=--require "` + quoted + `" ` + os.Getenv("NODE_OPTIONS")),
		"PYTHONPATH=" + pythonPath,
	}, nil
}
