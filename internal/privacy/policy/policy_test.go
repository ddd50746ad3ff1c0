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

func TestEachSpellingOfAnAllowedThing(t *testing.T) {
	for entry, c := range map[string]struct{ stays, goes string }{
		"@example.com":           {"Ida@Example.com", "ida@mail.example.com"},
		"*@example.com":          {"ida@example.com", "ida@example.com.au"},
		"Example.com":            {"ida@example.com", "ida@myexample.com"},
		"*.example.com":          {"ida@eu.mail.example.com", "ida@example.com"},
		".example.com":           {"ida@mail.example.com", "ida@myexample.com"},
		"*@*.example.com":        {"ida@mail.example.com", "ida@example.org"},
		"bücher.example":         {"ida@bücher.example", "ida@bucher.example"},
		" ida@example.com ":      {"ida@example.com", "x.ida@example.com"},
		"10.0.0.0/8":             {"10.255.255.254", "11.0.0.1"},
		"192.168.4.9/22":         {"192.168.7.200", "192.168.8.1"},
		"10.0.0.5 - 10.0.0.9":    {"10.0.0.9", "10.0.0.10"},
		"2001:db8::/32":          {"2001:db8:7::12", "2001:db9::12"},
		"2001:0db8:0:0:0:0:0:7":  {"2001:db8::7", "2001:db8::8"},
		"+1 (415) 555-0132":      {"+1 (415) 555-0132", "+1 (415) 555-0133"},
		`.*@example\.com`:        {"ida@example.com", "ida@example.com.au"},
		`^support@`:              {"support@example.org", "no.support@example.org"},
		`example.com$`:           {"ida@example.com", "ida@example.org"},
		`/ops-\d+@example\.com/`: {"ops-7@example.com", "devops-7@example.com"},
		"(ida|pim)@example.com":  {"pim@example.com", "odile@example.com"},
		"help*@example.com":      {"Help-EU@example.com", "ida@example.com"},
		"10.*":                   {"10.1.2.3", "110.1.2.3"},
		"+1 800 *":               {"+1 800 555 0100", "+1 415 555 0100"},
		"https://example.com/":   {"ida@example.com", "ida@example.org"},
		"Pa#sw*rd7":              {"password=Pa#sw*rd7", "password=Pa#sword7"},
	} {
		p := load(t, "{rules: [{allow: ['"+entry+"']}]}")
		require.NotEqual(t, c.stays, Default().Text(c.stays))
		assert.Equal(t, c.stays, p.Text(c.stays), entry)
		assert.Contains(t, p.Text(c.goes), "[REDACTED:", entry)
	}
}

func TestAnEntryThatCouldAllowNothingIsRefused(t *testing.T) {
	for _, entry := range []string{
		"", "*", "--", "^.*", "^(ida", "10.0.0.0/33", "10.0.0/8", "10.0.0.9-10.0.0.5", "10.0.0.5-9",
	} {
		config := DefaultConfig()
		config.Rules = []Rule{{Allow: []string{entry}}}
		assert.ErrorContains(t, config.Validate(), "rules::0: allow::0: must ", entry)
	}
}

func TestLooseTextHonoursSurrogatesOnlyToMaskThem(t *testing.T) {
	const text = "lamp-7 for mara@example.com"
	assert.Equal(t, "lamp-7 for [REDACTED:email]", Default().Text(text, "lamp-7", "mara@example.com"))
	assert.Equal(t, "[REDACTED:surrogate] for [REDACTED:email]", load(t, "{surrogates: mask}").Text(text, "lamp-7"))
}

func TestRecheckAppliesRulesAndContentAlone(t *testing.T) {
	const text = "B-1 B-2 help@example.org"
	assert.Equal(t, text, Default().Recheck(text))
	assert.Equal(t, "[REDACTED:custom] B-2 help@example.org", load(t, `{rules: [{patterns: ['B-\d']}]}`).Recheck(text, "B-2"))
	assert.Equal(t, "[REDACTED:content]", load(t, "{content: withhold}").Recheck(text))
}
