package projecttest

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/testkit/genaitest"
)

// Entry spells one of this repository's programs, with flags, as a command entry.
func (p *Project) Entry(pkg string, flags ...string) string {
	p.t.Helper()
	command, err := json.Marshal(append([]string{Build(p.t, pkg)}, flags...))
	require.NoError(p.t, err)
	return string(command)
}

// Looper is the entry of a plain tool loop, whose prompt is in prompt.txt.
func (p *Project) Looper(flags ...string) string {
	p.t.Helper()
	return p.Entry("dev/internal/projecttest/looper", flags...)
}

// WithLooper writes a manifest with these tools, whose entry is the looper.
func (p *Project) WithLooper(tools string) *Project {
	p.t.Helper()
	p.Write(benchmark.ManifestName, fmt.Sprintf(`{"manifestVersion": 1, "entry": {"command": %s}, "tools": %s}`, p.Looper(), tools))
	return p
}

// WithAirline writes the public airline conversations, each under its system
// prompt, to airline.jsonl, and that prompt to prompt.txt.
func (p *Project) WithAirline() *Project {
	p.t.Helper()
	read := func(name string) string {
		data, err := os.ReadFile(genaitest.Corpus(p.t, "tau-airline/"+name))
		require.NoError(p.t, err)
		return string(data)
	}
	prompt := read("system_prompt.md")
	system, err := json.Marshal(map[string]string{"role": "system", "content": prompt})
	require.NoError(p.t, err)
	p.Write("prompt.txt", prompt)
	p.Write("airline.jsonl", strings.ReplaceAll(read("conversations.jsonl"), `"messages":[`, `"messages":[`+string(system)+","))
	return p
}
