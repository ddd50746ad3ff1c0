package playback

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
	"github.com/benchcol/benchcol/internal/telemetry/recipe"
	"github.com/benchcol/benchcol/replay/internal/tape"
)

// changes is how a request differs from a model step's.
type changes struct {
	paths []change
	// incomplete says that a part could not be compared, because it was lost.
	incomplete bool
}

// compare passes over each part of the request that was never recorded.
func (p *Playback) compare(index int, request *tape.Request) (found changes) {
	step := &p.steps[index]
	switch {
	case step.LossySystem || isLossyText(step.System) || (step.System != "" && isLossyText(request.System)):
		found.incomplete = true
	case step.System != "" && !p.alike(samePrompt, step.System, request.System):
		found.paths = append(found.paths, changed(suite.PathSystem, step.System, request.System).inPrompt())
	}
	if step.Model != "" && !sameModel(step.Model, request.Model) {
		found.paths = append(found.paths, changed(suite.PathModel, step.Model, request.Model))
	}
	if len(step.Tools) > 0 {
		tools := p.compareTools(step.Tools, request.Tools)
		found.paths, found.incomplete = append(found.paths, tools.paths...), found.incomplete || tools.incomplete
	}

	messages := p.compareInput(index, request)
	return changes{append(found.paths, messages.paths...), found.incomplete || messages.incomplete}
}

// sameText forgives white space, which differs with how parts were joined.
func sameText(a, b string) bool {
	return a == b || slices.Equal(strings.Fields(a), strings.Fields(b))
}

// samePrompt also forgives dates, times and UUIDs.
func samePrompt(a, b string) bool {
	hash := func(text string) string {
		return recipe.Prompt(strings.Join(strings.Fields(strings.TrimPrefix(text, "\ufeff")), " "), recipe.Masks{})
	}
	return a == b || hash(a) == hash(b)
}

var snapshotSuffix = regexp.MustCompile(`-(\d{4}-\d\d-\d\d|\d{8})$`)

// sameModel allows for sources that name the provider too, or that give the
// snapshot which answered in place of the name that was asked for.
func sameModel(recorded, sent string) bool {
	bare := func(name string) string { return name[strings.LastIndex(name, "/")+1:] }
	recorded, sent = bare(recorded), bare(sent)
	return recorded == sent || snapshotSuffix.ReplaceAllString(recorded, "") == sent
}

func (p *Playback) compareTools(recorded []benchmark.ToolDefinition, list string) (found changes) {
	definitions, _ := genai.ParseToolset(list).Definitions()
	offered := make(map[string]genai.Definition, len(definitions))
	for _, definition := range definitions {
		offered[definition.Name] = definition
	}
	for _, was := range recorded {
		path := suite.PathTools + "." + was.Name
		now, isOffered := offered[was.Name]
		delete(offered, was.Name)
		switch {
		case !isOffered:
			found.paths = append(found.paths, changed(path, spellTool(was.Name, was.Description, string(was.Schema)), "").inPrompt())
			continue
		case isLossyText(was.Description) || benchmark.IsLossy(was.Schema):
			found.incomplete = true
			continue
		}
		if was.Description != "" && !p.alike(samePrompt, was.Description, now.Description) {
			found.paths = append(found.paths, changed(path+".description", was.Description, now.Description).inPrompt())
		}
		if was.Schema != nil && !p.alike(sameSchema, string(was.Schema), now.Schema) {
			found.paths = append(found.paths, changed(path+".schema", spellSchema(string(was.Schema)), spellSchema(now.Schema)).inPrompt())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(offered)) {
		found.paths = append(found.paths, changed(suite.PathTools+"."+name, "", spellTool(name, offered[name].Description, offered[name].Schema)).inPrompt())
	}
	return found
}

func spellTool(name, description, schema string) string {
	return string(jsonvalue.Encode(map[string]any{"name": name, "description": description, "schema": parseSchema(schema)}))
}

func spellSchema(text string) string { return string(jsonvalue.Encode(parseSchema(text))) }

func parseSchema(text string) any {
	schema, _ := jsonvalue.Parse([]byte(text))
	dropWireKeywords(schema)
	return schema
}

func sameSchema(a, b string) bool {
	hash := func(text string) string {
		schema, _ := jsonvalue.Parse([]byte(text))
		object, _ := schema.(map[string]any)
		if properties, _ := object["properties"].(map[string]any); len(properties) == 0 {
			return "" // no arguments, which every client spells its own way
		}
		dropWireKeywords(schema)
		return recipe.Tools([]genai.Definition{{Schema: string(jsonvalue.Encode(schema))}}, recipe.Masks{})
	}
	return a == b || hash(a) == hash(b)
}

// dropWireKeywords removes what a client adds or leaves out to suit an API.
func dropWireKeywords(schema any) {
	switch schema := schema.(type) {
	case []any:
		for _, item := range schema {
			dropWireKeywords(item)
		}
	case map[string]any:
		for key, value := range schema {
			list, isList := value.([]any)
			_, isText := value.(string)
			if (key == "additionalProperties" && value == false) || (key == "required" && isList && len(list) == 0) || (key == "title" && isText) {
				delete(schema, key)
			}
			dropWireKeywords(value)
		}
	}
}
