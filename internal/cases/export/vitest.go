package export

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const (
	// Nothing reads this field, and a fixed one keeps the files reproducible.
	writtenAt = "1970-01-01T00:00:00.000Z"
	// maxToolName is what file systems allow in one name.
	maxToolName = 255
)

// replayFile is the answer to one distinct call.
type replayFile struct {
	// Path is <tool>/<key>.json, with forward slashes. It stays inside its folder.
	Path string
	Body []byte

	outcome string
	failed  bool
}

// replayFiles exports the turn's tool calls for a suite whose toolReplay has the given
// version, or none. The warnings name steps by number, and hold no case text.
func replayFiles(recording *benchmark.Recording, version string) (files []replayFile, warnings []string, _ error) {
	places := map[string]int{}
	for _, placed := range recording.AllSteps() {
		i, step := placed.Index, *placed.Step
		if step.Kind != benchmark.StepTool {
			continue
		}
		if reason := whyNot(step); reason != "" {
			warnings = append(warnings, fmt.Sprintf("step %d has no replay file: %s", i, reason))
			continue
		}
		file, err := newReplayFile(step, version)
		if err != nil {
			return nil, nil, fmt.Errorf("step %d is damaged", i) // the decoder's message could quote it
		}
		at, repeated := places[file.Path]
		switch {
		case !repeated:
			places[file.Path], files = len(files), append(files, file)
		case files[at].outcome != file.outcome:
			warnings = append(warnings, fmt.Sprintf("step %d repeats a call with another answer, and a replay file holds one: the first that is no failure", i))
			if files[at].failed && !file.failed {
				files[at] = file
			}
		}
	}
	return files, warnings, nil
}

func whyNot(step benchmark.Step) string {
	switch {
	case !isSafePath(step.Tool):
		// Under any other name, vitest-evals would not find the file.
		return "its tool's name is not a path inside the case's folder"
	case step.LossyArgs:
		return "its arguments were redacted or cut short"
	case step.Result == nil && step.Error == "":
		return "its outcome was not recorded"
	}
	return ""
}

// isSafePath allows a slash, which makes a subfolder as it does in vitest-evals.
func isSafePath(tool string) bool {
	_, err := filepath.Localize(tool)
	return err == nil && fs.ValidPath(tool) && tool != "." && len(tool) <= maxToolName &&
		!strings.Contains(tool, `\`) && !strings.ContainsFunc(tool, unicode.IsControl)
}

func newReplayFile(step benchmark.Step, version string) (_ replayFile, err error) {
	var input any = object{}
	if step.Args != nil {
		if input, err = parse(step.Args); err != nil {
			return replayFile{}, err
		}
	}
	outcome := field("error", object{field("message", text(step.Error)), field("type", text("Error"))})
	if step.Result != nil {
		output, err := parse(step.Result)
		if err != nil {
			return replayFile{}, err
		}
		outcome = field("output", output)
	}

	hashedVersion, stated := field("version", scalar("null")), object{}
	if version != "" {
		hashedVersion = field("version", text(version))
		stated = object{hashedVersion}
	}
	tool := field("toolName", text(step.Tool))
	sum := sha256.Sum256(stringify(nil, object{field("input", sorted(input)), tool, hashedVersion}))
	key := hex.EncodeToString(sum[:])

	metadata := append(append(object{field("cacheKey", text(key))}, stated...), field("mode", text("auto")))
	compact := stringify(nil, object{field("writtenAt", text(writtenAt)), tool, field("input", input), outcome, field("metadata", metadata)})
	var body bytes.Buffer
	err = json.Indent(&body, compact, "", "  ")
	return replayFile{Path: step.Tool + "/" + key + ".json", Body: body.Bytes(), outcome: string(stringify(nil, sorted(object{outcome}))), failed: step.Failed()}, err
}
