package benchmark

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// Fixture answers a call that its case has no answer for, and expects nothing.
type Fixture struct {
	Tool       string         `json:"tool"`
	Args       jsontext.Value `json:"args,omitzero" jsonschema:"What a call must have; it may have more."`
	NoMoreArgs bool           `json:"noMoreArgs,omitzero" jsonschema:"A call must match args as it would a recorded call's."`
	Todo       string         `json:"todo,omitzero" jsonschema:"Lets a fixture lack a result and an error. It answers nothing until it has one."`
	Result     jsontext.Value `json:"result,omitzero"`
	Error      string         `json:"error,omitzero"`
	From       string         `json:"from,omitzero" jsonschema:"The recording that the result was copied from."`
	Surrogates []string       `json:"surrogates,omitempty" jsonschema:"Invented values in the result, which are not redacted."`
	Cases      []string       `json:"cases,omitempty" jsonschema:"Case ids and the names of authored cases. Left out, it means every case."`
}

// IsFilled reports whether the fixture has an answer to give.
func (f Fixture) IsFilled() bool {
	return f.Result != nil || f.Error != ""
}

// Unfilled counts the fixtures that wait for their answer.
func (a *Authored) Unfilled() int {
	return len(slices.DeleteFunc(slices.Clone(a.Fixtures), Fixture.IsFilled))
}

func (f Fixture) validate(path string, caseNames map[string]bool) error {
	call := AuthoredCall{f.Tool, f.Args, f.Result, f.Error}
	if !f.IsFilled() {
		call.Error = f.Todo // which stands in for an outcome
	}
	errs := []error{call.validate(path)}
	if f.Cases != nil && len(f.Cases) == 0 {
		errs = append(errs, fmt.Errorf("%s.cases is empty; leave it out to mean every case", path))
	}
	for i, name := range f.Cases {
		if !caseNames[name] && !IsCaseID(name) {
			errs = append(errs, fmt.Errorf("%s.cases.%d is neither a case id nor the name of a case in this file", path, i))
		}
	}
	return errors.Join(errs...)
}

// AppendFixtures adds fixtures to the text of a valid authored file, or of none.
// The rest of the text stays as its author laid it out.
func AppendFixtures(text []byte, fixtures []Fixture) ([]byte, error) {
	if len(text) == 0 {
		text = fmt.Appendf(nil, "{\n  \"casesVersion\": %d\n}\n", authoredVersion)
	}
	list, err := json.Marshal(fixtures, jsontext.WithIndentPrefix("  "), jsontext.WithIndent("  "))
	if err != nil {
		return nil, err
	}
	var from, to int
	var added []byte
	switch old := gjson.GetBytes(text, "fixtures"); {
	case !old.Exists():
		from = endOfLastItem(text)
		to, added = from, append([]byte(",\n  \"fixtures\": "), list...)
	case len(old.Array()) == 0:
		from, to, added = old.Index, old.Index+len(old.Raw), list
	default:
		from, to, added = old.Index+endOfLastItem([]byte(old.Raw)), old.Index+len(old.Raw), append([]byte(","), list[1:]...)
	}
	if bytes.Contains(text, []byte("\r\n")) {
		added = bytes.ReplaceAll(added, []byte("\n"), []byte("\r\n"))
	}
	text = slices.Concat(text[:from], added, text[to:])
	_, err = ParseAuthored(text)
	return text, err
}

// endOfLastItem takes the text of an object or an array.
func endOfLastItem(text []byte) int {
	const space = " \t\r\n"
	text = bytes.TrimRight(text, space)
	return len(bytes.TrimRight(text[:len(text)-1], space))
}
