package harness

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// maxLinked bounds a walk behind symbolic links, which may lead to a whole disk,
// or to one folder by ever more ways.
const maxLinked = 100_000

var errTooManyLinked = fmt.Errorf("symbolic links lead it to more than %d files and folders; narrow the glob", maxLinked)

// sourceTree is the root as globs see it: files and folders, through any links,
// less what package managers and runs write.
type sourceTree struct {
	root string
	// nodes holds every path that was looked at; nil for one that globs do not see.
	nodes  map[string]*node
	linked int
}

type node struct {
	fs.FileInfo
	parent     *node
	behindLink bool
	// fault says why a link cannot be followed. Globs see such a link as a file.
	fault string
}

func newSourceTree(root string) *sourceTree {
	return &sourceTree{root: root, nodes: map[string]*node{}}
}

var escapeBrackets = strings.NewReplacer("[", `\[`, "]", `\]`)

func (t *sourceTree) glob(pattern string) ([]string, error) {
	if info, err := t.Stat(pattern); err == nil && !info.IsDir() {
		return []string{pattern}, nil
	} else if err == nil {
		pattern = path.Join(pattern, "**")
	}
	options := []doublestar.GlobOption{doublestar.WithFilesOnly(), doublestar.WithFailOnIOErrors()}
	paths, err := doublestar.Glob(t, pattern, options...)
	// Brackets are a character class, but also a folder such as app/[id].
	if literal := escapeBrackets.Replace(pattern); err == nil && literal != pattern {
		more, err := doublestar.Glob(t, literal, options...)
		if err != nil && !errors.Is(err, doublestar.ErrBadPattern) {
			return nil, err
		}
		paths = append(paths, more...)
	}
	return paths, err
}

func (t *sourceTree) abs(name string) string {
	return filepath.Join(t.root, filepath.FromSlash(name))
}

func (t *sourceTree) isFile(name string) bool {
	found, _ := t.find(name)
	return found != nil && found.Mode().IsRegular()
}

// find gives nil for a path that globs do not see.
func (t *sourceTree) find(name string) (found *node, err error) {
	if found, known := t.nodes[name]; known || !fs.ValidPath(name) {
		return found, nil
	}
	if found, err = t.look(name); err != nil {
		return nil, err
	}
	if found != nil && found.behindLink {
		if t.linked++; t.linked > maxLinked {
			return nil, errTooManyLinked
		}
	}
	t.nodes[name] = found
	return found, nil
}

func (t *sourceTree) look(name string) (*node, error) {
	switch path.Base(name) {
	case "node_modules", ".git", ".otis-bench", "__pycache__":
		return nil, nil
	case ".":
		info, err := os.Stat(t.root)
		return &node{FileInfo: info}, err
	}
	parent, err := t.find(path.Dir(name))
	if parent == nil || !parent.IsDir() {
		return nil, err
	}
	own, err := os.Lstat(t.abs(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	found := &node{FileInfo: own, parent: parent, behindLink: parent.behindLink}
	// Windows has its junctions as irregular files.
	isLink := own.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0
	if isLink {
		if found.FileInfo, err = os.Stat(t.abs(name)); err != nil {
			return &node{FileInfo: own, fault: "leads to no file"}, nil //nolint:nilerr // it may be made before the run
		}
		found.behindLink = true
	}
	switch {
	case found.Mode().IsRegular():
	case !found.IsDir(), exists(filepath.Join(t.abs(name), "pyvenv.cfg")):
		return nil, nil
	case isLink && found.isOwnAncestor():
		return &node{FileInfo: own, fault: "leads back to a folder that holds it"}, nil
	case found.behindLink && found.isOwnAncestor():
		return nil, nil
	}
	return found, nil
}

func (n *node) isOwnAncestor() bool {
	for above := n.parent; above != nil; above = above.parent {
		if os.SameFile(above.FileInfo, n.FileInfo) {
			return true
		}
	}
	return false
}

// Stat implements fs.StatFS.
func (t *sourceTree) Stat(name string) (fs.FileInfo, error) {
	found, err := t.find(name)
	switch {
	case err != nil:
		return nil, err
	case found == nil:
		return nil, fs.ErrNotExist
	}
	return found.FileInfo, nil
}

// ReadDir implements fs.ReadDirFS.
func (t *sourceTree) ReadDir(name string) (visible []fs.DirEntry, _ error) {
	if info, err := t.Stat(name); err != nil || !info.IsDir() {
		return nil, err
	}
	entries, err := os.ReadDir(t.abs(name))
	for _, entry := range entries {
		found, err := t.find(path.Join(name, entry.Name()))
		if err != nil {
			return nil, err
		}
		if found != nil {
			visible = append(visible, fs.FileInfoToDirEntry(found.FileInfo))
		}
	}
	return visible, err
}

// Open implements fs.FS.
func (t *sourceTree) Open(name string) (fs.File, error) {
	if _, err := t.Stat(name); err != nil {
		return nil, err
	}
	return os.Open(t.abs(name))
}
