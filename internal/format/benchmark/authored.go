package benchmark

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/base/textfile"
)

// AuthoredName is the file of handwritten cases and fixtures, in the
// repository root.
const AuthoredName = "otis-benchmark.cases.json"

const authoredVersion = 1

// AnyAnswer stands in the recording of an authored case that states no answer.
const AnyAnswer = "Any answer."

// Authored covers what production has not done yet.
type Authored struct {
	Schema       string         `json:"$schema,omitzero"`
	CasesVersion int            `json:"casesVersion"`
	Cases        []AuthoredCase `json:"cases,omitempty" jsonschema:"Turns written by hand."`
	Fixtures     []Fixture      `json:"fixtures,omitempty" jsonschema:"Each answers a call that its case has no answer for. The first that fits is used."`
}

// AuthoredCase is a turn written by hand. Its calls are answered and checked as
// a recording's are.
type AuthoredCase struct {
	Name     string                    `json:"name" jsonschema:"No other case has it."`
	Stratum  string                    `json:"stratum,omitzero"`
	Role     Role                      `json:"role,omitzero"`
	Weight   *float64                  `json:"weight,omitzero"`
	Messages []Message                 `json:"messages" jsonschema:"The conversation so far, ending with the user's turn."`
	Trigger  jsontext.Value            `json:"trigger,omitzero" jsonschema:"A headless run's raw input."`
	Context  map[string]jsontext.Value `json:"context,omitempty"`
	Calls    []AuthoredCall            `json:"calls,omitempty" jsonschema:"The calls that the agent should make, with their outcomes."`
	Answer   jsontext.Value            `json:"answer,omitzero" jsonschema:"What the agent should say: a text, in any words, or a structured answer. Left out, any answer will do."`
}

// AuthoredCall is a tool call with its outcome.
type AuthoredCall struct {
	Tool   string         `json:"tool"`
	Args   jsontext.Value `json:"args,omitzero"`
	Result jsontext.Value `json:"result,omitzero"`
	Error  string         `json:"error,omitzero"`
}

// LoadAuthored reads the authored file in root. No file is an empty one.
func LoadAuthored(root string) (*Authored, error) {
	path := filepath.Join(root, AuthoredName)
	data, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &Authored{}, nil
	}
	if err != nil {
		return nil, err
	}
	authored, err := ParseAuthored(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return authored, nil
}

// ParseAuthored reads an authored file strictly.
func ParseAuthored(data []byte) (*Authored, error) {
	if err := checkVersion(data, "casesVersion", authoredVersion); err != nil {
		return nil, err
	}
	var authored Authored
	if err := decodeStrict(data, &authored); err != nil {
		return nil, err
	}
	if err := authored.validate(); err != nil {
		return nil, err
	}
	return &authored, nil
}

// IsCaseID reports whether text has the form of a case's id.
func IsCaseID(text string) bool {
	return caseIDPattern.MatchString(text)
}

func (a *Authored) validate() error {
	var errs []error
	if a.CasesVersion != authoredVersion {
		errs = append(errs, fmt.Errorf("casesVersion must be %d", authoredVersion))
	}
	named := map[string]bool{}
	for i, c := range a.Cases {
		path := fmt.Sprintf("cases.%d", i)
		if strings.TrimSpace(c.Name) == "" || named[c.Name] {
			errs = append(errs, fmt.Errorf(`%s needs a "name" that no other case has`, path))
		}
		named[c.Name] = true
		errs = append(errs, c.validate(path))
	}
	for i, fixture := range a.Fixtures {
		errs = append(errs, fixture.validate(fmt.Sprintf("fixtures.%d", i), named))
	}
	return errors.Join(errs...)
}

