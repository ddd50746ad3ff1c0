package benchmark

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// Faithful is the ready judge that holds an answer against the tools' results.
const Faithful = "faithful"

// Judge is a question for a model about each case run.
type Judge struct {
	Name     string   `json:"name,omitzero" jsonschema:"By default that of the ready judge."`
	Model    string   `json:"model"`
	Question string   `json:"question,omitzero" jsonschema:"A question to which yes is a pass."`
	Use      string   `json:"use,omitzero" jsonschema:"A ready judge, in place of a question. faithful asks whether the answer agrees with what the tools returned and did."`
	Blocking bool     `json:"blocking,omitzero" jsonschema:"Whether a no fails the case run."`
	Cases    []string `json:"cases,omitzero" jsonschema:"Selects these cases. With neither this nor strata, it is all."`
	Strata   []string `json:"strata,omitzero" jsonschema:"Selects the cases of these strata too."`
}

// Selects reports whether the judge is asked about a case.
func (j Judge) Selects(c Case) bool { return selects(j.Cases, j.Strata, c) }

// Digest ties a stored result to the model and the question that gave it.
func (j Judge) Digest() string { return digestOf(j.Name, j.Model, j.Question, j.Use) }

func digestOf(parts ...any) string {
	encoded, _ := json.Marshal(parts, jsonvalue.Lenient) // strings always encode
	return Hash(encoded)
}

func (j Judge) validate(path string) error {
	switch {
	case j.Use != "" && j.Question != "":
		return fmt.Errorf(`%s has both "question" and "use": keep one`, path)
	case isBlank(j.Model) || (j.Use == "" && isBlank(j.Question)):
		return fmt.Errorf(`%s needs "model" and "question", or "model" and "use"`, path)
	}
	return errors.Join(oneOf(path+".use", j.Use, Faithful), validateSelection(path, j.Cases, j.Strata))
}
