package export

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

func call(tool, args, result string) benchmark.Step {
	return benchmark.Step{Kind: benchmark.StepTool, Tool: tool, Args: jsontext.Value(args), Result: jsontext.Value(result)}
}

func exported(t *testing.T, version string, steps ...benchmark.Step) ([]replayFile, []string) {
	t.Helper()
	files, warnings, err := replayFiles(&benchmark.Recording{Steps: steps}, version)
	require.NoError(t, err)
	return files, warnings
}

// vitest-evals 0.16.1 wrote the files in vectors.json.
func TestFilesAreThoseThatTheLibraryWrites(t *testing.T) {
	data, err := os.ReadFile("testdata/vectors.json")
	require.NoError(t, err)
	var file struct {
		Vectors []struct {
			Name, ToolName, ArgsJSON, Version, OutputJSON, RelativePath, FileBody string
			Error                                                                 struct{ Message string }
		}
	}
	require.NoError(t, json.Unmarshal(data, &file))
	require.Len(t, file.Vectors, 8)
	for _, vector := range file.Vectors {
		t.Run(vector.Name, func(t *testing.T) {
			step := call(vector.ToolName, vector.ArgsJSON, vector.OutputJSON)
			if step.Error = vector.Error.Message; step.Error != "" {
				step.Result = nil
			}
			// A recording has neither the time of export nor the class of an error.
			want := regexp.MustCompile(`2026-12-25T[\d:.]+Z`).ReplaceAllString(vector.FileBody, writtenAt)
			want = strings.Replace(want, `"TypeError"`, `"Error"`, 1)

			files, warnings := exported(t, vector.Version, step)
			require.Len(t, files, 1)
			assert.Empty(t, warnings)
			assert.Equal(t, vector.RelativePath, files[0].Path)
			assert.Equal(t, want, string(files[0].Body))
		})
	}
}

func TestValuesPrintAsInJavaScript(t *testing.T) {
	for raw, want := range map[string]string{
		`{"b":1,"a":2,"b":3}`:                      `{"b":3,"a":2}`,
		`{"x":0,"01":0,"4294967295":0,"2":0}`:      `{"2":0,"x":0,"01":0,"4294967295":0}`,
		`[1e999,-1e-999,123456789012345678901]`:    `[null,0,123456789012345680000]`,
		`["\ud83d\ude00\/\udc00,","\ufffd",[],{}]`: "[\"😀/\\udc00,\",\"\ufffd\",[],{}]",
	} {
		value, err := parse(jsontext.Value(raw))
		require.NoError(t, err)
		assert.Equal(t, want, string(stringify(nil, value)))
	}
}

func TestAToolNameCannotLeaveTheFolder(t *testing.T) {
	for _, tool := range []string{"", ".", "..", "../up", "a/../../up", "/etc/up", "a//b", "a/", `..\up`, "a\x00b", strings.Repeat("n", 300)} {
		files, warnings := exported(t, "", call(tool, `{}`, `1`), call("fine", `{}`, `1`))
		require.Len(t, files, 1, "%q", tool)
		assert.True(t, strings.HasPrefix(files[0].Path, "fine/"))
		assert.Equal(t, []string{"step 0 has no replay file: its tool's name is not a path inside the case's folder"}, warnings)
	}
}

func TestOneFileHoldsOneAnswer(t *testing.T) {
	files, warnings := exported(t, "", call("get", `{"a":1,"b":2}`, `"same"`), call("get", `{"b":2,"a":1.0}`, `"same"`))
	assert.Len(t, files, 1)
	assert.Empty(t, warnings)

	files, warnings = exported(t, "", call("get", `{}`, `"Error: busy"`), call("get", `{}`, `"first"`), call("get", `{}`, `"second"`))
	require.Len(t, files, 1)
	assert.Contains(t, string(files[0].Body), `"output": "first"`)
	assert.Len(t, warnings, 2)
}

func TestALostValueIsNotExported(t *testing.T) {
	lossy, unanswered := call("get", `{"id":"[REDACTED:email]"}`, `1`), call("get", `{}`, "")
	lossy.LossyArgs, unanswered.Result = true, nil
	files, warnings := exported(t, "", lossy, unanswered)
	assert.Empty(t, files)
	assert.Len(t, warnings, 2)
}
