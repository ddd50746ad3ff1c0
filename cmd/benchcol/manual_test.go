package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/confmap"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

// These tests hold every page against the binary. The end-to-end tests run the
// commands of the pages that they cover.

func pages(t *testing.T) map[string]string {
	checkout, texts := os.DirFS(repotest.Path(".")), map[string]string{}
	for _, pattern := range []string{"README.md", "docs/*.md", "*/README.md", "*/*/README.md"} {
		names, err := fs.Glob(checkout, pattern)
		require.NoError(t, err)
		for _, name := range names {
			text, err := fs.ReadFile(checkout, name)
			require.NoError(t, err)
			texts[name] = string(text)
		}
	}
	require.Contains(t, texts, "README.md")
	return texts
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	link, heading := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation := regexp.MustCompile(`[^\w -]`)
	texts := pages(t)
	for page, text := range texts {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			target := page
			if match[1] != "" {
				target = path.Join(path.Dir(page), match[1])
			}
			_, err := os.Stat(repotest.Path(target))
			assert.NoError(t, err, page)
			anchors := []string{""}
			for _, title := range heading.FindAllStringSubmatch(texts[target], -1) {
				anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
			}
			assert.Contains(t, anchors, match[2], "%s links to %s", page, target)
		}
		if path.Dir(page) == "docs" {
			assert.Contains(t, texts["README.md"], "]("+page+")", "the README lists every page")
		}
	}
}

var (
	commandLine = regexp.MustCompile(`(?m)(?:^|\s|/)benchcol ([^#>|;&\n]*)`)
	shellWord   = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\S)+`)
)

// accepts checks each benchcol command of a script: its name, its flags and the
// number of its arguments.
func accepts(t *testing.T, place, script string) {
	for _, match := range commandLine.FindAllStringSubmatch(strings.ReplaceAll(script, "\\\n", ""), -1) {
		words := shellWord.FindAllString(match[1], -1)
		for i, word := range words {
			words[i] = strings.Trim(word, `"'`)
		}
		root := newRootCommand()
		root.InitDefaultCompletionCmd()
		root.InitDefaultVersionFlag()
		cmd, rest, err := root.Find(words)
		if err == nil {
			cmd.InitDefaultHelpFlag()
			err = cmd.ParseFlags(rest)
		}
		if err == nil && !cmd.Flags().Changed("help") {
			err = cmd.ValidateArgs(cmd.Flags().Args())
		}
		assert.NoError(t, err, "%s: benchcol %s", place, match[1])
	}
}

func TestEveryCommandInTheManualIsAccepted(t *testing.T) {
	for page := range pages(t) {
		accepts(t, page, strings.Join(repotest.Blocks(t, page, "sh"), ""))
	}
}

func TestEveryHelpHasAnExampleThatIsAccepted(t *testing.T) {
	var visit func(cmd *cobra.Command)
	visit = func(cmd *cobra.Command) {
		assert.Regexp(t, commandLine, cmd.Example, "%s has no example", cmd.CommandPath())
		accepts(t, cmd.CommandPath()+" --help", cmd.Example)
		if cmd.Name() != "collector" { // its subcommands are the stock collector's
			for _, sub := range cmd.Commands() {
				visit(sub)
			}
		}
	}
	visit(newRootCommand())
}

func TestEveryProjectFileInTheManualIsValid(t *testing.T) {
	parsers := map[string]func([]byte) error{
		`"manifestVersion"`: errorOf(benchmark.ParseManifest),
		`"checksVersion"`:   errorOf(benchmark.ParseChecksFile),
		`"casesVersion"`:    errorOf(benchmark.ParseAuthored),
	}
	seen := map[string]bool{}
	for page := range pages(t) {
		for _, block := range repotest.Blocks(t, page, "json") {
			for key, parse := range parsers {
				if strings.Contains(block, key) {
					seen[key] = true
					assert.NoError(t, parse([]byte(block)), page)
				}
			}
		}
	}
	assert.Len(t, seen, len(parsers))
}

func errorOf[T any](parse func([]byte) (T, error)) func([]byte) error {
	return func(text []byte) error {
		_, err := parse(text)
		return err
	}
}

func TestEveryComponentConfigInTheManualIsValid(t *testing.T) {
	built, err := components()
	require.NoError(t, err)
	factories := map[string]component.Factory{}
	addFactories(factories, "receivers", built.Receivers)
	addFactories(factories, "processors", built.Processors)
	addFactories(factories, "exporters", built.Exporters)
	addFactories(factories, "extensions", built.Extensions)

	var checked []string
	for page := range pages(t) {
		for _, block := range repotest.Blocks(t, page, "yaml") {
			retrieved, err := confmap.NewRetrievedFromYAML([]byte(block))
			require.NoError(t, err, page)
			config, err := retrieved.AsConf()
			require.NoError(t, err, page)
			for _, section := range []string{"receivers", "processors", "exporters", "extensions"} {
				configured, _ := config.Get(section).(map[string]any)
				for id, settings := range configured {
					kind, _, _ := strings.Cut(id, "/")
					require.Contains(t, factories, section+"/"+kind, page)
					cfg := factories[section+"/"+kind].CreateDefaultConfig()
					values, _ := settings.(map[string]any)
					require.NoError(t, confmap.NewFromStringMap(values).Unmarshal(cfg), "%s: %s", page, id)
					assert.NoError(t, confmap.Validate(cfg), "%s: %s", page, id)
					checked = append(checked, kind)
				}
			}
		}
	}
	assert.Contains(t, checked, "bench_redact")
}

func addFactories[F component.Factory](to map[string]component.Factory, section string, factories map[component.Type]F) {
	for kind, factory := range factories {
		to[section+"/"+kind.String()] = factory
	}
}
