package mcpproxy

import (
	"encoding/json"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// schema is a tool's output schema, or a part of one.
type schema struct {
	document *document
	pointer  string
	keywords object
}

type document struct {
	root object
	// validators has a *jsonschema.Resolved for each pointer that was asked for, nil if it cannot be used.
	validators sync.Map
}

// newSchema is nil unless the text is a JSON object.
func newSchema(text string) *schema {
	value, _ := jsonvalue.Parse([]byte(text))
	root, ok := value.(object)
	if !ok {
		return nil
	}
	d := &document{root: root}
	d.dropUnusable(root)
	delete(root, "$id")
	if version, _ := root["$schema"].(string); strings.Contains(version, "draft-0") {
		root["$schema"] = "http://json-schema.org/draft-07/schema#"
	} else {
		root["$schema"] = "https://json-schema.org/draft/2020-12/schema"
	}
	return d.at("")
}

// dropUnusable takes out the patterns that Go cannot match, such as Zod's for
// an e-mail address, and the references that the validator would follow for ever.
func (d *document) dropUnusable(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			d.dropUnusable(item)
		}
	case object:
		if pattern, ok := value["pattern"].(string); ok {
			if _, err := regexp.Compile(pattern); err != nil {
				delete(value, "pattern")
			}
		}
		if d.isCircular(value, nil) {
			delete(value, "$ref")
		}
		for _, member := range value {
			d.dropUnusable(member)
		}
	}
}

// isCircular reports whether a schema comes back to one that it passed, with the value still the same.
func (d *document) isCircular(node any, passed []string) bool {
	keywords, _ := node.(object)
	if pointer, ok := referenceIn(keywords); ok {
		if slices.Contains(passed, pointer) || d.isCircular(d.node(pointer), append(passed, pointer)) {
			return true
		}
	}
	return slices.ContainsFunc([]string{"allOf", "anyOf", "oneOf"}, func(keyword string) bool {
		parts, _ := keywords[keyword].([]any)
		return slices.ContainsFunc(parts, func(part any) bool { return d.isCircular(part, passed) })
	})
}

func referenceIn(keywords object) (pointer string, isLocal bool) {
	reference, _ := keywords["$ref"].(string)
	target, err := url.Parse(reference)
	if err != nil || (reference != "#" && !strings.HasPrefix(reference, "#/")) {
		return "", false
	}
	return target.Fragment, true
}

var escape, unescape = strings.NewReplacer("~", "~0", "/", "~1"), strings.NewReplacer("~1", "/", "~0", "~")

func (d *document) node(pointer string) (node any) {
	node = d.root
	for _, step := range strings.Split(pointer, "/")[1:] {
		members, _ := node.(object)
		items, _ := node.([]any)
		node = members[unescape.Replace(step)]
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(items) {
			node = items[i]
		}
	}
	return node
}

// at follows references. What is not there has no keywords, and so accepts anything.
func (d *document) at(pointer string) *schema {
	keywords, _ := d.node(pointer).(object)
	if target, ok := referenceIn(keywords); ok {
		return d.at(target)
	}
	return &schema{d, pointer, keywords}
}

func (s *schema) child(steps ...string) *schema {
	pointer := s.pointer
	for _, step := range steps {
		pointer += "/" + escape.Replace(step)
	}
	return s.document.at(pointer)
}

// children gives the schemas that a keyword lists.
func (s *schema) children(keyword string) (all []*schema) {
	listed, _ := s.keywords[keyword].([]any)
	for i := range listed {
		all = append(all, s.child(keyword, strconv.Itoa(i)))
	}
	return all
}

func (s *schema) properties() object {
	properties, _ := s.keywords["properties"].(object)
	return properties
}

func (s *schema) property(name string) *schema {
	if _, isDeclared := s.properties()[name]; isDeclared {
		return s.child("properties", name)
	}
	return s.child("additionalProperties")
}

func (s *schema) required() []string { return s.texts("required") }
func (s *schema) types() []string    { return s.texts("type") }
func (s *schema) isObject() bool {
	return slices.Contains(s.types(), "object") || s.properties() != nil
}

// texts reads a keyword that holds a string or a list of them.
func (s *schema) texts(keyword string) (texts []string) {
	listed, _ := s.keywords[keyword].([]any)
	for _, item := range append(slices.Clip(listed), s.keywords[keyword]) {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

func (s *schema) figure(keyword string) (float64, bool) {
	spelt, _ := s.keywords[keyword].(json.Number)
	n, err := spelt.Float64()
	return n, err == nil
}

// fits leaves a schema that cannot be read to the client, and accepts anything for it.
func (s *schema) fits(value any) bool {
	validator := s.validator()
	var plain any // the validator takes no json.Number
	return validator == nil || json.Unmarshal(jsonvalue.Encode(value), &plain) != nil || validator.Validate(plain) == nil
}

func (s *schema) validator() *jsonschema.Resolved {
	if s.keywords == nil {
		return nil
	}
	if known, ok := s.document.validators.Load(s.pointer); ok {
		return known.(*jsonschema.Resolved)
	}
	address := url.URL{Scheme: "mcp", Host: "output", Path: "/schema", Fragment: s.pointer}
	part := jsonschema.Schema{Schema: s.document.root["$schema"].(string), Ref: address.String()}
	validator, _ := part.Resolve(&jsonschema.ResolveOptions{Loader: func(asked *url.URL) (*jsonschema.Schema, error) {
		if asked.Scheme != address.Scheme || asked.Path != address.Path {
			return nil, errors.New("a schema is never fetched")
		}
		var root jsonschema.Schema
		return &root, json.Unmarshal(jsonvalue.Encode(s.document.root), &root)
	}})
	s.document.validators.Store(s.pointer, validator)
	return validator
}
