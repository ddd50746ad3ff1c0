package capture

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/cases/record"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

const (
	mostVisits  = 16
	mostCalls   = 256
	longestText = 256 << 10
	// settling is how long after a service's reply the model's call behind it may still be reported.
	settling = 200 * time.Millisecond
)

// visit is a request to the service, with its reply.
type visit struct {
	// address is the service's host, and its port as a manifest has it.
	address    string
	url        *url.URL
	headers    http.Header
	request    []byte
	start, end time.Time

	// isWhole says that the client waited for all of the reply, and that all is kept.
	isAnswered, isWhole bool
	contentType         string
	reply               opening
}

// call is what the learner keeps of a model call.
type call struct {
	id    record.Call
	start time.Time
	// remark is what the model said beside calls of tools.
	prompt, answer, remark string
	hasTools, isDelivered  bool
}

// learner holds each visit against the model calls that were made during it.
type learner struct {
	delivered func(call record.Call, said, reply string)

	mu      sync.Mutex
	calls   []*call
	open    int
	waiting []*visit
	best    *Service
}

func (l *learner) hear(id record.Call, view *genai.View, start time.Time) {
	offered, _ := view.Toolset().Definitions()
	heard := &call{id: id, start: start, hasTools: len(offered) > 0}
	for _, message := range slices.Backward(view.Input().List) {
		if message.Role == genai.User {
			heard.prompt = textOf(message) + "\n" + heard.prompt
		} else if heard.prompt != "" {
			break
		}
	}
	output := view.Output()
	for _, message := range output.List {
		heard.answer += textOf(message)
	}
	if asked := output.Calls(); carriesAnswer(view, asked) {
		heard.answer = strings.Clone(asked[0].Value.Text)
	} else if len(asked) > 0 {
		heard.answer, heard.remark = "", strings.TrimSpace(heard.answer)
	}
	if len(heard.prompt)+len(heard.answer)+len(heard.remark) > longestText {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.calls = append(slices.Delete(l.calls, 0, max(0, len(l.calls)+1-mostCalls)), heard)
}

func carriesAnswer(view *genai.View, asked []genai.Part) bool {
	return len(asked) == 1 && (genai.IsAnswerTool(asked[0].Tool) || genai.IsNamedLikeAnswer(asked[0].Tool) || view.MayAnswerThrough(asked[0].Tool))
}

func textOf(message genai.Message) string {
	var text strings.Builder
	for _, part := range message.Parts {
		if part.Kind == genai.PartText {
			text.WriteString(part.Value.Text)
		}
	}
	return text.String()
}

// admit reports whether there is room to watch another visit, which settleSoon then gives back.
func (l *learner) admit() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open == mostVisits && len(l.waiting) > 0 {
		l.settle(l.waiting[0])
	}
	if l.open == mostVisits {
		return false
	}
	l.open++
	return true
}

func (l *learner) settleSoon(v *visit) {
	l.mu.Lock()
	defer l.mu.Unlock()
	v.end, l.waiting = time.Now(), append(l.waiting, v)
	time.AfterFunc(settling, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.settle(v)
	})
}

// finish gives the best form that any visit showed, or nil.
func (l *learner) finish() *Service {
	l.mu.Lock()
	defer l.mu.Unlock()
	for len(l.waiting) > 0 {
		l.settle(l.waiting[0])
	}
	return l.best
}

func (l *learner) settle(v *visit) {
	at := slices.Index(l.waiting, v)
	if at < 0 {
		return
	}
	l.waiting, l.open = slices.Delete(l.waiting, at, at+1), l.open-1
	during := slices.DeleteFunc(slices.Clone(l.calls), func(c *call) bool { return c.start.Before(v.start) || c.start.After(v.end) })
	if !v.isAnswered || len(during) == 0 {
		return
	}
	form := readRequest(v.request, during)
	if form == nil {
		return
	}
	// A router's one word may be in the reply too. Of a retry's answers, the later was taken.
	slices.Reverse(during)
	slices.SortStableFunc(during, func(a, b *call) int { return cmp.Compare(len(b.answer), len(a.answer)) })
	reply := readReply(v.contentType, v.reply)
	answer, source := answerIn(reply, during, form.said)
	if source != nil {
		var reworked string
		if v.isWhole && !answer.isStructure {
			reworked = source.reworkedAs(reply.text(answer), during)
		}
		source.isDelivered = true
		l.delivered(source.id, form.said, reworked)
	}
	if service := describeService(v, form, reply, answer, source != nil); l.best == nil || service.outranks(l.best) {
		l.best = service
	}
}

// answerIn gives the call whose answer a reply holds, or nil.
func answerIn(r *reply, calls []*call, said string) (place, *call) {
	findReworked := func(answer string) (place, bool) { return r.findReworked(answer, said) }
	for _, find := range []func(string) (place, bool){r.find, findReworked} {
		for _, c := range calls {
			if c.isDelivered || c.answer == "" {
				continue
			}
			if at, isFound := find(c.answer); isFound {
				return at, c
			}
		}
	}
	return place{}, nil
}

// reworkedAs gives "" for a reply that is the call's answer. What the model said beside its calls is no part of that.
func (c *call) reworkedAs(reply string, during []*call) string {
	for _, other := range during {
		if !strings.Contains(c.answer, other.remark) {
			reply = strings.Replace(reply, other.remark, "", 1)
		}
	}
	if withoutSpace(reply) == withoutSpace(c.answer) || (gjson.Valid(reply) && gjson.Parse(reply).IsObject()) {
		return ""
	}
	return strings.TrimSpace(reply)
}
