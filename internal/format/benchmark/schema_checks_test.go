package benchmark

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheChecksSchemaAgreesWithItsReader(t *testing.T) {
	schema, err := load(t, ChecksFileName).Resolve(nil)
	require.NoError(t, err)
	check := func(members string) string { return `"checks": [{"name": "n", ` + members + `}]` }
	for members, valid := range map[string]bool{
		check(`"toolUsed": "a", "strata": ["s"], "cases": ["rec_0123456789abcdef"]`):                                      true,
		check(`"toolsInOrder": ["a", "b"]`):                                                                               true,
		check(`"endState": {"type": "t", "field": "f", "equals": null}`):                                                  true,
		check(`"budget": {"toolCalls": 0}`):                                                                               true,
		check(`"noSpan": "true", "where": "true"`):                                                                        true,
		`"judges": [{"name": "n", "model": "m", "question": "q"}]`:                                                        true,
		`"cases": {"rec_0123456789abcdef": {"label": "may_vary", "accepted": {"reason": "r", "expect": {"version": 1}}}}`: true,
		check(`"function": {"module": "./checks.ts", "export": "polite"}, "blocking": false`):                             true,
		`"judges": [{"use": "faithful", "model": "m", "blocking": true}]`:                                                 true,
		check(`"function": {"module": "./checks.ts", "command": ["check"]}`):                                              false,
		check(`"function": {"module": "./checks.ts", "nodeArgs": []}`):                                                    false,
		`"judges": [{"use": "kind", "model": "m"}]`:                                                                       false,
		`"judges": [{"model": "m", "question": "q"}]`:                                                                     false,
		`"judges": [{"name": "n", "use": "faithful", "model": "m", "question": "q"}]`:                                     false,
		check(`"costLimit": {"tokens": 1.2, "modelCalls": 1}`):                                                            true,
		check(`"costLimit": {"tokens": 0.2}`):                                                                             false,
		check(`"costLimit": {"tokens": 20000}`):                                                                           false,
		check(`"costLimit": {}`):                                                                                          false,
		check(`"strata": ["s"]`):                                                                                          false,
		check(`"toolUsed": "a", "toolNotUsed": "b"`):                                                                      false,
		check(`"toolUsed": "a", "where": "true"`):                                                                         false,
		check(`"toolUsed": "a", "cases": []`):                                                                             false,
		check(`"toolUsed": "a", "cases": ["refunds"]`):                                                                    false,
		check(`"toolsInOrder": ["a"]`):                                                                                    false,
		check(`"endState": {"type": "t", "field": "f"}`):                                                                  false,
		check(`"endState": {"type": "t", "field": "f", "equals": []}`):                                                    false,
		check(`"budget": {}`):                                                                                             false,
		check(`"budget": {"tokens": -1}`):                                                                                 false,
		`"checks": [{"toolUsed": "a"}]`:                                                                                   false,
		`"judges": [{"name": "n", "question": "q"}]`:                                                                      false,
		`"cases": {"refunds": {}}`:                                                                                        false,
		`"cases": {"rec_0123456789abcdef": {"label": "good"}}`:                                                            false,
		`"cases": {"rec_0123456789abcdef": {"accepted": {"reason": " "}}}`:                                                false,
	} {
		assertBothSay(t, valid, schema, ParseChecksFile, `{"checksVersion": 1, `+members+`}`)
	}
}
