// Package harness reads the files and packages that make up an agent before it
// runs: it hashes them, and searches them for the text of the cases.
package harness

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const hashPrefix = "sha256:"

// Harness is an agent's code as it stands under a root.
type Harness struct {
	benchmark.Harness
	// Warnings name the parts of the manifest that added nothing to the hash.
	Warnings []string

	root string
	tree *sourceTree
}

// Read hashes the harness that the manifest describes.
func Read(ctx context.Context, root string, manifest *benchmark.Manifest) (*Harness, error) {
	h, err := ReadFiles(ctx, root, manifest)
	if err != nil {
		return nil, err
	}
	if err := h.findPackages(ctx, manifest); err != nil {
		return nil, fmt.Errorf("read the installed packages: %w", err)
	}
	h.Hash = h.hash()
	return h, nil
}

// ReadFiles digests the harness's files. It starts no program, and so has no
// packages and no hash.
func ReadFiles(ctx context.Context, root string, manifest *benchmark.Manifest) (*Harness, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	h := &Harness{root: root, tree: newSourceTree(root)}
	h.PathDigests, h.LFDigests, h.Agents = map[string]string{}, map[string]string{}, map[string][]string{}
	if err := h.findFiles(manifest); err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(root, benchmark.ManifestName), err)
	}
	for path := range h.PathDigests {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := h.digest(path); err != nil {
			return nil, fmt.Errorf("read the harness: %w", err)
		}
	}
	return h, nil
}

func (h *Harness) paths() []string { return slices.Sorted(maps.Keys(h.PathDigests)) }

func (h *Harness) abs(path string) string { return h.tree.abs(path) }

func (h *Harness) warn(format string, args ...any) {
	h.Warnings = append(h.Warnings, fmt.Sprintf(format, args...))
}

func (h *Harness) hash() string {
	var recipe strings.Builder
	recipe.WriteString("otis-harness-hash/1\n")
	for _, path := range h.paths() {
		fmt.Fprintf(&recipe, "file %s %s\n", oneLine(path), strings.TrimPrefix(h.PathDigests[path], hashPrefix))
	}
	for _, name := range slices.Sorted(maps.Keys(h.Packages)) {
		fmt.Fprintf(&recipe, "package %s %s\n", oneLine(name), oneLine(h.Packages[name]))
	}
	return benchmark.Hash([]byte(recipe.String()))
}

// oneLine keeps a name with a line break from passing for two entries.
func oneLine(name string) string {
	if strings.Contains(name, "\n") {
		return strconv.Quote(name)
	}
	return name
}

func (h *Harness) digest(path string) error {
	file, err := os.Open(h.abs(path))
	if err != nil {
		return err
	}
	defer file.Close()
	digest := sha256.New()
	text, err := io.ReadAll(io.TeeReader(io.LimitReader(file, largestSearched), digest))
	if err != nil {
		return err
	}
	rest, err := io.Copy(digest, file)
	h.PathDigests[path] = hashPrefix + hex.EncodeToString(digest.Sum(nil))
	if crlf := []byte("\r\n"); rest == 0 && !isBinary(text) && bytes.Contains(text, crlf) {
		h.LFDigests[path] = benchmark.Hash(bytes.ReplaceAll(text, crlf, []byte("\n")))
	}
	return err
}

func isBinary(data []byte) bool { return bytes.IndexByte(data[:min(len(data), 8<<10)], 0) >= 0 }
