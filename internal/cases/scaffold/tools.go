package scaffold

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/world"
)

// Usage is what recordings show of an agent. Its zero value is ready.
type Usage struct {
	tools map[string]*toolUsage
	// phrases are the longest line of each distinct system prompt, to a limit.
	phrases []string
}

type toolUsage struct {
	calls int
	// ids counts the calls that had each id-like argument, by dot path.
	ids map[string]int
}

const mostPhrases = 32

// Library holds recordings.
type Library interface {
	Recordings(ctx context.Context, selector benchmark.Labels) ([]store.RecordingInfo, error)
	Recording(ctx context.Context, id string) (*benchmark.Sealed, error)
}

// ReadUsage reads the store's recordings that have the selector's labels.
func ReadUsage(ctx context.Context, db Library, selector benchmark.Labels) (*Usage, error) {
	infos, err := db.Recordings(ctx, selector)
	if err != nil {
		return nil, err
	}
	var usage Usage
	for _, info := range infos {
		sealed, err := db.Recording(ctx, info.ID)
		if err != nil {
			return nil, err
		}
		usage.add(sealed.Recording)
	}
	return &usage, nil
}

func (u *Usage) add(recording *benchmark.Recording) {
	for _, step := range recording.Steps {
		switch step.Kind {
		case benchmark.StepTool:
			u.addCall(step.Tool, step.Args)
		case benchmark.StepModel:
			if phrase := phraseOf(step.System); phrase != "" && len(u.phrases) < mostPhrases && !slices.Contains(u.phrases, phrase) {
				u.phrases = append(u.phrases, phrase)
			}
		}
	}
}

func (u *Usage) addCall(name string, args []byte) {
	if u.tools == nil {
		u.tools = map[string]*toolUsage{}
	}
	if u.tools[name] == nil {
		u.tools[name] = &toolUsage{ids: map[string]int{}}
	}
	u.tools[name].calls++
	u.tools[name].addIDs("", gjson.ParseBytes(args))
}

// addIDs looks two levels deep: below that, keys tend to be data.
func (t *toolUsage) addIDs(parent string, object gjson.Result) {
	for key, value := range object.Map() {
		words := world.Words(key)
		switch {
		case len(words) == 0 || strings.Contains(key, "."):
		case value.IsObject() && parent == "":
			t.addIDs(key+".", value)
		case (value.Type == gjson.String || value.Type == gjson.Number) && slices.Contains(idWords, words[len(words)-1]):
			t.ids[parent+key]++
		}
	}
}

var (
	idWords = strings.Fields("id uuid number ref reference")
	// plumbing is what has an id without being an entity.
	plumbing = strings.Fields("request idempotency trace span correlation call nonce page phone card session client")
	// outward are the verbs that send or charge.
	outward = strings.Fields(`send resend email mail sms text notify reply forward publish broadcast tweet invite dial page
		charge bill pay payout buy purchase checkout transfer wire withdraw`)
	// outwardThings send or charge when one of making is the verb.
	outwardThings = strings.Fields("email mail sms message notification invite tweet charge payment payout transfer purchase")
	making        = strings.Fields("create post process make submit issue capture execute trigger dispatch deliver initiate start")
)

func (u *Usage) draftTools() map[string]benchmark.Tool {
	tools := map[string]benchmark.Tool{}
	for name, usage := range u.tools {
		tool := benchmark.Tool{Kind: world.KindOf(name, &benchmark.Manifest{})}
		words := world.Words(name)
		if tool.Kind != benchmark.Read && sendsOrCharges(words) {
			tool.Kind = benchmark.NeverFakeable
		} else {
			tool.Entities = usage.entities(words, tool.Kind)
		}
		tools[name] = tool
	}
	return tools
}

// sendsOrCharges tells send_invoice and create_payment from update_email.
func sendsOrCharges(words []string) bool {
	has := func(set []string) bool {
		return slices.ContainsFunc(words, func(word string) bool {
			return slices.Contains(set, strings.TrimSuffix(word, "s")) || slices.Contains(set, word)
		})
	}
	if has(making) && has(outwardThings) {
		return true
	}
	for i, word := range words {
		if slices.Contains(outward, word) {
			// After another verb it is that verb's object, unless a conjunction comes between.
			before := strings.Join(words[:i], "_")
			if !slices.ContainsFunc(words[:i], world.IsVerb) || strings.HasSuffix(before, "_and") || strings.HasSuffix(before, "_or") {
				return true
			}
		}
	}
	return false
}

// entities drafts the ids that most calls carry. A write's fields are laid over
// each of its entities, so it gets only those that it is plainly about.
func (t *toolUsage) entities(toolWords []string, kind benchmark.ToolKind) []benchmark.EntityArg {
	var all, named []benchmark.EntityArg
	for _, path := range slices.Sorted(maps.Keys(t.ids)) {
		noun := entityNoun(path, toolWords)
		if len(noun) == 0 || t.ids[path]*2 < t.calls || slices.Contains(plumbing, noun[len(noun)-1]) && !isNamed(noun, toolWords) {
			continue
		}
		entity := benchmark.EntityArg{Type: strings.Join(noun, "_"), IDArg: path}
		if isNamed(noun, toolWords) {
			named = append(named, entity)
		}
		if strings.HasSuffix(strings.ToLower(path), "id") {
			all = append(all, entity)
		}
	}
	isOwner := slices.ContainsFunc(toolWords, func(word string) bool { return slices.Contains(creating, word) })
	if len(named) == 0 && (kind == benchmark.Read || (len(all) == 1 && !isOwner)) {
		return all
	}
	return named
}

// creating are the verbs whose other ids name an owner, as in create_ticket(user_id).
var creating = strings.Fields("create add book open place insert post new")

// entityNoun reads order from orderId, from order.id, and from get_order(id).
func entityNoun(path string, toolWords []string) []string {
	parent, key, nested := strings.Cut(path, ".")
	if !nested {
		parent, key = "", path
	}
	if words := world.Words(key); len(words) > 1 {
		return words[:len(words)-1]
	}
	if parent != "" {
		return world.Words(parent)
	}
	if verb := slices.IndexFunc(toolWords, world.IsVerb); verb >= 0 && verb+1 < len(toolWords) {
		return toolWords[verb+1 : verb+2]
	}
	return nil
}

func isNamed(noun, toolWords []string) bool {
	return strings.Contains("_"+strings.Join(toolWords, "_"), "_"+strings.Join(noun, "_"))
}
