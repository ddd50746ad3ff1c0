package codebase

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyCodeDeclaresAnything(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"a.tsx": {
			"/* const no = 1 */ const a = '(', b = /[/'{]/g\r\nconst c = `\nconst no = ${f({ k: `}` })}`\n" +
				"function D() {\n  const no = <p>It's {a / 2}</p>\n}\nconst e =\nf<G, H>()\n.then()\nexport default class I {}",
			[]string{"a", "b", "c", "D", "e", "I"},
		},
		"a.py": {
			"\ufeffa = '\\'('  # no = (\nb: int = \"\"\"\nno = 1\n\"\"\"\n@x(\n  1)\n# note\n@y\nasync def c():\n    no = 1\n\nif a:\n    no = 1\nelse:\n    pass\nclass D: ...",
			[]string{"a", "b", "c", "", "D"},
		},
	} {
		var got []string
		for _, statement := range NewFile(name, c.text).Statements() {
			got = append(got, statement.Name)
		}
		assert.Equal(t, c.want, got, name)
	}
}

// A project may hold any text, such as a template or a file that is half written.
func FuzzAnySourceCanBeRead(f *testing.F) {
	f.Add("import { Agent } from '@mastra/core'; import * as m from './a'; export const a = new Agent({ name: 'x', ...m }), b = async (x) => a\n.clone();" +
		"export const c = new Mastra({ agents: { a, ...c } }); module.exports = { a: require('./a') }; export * from './a'; function f(")
	f.Add("from agents import (Agent as A,\n)\nfrom . import *\nimport a\n@a.b.tool\ndef f(x, *, y=[1] + z):\n    g = A[C](name='x')\n    return g\nb = f()\nb.tools = [b\n")
	f.Add("import { streamText } from 'ai'\nexport default x => streamText({ tools: `${'`")
	f.Fuzz(func(t *testing.T, text string) {
		project, err := Read(fstest.MapFS{"a.ts": {Data: []byte(text)}, "a.py": {Data: []byte(text)}})
		require.NoError(t, err)
		for _, file := range project.Sources {
			assert.Len(t, file.Whole().Code(), len(file.Text))
			for _, statement := range file.Statements() {
				statement.Value.Members()
				for _, call := range statement.Calls() {
					call.Option("name")
					assert.True(t, statement.Holds(call.Args))
				}
			}
			for _, agent := range project.Agents(file.Language) {
				assert.Empty(t, agent.Equippers())
			}
			project.InstrumentationFor(file, file.Language)
		}
	})
}
