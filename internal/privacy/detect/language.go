package detect

import (
	"embed"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

//go:embed languages/*.txt
var languageFiles embed.FS

const english = "en"

// languages holds each language's entries by heading. languages/README.md has the format.
var languages = func() map[string]map[string][]string {
	all := map[string]map[string][]string{}
	files, _ := fs.Glob(languageFiles, "languages/*.txt") // the pattern is valid, and the files are embedded
	for _, file := range files {
		text, _ := languageFiles.ReadFile(file)
		headings := map[string][]string{}
		for line := range strings.Lines(string(text)) {
			if heading, list, ok := strings.Cut(line, ":"); ok && line[0] != '#' {
				headings[heading] = append(headings[heading], strings.Fields(list)...)
			}
		}
		all[strings.TrimSuffix(path.Base(file), ".txt")] = headings
	}
	return all
}()

// entries returns what all languages list under a heading.
func entries(heading string) (all []string) {
	for _, language := range slices.Sorted(maps.Keys(languages)) {
		all = append(all, languages[language][heading]...)
	}
	return all
}

func vocabulary(heading string) wordSet { return newWordSet(strings.Join(entries(heading), " ")) }

// hashEntry hashes one word, or two with a sign between them.
func hashEntry(entry string) uint64 {
	first := wordAt(entry, 0)
	if first.end == len(entry) {
		return first.hash
	}
	return hashPair(first.hash, wordAt(entry, first.end+1).hash)
}

func hashPair(first, second uint64) uint64 { return mix(mix(first, '+'), second) }
