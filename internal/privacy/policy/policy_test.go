package policy

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/privacy/redact"
)

func write(t *testing.T, name, yaml string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(yaml), 0o600))
	return path
}

func section(settings string) string { return "processors:\n  bench_redact: " + settings + "\n" }

func load(t *testing.T, settings string) *Policy {
	p, err := Load(t.Context(), "", write(t, "c.yaml", section(settings)))
	require.NoError(t, err)
	return p
}

func TestTheFlagOutranksTheVariableAndThatTheRoot(t *testing.T) {
	naming := func(kind string) string { return section("{rules: [{kind: " + kind + ", patterns: [B-7]}]}") }
	redacted := func(root, named string) string {
		p, err := Load(t.Context(), root, named)
		require.NoError(t, err)
		return p.Text("B-7")
	}
	t.Setenv(FileVariable, "")
	assert.Equal(t, "B-7", redacted(t.TempDir(), ""))
	root := filepath.Dir(write(t, FileName, naming("root")))
	assert.Equal(t, "[REDACTED:root]", redacted(root, ""))
	t.Setenv(FileVariable, write(t, "c.yaml", naming("variable")))
	assert.Equal(t, "[REDACTED:variable]", redacted(root, ""))
	assert.Equal(t, "[REDACTED:flag]", redacted(root, write(t, "c.yaml", naming("flag"))))
}

func TestABadFileIsNamedWithItsFault(t *testing.T) {
	for yaml, fault := range map[string]string{
		"processors: [":                                      "yaml",
		"bench_redact: {content: withhold}":                  "`bench_redact` belongs under `processors`",
		section("{contents: pass}"):                          "invalid keys: contents",
		section("{rules: [{patterns: ['(']}]}"):              "processors::bench_redact: rules::0: patterns::0",
		"processors: {bench_redact/a: {}, bench_redact/b: }": "bench_redact/a and bench_redact/b could each be meant",
	} {
		path := write(t, "c.yaml", yaml)
		_, err := Load(t.Context(), "", path)
		require.ErrorContains(t, err, path)
		assert.ErrorContains(t, err, fault)
	}
	_, err := Load(t.Context(), "", "absent.yaml")
	assert.ErrorContains(t, err, "absent.yaml")
}

func TestOutsideSpansARuleWithConditionsFindsButDoesNotAllow(t *testing.T) {
	p := load(t, `{rules: [
    {span_conditions: ['span.name == "x"'], keys: [badge], allow: [ida@example.org]},
    {allow: [help@example.org]}]}`)
	text := `{"badge":"B-7","note":"ida@example.org help@example.org"}`
	assert.Equal(t, `{"badge":"[REDACTED:custom]","note":"[REDACTED:email] help@example.org"}`, p.Text(text))
	assert.Equal(t, []string{"B-7", "ida@example.org"}, p.Redactor().Values(text))
	assert.True(t, p.Redactor().Allows(redact.Found{Kind: "email", Value: "help@example.org"}))
	assert.False(t, p.Redactor().Allows(redact.Found{Kind: "email", Value: "ida@example.org"}))
}

func TestContentDecidesWhatIsLeftOfAText(t *testing.T) {
	for content, want := range map[string]string{
		"detect":   "to [REDACTED:email]",
		"withhold": "[REDACTED:content]",
		"pass":     "to ida@example.org",
	} {
		assert.Equal(t, want, load(t, "{content: "+content+"}").Text("to ida@example.org"))
	}
}
