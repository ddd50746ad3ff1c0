package record

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/redact"
	"github.com/benchcol/benchcol/internal/privacy/surrogate"
)

// SecretVariable names the environment variable that keeps the surrogate key out of the store.
const SecretVariable = "BENCHCOL_SURROGATE_KEY"

const shortestSecret = 16

var fileMarker = surrogate.KindFile.Marker()

// KeyOf returns the library's one key. The library holds it, or else only a
// check of the secret that it comes from.
func KeyOf(ctx context.Context, library Library, secret string) (surrogate.Key, error) {
	key, proposed := surrogate.NewKey(secret), "key:"+rand.Text()
	if secret != "" {
		check := key.Sum("check", nil)
		proposed = "check:" + hex.EncodeToString(check[:])
	}
	if secret != "" && len(secret) < shortestSecret {
		return key, fmt.Errorf("%s must have at least %d characters", SecretVariable, shortestSecret)
	}
	stored, err := library.SurrogateKey(ctx, proposed)
	switch own, holdsKey := strings.CutPrefix(stored, "key:"); {
	case err != nil:
		return key, err
	case holdsKey && secret == "":
		return surrogate.NewKey(own), nil
	case holdsKey:
		return key, errors.New("this store has a surrogate key of its own: unset " + SecretVariable + ", or use a new store")
	case stored != proposed:
		return key, errors.New("set " + SecretVariable + " to the secret that this store was first recorded with")
	}
	return key, nil
}

// sharedValues finds the values that every system prompt has. Those are the
// business's own, such as its support address.
type sharedValues struct {
	values        map[string]bool // nil before the first prompt
	last          string
	conversations int
	// longest is the text of the only chat so far.
	longest string
}

// seeChat does not count a line that repeats or continues the only chat so far.
func (s *sharedValues) seeChat(chat *conversation) {
	if !s.see(chat.system) || s.conversations > 1 {
		return
	}
	var text strings.Builder
	text.WriteString(chat.system)
	for _, message := range chat.messages {
		text.WriteString(message.Content.Text() + "\x00")
	}
	switch {
	case s.longest != "" && strings.HasPrefix(s.longest, text.String()):
	case s.longest != "" && strings.HasPrefix(text.String(), s.longest):
		s.longest = text.String()
	default:
		s.longest, s.conversations = text.String(), s.conversations+1
	}
}

// see reports whether there was a prompt.
func (s *sharedValues) see(prompt string) bool {
	if prompt == "" || prompt == s.last || (s.values != nil && len(s.values) == 0) {
		return prompt != ""
	}
	common := map[string]bool{}
	for _, found := range redact.Find(prompt) {
		if found.Kind != detect.Secret && (s.values == nil || s.values[found.Value]) {
			common[found.Value] = true
		}
	}
	s.values, s.last = common, prompt
	return true
}

// addTo keeps the shared values. One conversation cannot show that a value is
// not its customer's, so then none is kept.
func (s *sharedValues) addTo(keep *surrogate.KeepList) (notes []string) {
	switch {
	case len(s.values) == 0:
		return nil
	case s.conversations < 2:
		return []string{"the system prompt holds values that look personal, and they were replaced; " +
			"name the business's own with --keep, or record several conversations at once"}
	}
	for value := range s.values {
		keep.AddValue(value)
	}
	return []string{fmt.Sprintf("values that every system prompt shares were kept as the business's own: %d", len(s.values))}
}

// protector makes the drafts of a conversation safe to store.
type protector struct {
	synthetic bool
	key       surrogate.Key
	keep      *surrogate.KeepList
	erased    *surrogate.Erased
}

// protect returns a function that gives a draft its surrogates.
func (p *protector) protect(drafts []*draft) func(*draft) *draft {
	rewrite := keepValues()
	if !p.synthetic {
		conversation := surrogate.NewConversation(p.key, p.keep)
		replies := map[[2]string]bool{}
		for _, d := range drafts {
			d.visit(conversation.Learn)
			learnReplies(conversation, d.messages, replies)
		}
		rewrite = conversation.Rewrite
	}
	erase := remembered(p.erased.Rewrite)
	return func(d *draft) *draft {
		surrogates := map[string]bool{}
		d = rewriter{dropsFiles: !p.synthetic && !p.keep.KeepsKind(surrogate.KindFile), text: func(text string) string {
			rewritten := rewrite(text)
			for _, value := range rewritten.Surrogates {
				surrogates[value] = true
			}
			return rewritten.Text
		}}.draft(d)
		d.Redaction.Surrogates = slices.Sorted(maps.Keys(surrogates))
		if !p.erased.Empty() {
			d = d.without(erase)
		}
		return d
	}
}

func learnReplies(conversation *surrogate.Conversation, messages []benchmark.Message, seen map[[2]string]bool) {
	for i := 1; i < len(messages); i++ {
		if messages[i].Role != benchmark.RoleUser || messages[i-1].Role != benchmark.RoleAssistant {
			continue
		}
		if pair := [2]string{messages[i-1].Content.Text(), messages[i].Content.Text()}; !seen[pair] {
			seen[pair] = true
			conversation.LearnReply(pair[0], pair[1])
		}
	}
}

// keepValues leaves invented values as they are, and lists them as surrogates.
func keepValues() func(string) surrogate.Rewritten {
	return remembered(func(text string) surrogate.Rewritten {
		return surrogate.Rewritten{Text: text, Surrogates: redact.Values(text)}
	})
}

// remembered spares the work for the texts that each later turn repeats.
func remembered[T any](work func(string) T) func(string) T {
	done := map[string]T{}
	return func(text string) T {
		result, ok := done[text]
		if !ok {
			result = work(text)
			done[text] = result
		}
		return result
	}
}