func (c AuthoredCase) validate(path string) error {
	errs := []error{oneOf(path+".role", c.Role, Blocking, Tracking), CheckStratum(path+".stratum", c.Stratum)}
	if c.Weight != nil {
		errs = append(errs, CheckWeight(path+".weight", *c.Weight))
	}
	if last := len(c.Messages) - 1; last < 0 || c.Messages[last].Role != RoleUser {
		errs = append(errs, fmt.Errorf("%s.messages must end with the user's turn", path))
	}
	for i, message := range c.Messages {
		path := fmt.Sprintf("%s.messages.%d", path, i)
		if message.Role == "" || len(message.Content) == 0 {
			errs = append(errs, fmt.Errorf(`%s needs "role" and "content"`, path))
		}
		errs = append(errs, oneOf(path+".role", message.Role, RoleSystem, RoleUser, RoleAssistant, RoleTool))
		for j, part := range message.Content {
			if !slices.Contains([]string{PartText, PartImage, PartFile, PartToolCall, PartToolResult}, part.Type) {
				errs = append(errs, fmt.Errorf("%s.content.%d.type must be text, image, file, tool-call or tool-result", path, j))
			}
		}
	}
	if kind := c.Answer.Kind(); c.Answer != nil && kind != '{' && kind != '[' && (kind != '"' || isBlank(jsonvalue.Text(c.Answer))) {
		errs = append(errs, fmt.Errorf("%s.answer must be some text, an object or a list", path))
	}
	for i, call := range c.Calls {
		errs = append(errs, call.validate(fmt.Sprintf("%s.calls.%d", path, i)))
	}
	return errors.Join(errs...)
}

func (c AuthoredCall) validate(path string) error {
	switch {
	case c.Tool == "":
		return fmt.Errorf(`%s needs "tool"`, path)
	case (c.Result == nil) == (c.Error == ""):
		return fmt.Errorf(`%s needs either "result" or "error"`, path)
	case c.Args != nil && c.Args.Kind() != '{':
		return fmt.Errorf("%s.args must be an object", path)
	}
	return nil
}

// Hash is "" for a file with nothing in it. Neither layout nor the order of
// keys moves it.
func (a *Authored) Hash() (string, error) {
	if len(a.Cases)+len(a.Fixtures) == 0 {
		return "", nil
	}
	encoded, err := json.Marshal(Authored{CasesVersion: a.CasesVersion, Cases: a.Cases, Fixtures: a.Fixtures})
	if err == nil {
		encoded, err = sortKeys(encoded)
	}
	return Hash(encoded), err
}

func sortKeys(encoded []byte) ([]byte, error) {
	value, err := jsonvalue.Parse(encoded)
	return jsonvalue.Encode(value), err
}

// Seal makes the recording of a case. Only its name, messages, trigger, context,
// calls and answer go into its id.
func (c AuthoredCase) Seal() (*Sealed, error) {
	messages, err := EncodeMessages(c.Messages)
	if err != nil {
		return nil, err
	}
	recording := Recording{
		Authored: true, Conversation: ShortID("conv", Hash([]byte(c.Name))), Turn: 1,
		Messages: messages, Trigger: c.Trigger, Context: c.Context,
	}
	for _, call := range c.Calls {
		if call.Args == nil {
			call.Args = jsontext.Value("{}")
		}
		// A model step before each call says that they are not parallel.
		recording.Steps = append(recording.Steps, Step{Kind: StepModel},
			Step{Kind: StepTool, Tool: call.Tool, Args: call.Args, Result: call.Result, Error: call.Error})
	}
	text := AnyAnswer
	if c.Answer != nil {
		sorted, err := sortKeys(c.Answer)
		if err != nil {
			return nil, err
		}
		text = jsonvalue.Text(sorted)
	}
	answer := &Message{Role: RoleAssistant, Content: Content{{Type: PartText, Text: text}}}
	recording.Steps = append(recording.Steps, Step{Kind: StepModel, Response: answer})

	sealed, err := Seal(recording)
	if err != nil {
		return nil, err
	}
	sorted, err := sortKeys(sealed.Bytes)
	if err != nil {
		return nil, err
	}
	return OpenRecording(sorted)
}
