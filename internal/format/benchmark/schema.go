package benchmark

import (
	"embed"
	"fmt"
	"path/filepath"
	"strings"
)

// NAME.schema.json describes NAME.json.
//
//go:embed *.schema.json
var schemas embed.FS

// SchemaFiles lists the files that have a schema.
func SchemaFiles() []string {
	entries, _ := schemas.ReadDir(".") // it is embedded
	var names []string
	for _, entry := range entries {
		names = append(names, strings.Replace(entry.Name(), ".schema", "", 1))
	}
	return names
}

// Schema returns a file's schema.
func Schema(file string) ([]byte, error) {
	schema, err := schemas.ReadFile(strings.TrimSuffix(filepath.Base(file), ".json") + ".schema.json")
	if err != nil {
		return nil, fmt.Errorf("%q has no schema; these do: %s", file, strings.Join(SchemaFiles(), ", "))
	}
	return schema, nil
}
