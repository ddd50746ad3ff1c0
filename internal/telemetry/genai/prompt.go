package genai

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"
)

// Prompt is a system prompt as it arrived: the instructions, then the system
// messages that open the conversation. Equal Prompts have equal texts, so one
// can key a cache.
type Prompt struct {
	instructions string // JSON parts or plain text
	messages     string // JSON objects, separated by commas
	text         string // already decoded
	cut          bool
}

// partSeparator joins the pieces of a prompt, however a dialect divides it.
const partSeparator = "\n\n"

// Text decodes the prompt.
func (p Prompt) Text() (string, Visibility) {
	messages := parseMessages("["+p.messages+"]", System)
	instructions, isWhole := usualList(p.instructions, usualPart)
	if !isWhole {
		instructions, isWhole = anyInstructions(p.instructions)
	}
	if p.cut || messages.Cut || !isWhole {
		return "", CutShort
	}
	var opening []Part
	for _, message := range messages.List {
		opening = append(opening, message.Parts...)
	}
	var texts []string
	for _, parts := range [][]Part{instructions, opening, {{Kind: PartText, Value: textValue(p.text)}}} {
		text, visibility := joinText(parts)
		if visibility != Shown {
			return "", visibility
		}
		if text != "" && !slices.Contains(texts, text) { // some instrumentations write it twice
			texts = append(texts, text)
		}
	}
	if len(texts) == 0 {
		return "", Hidden
	}
	return strings.Join(texts, partSeparator), Shown
}

func joinText(parts []Part) (string, Visibility) {
	var texts []string
	for _, part := range parts {
		if part.Kind != PartText {
			continue
		}
		if part.Value.Visibility != Shown {
			return "", part.Value.Visibility
		}
		if text := strings.TrimSpace(part.Value.Text); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, partSeparator), Shown
}

// anyInstructions reports false for a list that breaks off.
func anyInstructions(text string) ([]Part, bool) {
	value := textOrJSON(text)
	if value.Type == gjson.String && opensJSON(text) && text[0] == '[' {
		return nil, false
	}
	var parts []Part
	for _, item := range items(value) {
		switch o := membersOf(item); {
		case o == nil:
			parts = append(parts, partsOf(item)...)
		case o.get("parts", "role").Exists():
			parts = append(parts, messageOf(o, item.Raw, System).Parts...)
		default:
			parts = append(parts, partOf(o, item.Raw))
		}
	}
	if value.IsObject() && len(parts) == 1 && parts[0].Kind == PartOther { // a prompt written as JSON
		parts[0].Kind = PartText
	}
	return parts, true
}

// instructionsPrompt reads an attribute that holds the instructions alone.
func instructionsPrompt(attrs pcommon.Map, text string) Prompt {
	isList := opensJSON(text) && text[0] == '['
	return Prompt{instructions: text, cut: !isList && atLimit(attrs, text)}
}

// withOpening adds the system messages at the head of a JSON list. It reads no
// further than the first message of another role.
func (p Prompt) withOpening(list string) Prompt {
	if !opensJSON(list) {
		return p
	}
	list = strings.TrimLeft(list, "[ \t\r\n")
	end := 0
	for {
		rest := strings.TrimLeft(list[end:], ", \t\r\n")
		role := leadingRole(rest)
		if role != System {
			// A list that breaks off before a role may have held more of the prompt.
			p.cut = p.cut || rest == "" || (role == "" && rest[0] == '{' && !whole(firstValue(rest).Raw))
			break
		}
		end = len(list) - len(rest) + max(1, len(firstValue(rest).Raw))
	}
	p.messages = list[:end]
	return p
}

// leadingRole returns the role of the message that text starts with, or "" if
// there is none or it was cut off.
func leadingRole(text string) string {
	if !strings.HasPrefix(text, "{") {
		return ""
	}
	if role := gjson.Get(text, "role"); role.Type == gjson.String && strings.HasSuffix(role.Raw[1:], `"`) {
		if known := knownRole(role.Str); known != "" {
			return known
		}
		return role.Str
	}
	return roleOf(membersOf(firstValue(text)))
}

// firstValue returns the JSON value that text starts with.
func firstValue(text string) gjson.Result { return gjson.Get(text, "..0") }

// withOpeningValue is withOpening for an attribute that may be structured.
func (p Prompt) withOpeningValue(list pcommon.Value) Prompt {
	if list.Type() != pcommon.ValueTypeSlice {
		return p.withOpening(valueText(list))
	}
	var opening []string
	for _, item := range list.Slice().All() {
		role := ""
		if item.Type() != pcommon.ValueTypeMap {
			role = leadingRole(item.Str())
		} else if value, ok := item.Map().Get("role"); ok {
			role = knownRole(value.Str())
		}
		if role != System {
			break
		}
		opening = append(opening, item.AsString())
	}
	p.messages = strings.Join(opening, ",")
	return p
}

// decodedPrompt takes the prompt from messages that are already decoded.
func decodedPrompt(messages Messages) Prompt {
	var parts []Part
	ended := false
	for _, message := range messages.List {
		if ended = message.Role != System; ended {
			break
		}
		parts = append(parts, message.Parts...)
	}
	text, visibility := joinText(parts)
	return Prompt{text: text, cut: visibility == CutShort || (messages.Cut && !ended)}
}
