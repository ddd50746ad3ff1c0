package answer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

var (
	startsEvents = regexp.MustCompile(`^(?:(?:event|id|retry|):.*\s*)*(?:data:|$)`)
	// The AI SDK's data stream has a code for each line. That of text is 0.
	codedLine = regexp.MustCompile(`^([0-9a-k]):(["\[{].*)`)

	toolKind  = regexp.MustCompile(`tool|function|_call|^user$|^human|^system|^developer$`)
	asideKind = regexp.MustCompile(`reason|think|source|^data-|^file$|error|^ping$|^start|^finish|status|usage|metadata|title`)
)

// eventsOf splits server-sent events, an AI SDK data stream or JSON lines.
func eventsOf(text string) (events []gjson.Result, isStream bool) {
	serverSent, first := startsEvents.MatchString(text), true
	if serverSent && !strings.Contains(text, "data:") {
		return nil, strings.HasPrefix(text, "event:") || strings.HasPrefix(text, ": ")
	}
	var name string
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		data, isData := strings.CutPrefix(line, "data:")
		switch coded := codedLine.FindStringSubmatch(line); {
		case line == "":
			name = ""
		case serverSent && strings.HasPrefix(line, "event:"):
			name = line[len("event:"):]
		case serverSent && isData && !asideKind.MatchString(strings.TrimSpace(name)):
			if data = strings.TrimPrefix(data, " "); isStructure(data) || (strings.HasPrefix(data, `"`) && gjson.Valid(data)) {
				events = append(events, gjson.Parse(data))
			} else if data != "[DONE]" {
				events = append(events, gjson.ParseBytes(jsonvalue.Quote(data)))
			}
		case serverSent:
		case coded != nil && coded[1] == "0":
			events = append(events, gjson.Parse(coded[2]))
		case coded != nil && coded[1] == "9":
			events = nil
		case coded != nil:
		case (!first || len(line) < len(text)) && line[0] == '{' && gjson.Valid(line):
			events = append(events, gjson.Parse(line))
		default:
			return nil, false
		}
		first = false
	}
	return events, true
}

// kindOf joins all that a message, a part or an event says of what it is.
func kindOf(item gjson.Result) []string {
	var kinds []string
	for _, path := range []string{"role", "type", "event", "id.2", "content_block.type", "item.type", "delta.type"} {
		if kind := item.Get(path); kind.Type == gjson.String {
			kinds = append(kinds, strings.ToLower(kind.Str))
		}
	}
	return kinds
}

func isMessageOrEvent(item gjson.Result) bool {
	return item.IsObject() && (item.Get("choices").IsArray() || item.Get("lc").Exists() || slices.ContainsFunc(kindOf(item), messageKind.MatchString))
}

var messageKind = regexp.MustCompile(`^(?:assistant|ai|model|user|human|tool|message|text|output_text|aimessagechunk)$|delta`)

// endsStep reports whether the text before an item was not the turn's last word.
func endsStep(item gjson.Result) bool {
	return slices.ContainsFunc(kindOf(item), toolKind.MatchString) ||
		item.Get("choices.0.delta.tool_calls.0").Exists() || item.Get("tool_call_id").Str != ""
}

// isAside reports whether an item holds something else than what the agent says.
func isAside(item gjson.Result) bool {
	return endsStep(item) || item.Get("thought").Type == gjson.True || slices.ContainsFunc(kindOf(item), asideKind.MatchString)
}

// openList reads messages, parts or chunks. A list of anything else is a structure.
func (o opener) openList(list gjson.Result) string {
	if joined := o.join(list.Array()); joined.text != "" || !joined.hasData {
		return joined.text
	}
	return list.Raw
}

type joined struct {
	text string
	// hasData says that some item was no message, part or chunk.
	hasData bool
}

// pieces are where a chunk of a stream, or a part of a message, has its text.
var pieces = strings.Fields(`choices.0.delta.content candidates.0.content.parts.0.text delta.text delta textDelta data.delta
	payload.text data.chunk.content token text content kwargs.content message.content response answer chunk`)

// join gives what was said after the last tool call. A piece adds to the text so
// far, and a whole message takes its place.
func (o opener) join(items []gjson.Result) joined {
	var text strings.Builder
	var hasData bool
	for _, item := range items {
		if item.IsArray() { // LangGraph pairs a chunk with its metadata
			item = item.Get("0")
		}
		if endsStep(item) {
			text.Reset()
		}
		if isAside(item) {
			continue
		}
		said, isPiece := pieceOf(item)
		if !isPiece {
			if said = o.open(item); said == item.Raw {
				hasData = hasData || (said != "" && len(kindOf(item)) == 0)
				continue
			}
		}
		if said != "" && (!isPiece || (len(said) > text.Len() && text.Len() > 8 && strings.HasPrefix(said, text.String()))) {
			text.Reset()
		}
		text.WriteString(said)
	}
	return joined{o.open(gjson.ParseBytes(jsonvalue.Quote(text.String()))), hasData}
}

var wholeKind = regexp.MustCompile(`^(?:assistant|ai|aimessage|model|result)$|done$|complete|final`)

func pieceOf(item gjson.Result) (text string, isPiece bool) {
	if item.Type == gjson.String {
		return item.Str, true
	}
	if slices.ContainsFunc(kindOf(item), wholeKind.MatchString) {
		return "", false
	}
	for _, path := range pieces {
		if piece := item.Get(path); piece.Type == gjson.String {
			return piece.Str, true
		}
	}
	return "", item.Get("delta").Exists() || item.Get("choices.0.delta").Exists()
}
