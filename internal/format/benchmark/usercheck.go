package benchmark

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	maxConditionLength = 4096
	maxCostLimit       = 100
)

// UserCheck is one check of the checks file. It has exactly one rule.
type UserCheck struct {
	Name     string   `json:"name"`
	Cases    []string `json:"cases,omitzero" jsonschema:"Selects these cases. With neither this nor strata, it is all."`
	Strata   []string `json:"strata,omitzero" jsonschema:"Selects the cases of these strata too."`
	Blocking *bool    `json:"blocking,omitzero" jsonschema:"With false, the check is reported and fails nothing."`

	ToolUsed     string      `json:"toolUsed,omitzero" jsonschema:"The turn calls this tool."`
	ToolNotUsed  string      `json:"toolNotUsed,omitzero" jsonschema:"The turn never calls this tool."`
	ToolsInOrder []string    `json:"toolsInOrder,omitzero" jsonschema:"The turn calls each of these, and none before its turn."`
	EndState     *FieldValue `json:"endState,omitzero" jsonschema:"After the turn, this field of the entities of this type holds this value."`
	Budget       *Budget     `json:"budget,omitzero" jsonschema:"The most that one case run may spend."`
	Function     *Function   `json:"function,omitzero" jsonschema:"Your own code, which gets the recording and the case run. With no module or command, it is the entry's."`
	CostLimit    *CostLimit  `json:"costLimit,omitzero" jsonschema:"The most that the cases may spend together, as a multiple of what they spent on the baseline."`
	SomeSpan     string      `json:"someSpan,omitzero" jsonschema:"An OTTL condition that holds on at least one span."`
	NoSpan       string      `json:"noSpan,omitzero" jsonschema:"An OTTL condition that holds on no span."`
	EverySpan    string      `json:"everySpan,omitzero" jsonschema:"An OTTL condition that holds on every span."`
	Where        string      `json:"where,omitzero" jsonschema:"An OTTL condition that picks the spans to look at."`
}

// FieldValue is what a field of an entity must hold after the turn.
type FieldValue struct {
	Type   string         `json:"type"`
	ID     string         `json:"id,omitzero"`
	Field  string         `json:"field"`
	Equals jsontext.Value `json:"equals"`
}

// Budget is the most that a case run may spend.
type Budget struct {
	ToolCalls    *int `json:"toolCalls,omitzero"`
	ModelCalls   *int `json:"modelCalls,omitzero"`
	InputTokens  *int `json:"inputTokens,omitzero"`
	OutputTokens *int `json:"outputTokens,omitzero"`
	Tokens       *int `json:"tokens,omitzero"`
	LatencyMs    *int `json:"latencyMs,omitzero"`
}

// CostLimit holds multiples of the baseline's cost.
type CostLimit struct {
	Tokens     *float64 `json:"tokens,omitzero"`
	ModelCalls *float64 `json:"modelCalls,omitzero"`
}

// Selects reports whether the check applies to a case.
func (u UserCheck) Selects(c Case) bool { return selects(u.Cases, u.Strata, c) }

func selects(ids, strata []string, c Case) bool {
	return len(ids)+len(strata) == 0 || slices.Contains(ids, c.ID) || slices.Contains(strata, c.Stratum)
}

// IsAdvisory reports whether the check is only reported.
func (u UserCheck) IsAdvisory() bool { return u.Blocking != nil && !*u.Blocking }

// Digest ties a stored result to the function that gave it.
func (u UserCheck) Digest() string { return digestOf(u.Name, u.Function) }

// Condition is the check's OTTL condition, if that is its rule.
func (u UserCheck) Condition() string { return u.SomeSpan + u.NoSpan + u.EverySpan }

func (u UserCheck) validate(path string) error {
	var all, given []string
	for _, rule := range []struct {
		key   string
		isSet bool
	}{
		{"toolUsed", u.ToolUsed != ""}, {"toolNotUsed", u.ToolNotUsed != ""}, {"toolsInOrder", u.ToolsInOrder != nil},
		{"endState", u.EndState != nil}, {"budget", u.Budget != nil}, {"function", u.Function != nil}, {"costLimit", u.CostLimit != nil},
		{"someSpan", u.SomeSpan != ""}, {"noSpan", u.NoSpan != ""}, {"everySpan", u.EverySpan != ""},
	} {
		if all = append(all, rule.key); rule.isSet {
			given = append(given, rule.key)
		}
	}
	switch {
	case len(given) == 0:
		return fmt.Errorf("%s needs one of %s", path, strings.Join(all, ", "))
	case len(given) > 1:
		return fmt.Errorf("%s has %s: give each a check of its own", path, strings.Join(given, " and "))
	case u.Where != "" && u.Condition() == "":
		return fmt.Errorf("%s.where goes with someSpan, noSpan or everySpan", path)
	case max(len(u.Where), len(u.Condition())) > maxConditionLength:
		return fmt.Errorf("%s has a condition of more than %d bytes", path, maxConditionLength)
	case u.ToolsInOrder != nil && (len(u.ToolsInOrder) < 2 || slices.Contains(u.ToolsInOrder, "")):
		return fmt.Errorf("%s.toolsInOrder needs the names of two tools or more", path)
	}
	for _, name := range slices.Concat([]string{u.ToolUsed, u.ToolNotUsed}, u.ToolsInOrder) {
		if name != strings.TrimSpace(name) {
			return fmt.Errorf("%s has %q: remove the space around it", path, name)
		}
	}
	return errors.Join(validateSelection(path, u.Cases, u.Strata), u.EndState.validate(path+".endState"), u.Budget.validate(path+".budget"),
		u.Function.validate(path+".function"), u.CostLimit.validate(path+".costLimit"))
}

func validateSelection(path string, ids, strata []string) error {
	if (ids != nil && len(ids) == 0) || (strata != nil && len(strata) == 0) {
		return fmt.Errorf(`%s has an empty "cases" or "strata": leave both out to select every case`, path)
	}
	for _, id := range ids {
		if err := validateCaseID(path+".cases", id); err != nil {
			return err
		}
	}
	return nil
}

func (v *FieldValue) validate(path string) error {
	switch {
	case v == nil:
	case v.Type == "" || v.Field == "" || len(v.Equals) == 0:
		return fmt.Errorf(`%s needs "type", "field" and "equals"`, path)
	case v.Equals.Kind() == '{' || v.Equals.Kind() == '[':
		return fmt.Errorf("%s.equals must be a string, a number, true, false or null", path)
	}
	return nil
}

func (b *Budget) validate(path string) error {
	if b == nil {
		return nil
	}
	if *b == (Budget{}) {
		return fmt.Errorf("%s sets no limit", path)
	}
	for _, limit := range []*int{b.ToolCalls, b.ModelCalls, b.InputTokens, b.OutputTokens, b.Tokens, b.LatencyMs} {
		if limit != nil && *limit < 0 {
			return fmt.Errorf("%s has the limit %d, and none can be negative", path, *limit)
		}
	}
	return nil
}

func (c *CostLimit) validate(path string) error {
	if c == nil {
		return nil
	}
	if *c == (CostLimit{}) {
		return fmt.Errorf("%s sets no limit", path)
	}
	for _, limit := range []*float64{c.Tokens, c.ModelCalls} {
		if limit != nil && (*limit < 1 || *limit > maxCostLimit) {
			return fmt.Errorf("%s has %v, and takes a multiple from 1 to %d: 1.2 allows 20%% more than the baseline", path, *limit, maxCostLimit)
		}
	}
	return nil
}
