package genai

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

var programmersName = regexp.MustCompile(`^[\w.:/-]{1,100}$`)

// retrieverName is never redacted, so a span's name that may hold the query is not taken.
func (v *View) retrieverName() string {
	name := cmp.Or(v.text("traceloop.entity.name", "langsmith.trace.name", "gen_ai.data_source.id"), strings.TrimPrefix(v.name, "retrieval "))
	if !programmersName.MatchString(name) {
		return "retriever"
	}
	return name
}

// Retrieval decodes a retriever's span as a call: {"query"}, and the documents in the application's own form.
func (v *View) Retrieval() ToolCall {
	call := ToolCall{Failed: v.failed}
	if call.Failed {
		call.Error = v.failure()
	}
	input := v.text("gen_ai.retrieval.query.text", "input.value", "traceloop.entity.input", "gen_ai.prompt", langfuseInput, mlflowInputs)
	v.fillValue(&call.Args, input, queryOf)
	output := v.text("gen_ai.retrieval.documents", "output.value", "traceloop.entity.output", "gen_ai.completion", langfuseOutput, mlflowOutputs)
	v.fillValue(&call.Result, output, documentsOf)
	if flattened := flatList(v.attrs, "retrieval.documents."); len(flattened) > 0 && !v.dropped && !hasDocuments(call.Result) {
		call.Result = v.flatDocuments(flattened)
	}
	return call
}

func queryOf(input gjson.Result) Value {
	input = textOrJSON(toolArguments(input).Text)
	if query := membersOf(input).get("query", "query_str"); query.Type == gjson.String {
		input = query
	}
	if query := valueOf(input); input.Type == gjson.String && query.Visibility == Shown {
		return textValue(`{"query":` + quote(query.Text) + "}")
	}
	return valueOf(input)
}

func documentsOf(output gjson.Result) Value {
	output = decoded(output)
	if list := membersOf(output).get("documents", "output", "outputs"); list.IsArray() {
		output = list
	}
	if !output.IsArray() {
		return valueOf(output)
	}
	var documents []string
	for _, document := range items(output) {
		if o := membersOf(document); o.get("lc").Exists() && o.get("kwargs").IsObject() { // as LangChain serialises it
			document = o.get("kwargs")
		}
		documents = append(documents, document.Raw)
	}
	return valueOf(gjson.Parse("[" + strings.Join(documents, ",") + "]"))
}

// hasDocuments is false of a list of objects that were only printed.
func hasDocuments(result Value) bool {
	return result.Visibility == Shown && gjson.Get(result.Text, "0").IsObject()
}

func (v *View) flatDocuments(flattened []flat) Value {
	var documents []string
	visibility := Shown
	for _, item := range flattened {
		content := v.flatValue(item.get("document.content"))
		members := []string{`"content":` + quote(content.Text)}
		if id := item.get("document.id"); id != "" {
			members = append(members, `"id":`+quote(id))
		}
		if metadata := item.get("document.metadata"); whole(metadata) {
			members = append(members, `"metadata":`+metadata)
		}
		documents, visibility = append(documents, "{"+strings.Join(members, ",")+"}"), min(visibility, content.Visibility)
	}
	return Value{Text: "[" + strings.Join(documents, ",") + "]", Visibility: visibility}
}
