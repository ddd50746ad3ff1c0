// Package answer compares a turn's answer with the recorded one, without a model.
// Observe turns both into digests while their text is at hand, and Compare reads
// nothing else.
package answer

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/base/prose"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// Run is a turn that was played, unredacted.
type Run struct {
	Recording *benchmark.Sealed
	Manifest  *benchmark.Manifest
	// Calls are its tool steps, and those of the provider. RecordedCalls are the recording's, by default its own tool steps.
	Calls, RecordedCalls []benchmark.Step
	Output               jsontext.Value
	Now                  time.Time
	// Harness gives the agent's files.
	Harness func() *Harness
}

// Harness is the agent's files, as they are today.
type Harness struct {
	texts map[string]string
	words map[string]bool
}

// NewHarness takes the files' text by path.
func NewHarness(texts map[string]string) *Harness {
	h := &Harness{texts: texts, words: map[string]bool{}}
	for _, text := range texts {
		for word := range strings.FieldsFuncSeq(text, endsKey) {
			h.words[word] = true
		}
	}
	return h
}

// turn is all that an answer could have been made from.
type turn struct {
	Run
	key    []byte
	prompt *prompt
	// promptIsMasked says that the agent sees values which the recording hides.
	promptIsMasked bool
	earlierCalls   []benchmark.Step
	asked          *source // the user's messages
	request        string  // the last of them

	conversation, results, recorded *source
	recordedFigures                 []prose.Figure
	today                           func() *source
}

func newTurn(run Run) *turn {
	t := &turn{Run: run, key: run.Recording.DigestKey(), asked: newSource(), conversation: newSource(), recorded: newSource()}
	var prompts, descriptions []string
	messages, _ := run.Recording.DecodeMessages() // a prefix in no known form is no source
	for _, message := range messages {
		if message.Role == benchmark.RoleSystem {
			prompts = append(prompts, message.Content.Text())
		} else {
			t.hear(message)
		}
	}
	for _, value := range append(slices.Collect(maps.Values(run.Recording.Context)), run.Recording.Trigger) {
		t.conversation.add(jsonvalue.Text(value), 0)
	}
	steps := run.Recording.AllSteps()
	withoutRetrieved := retrievedIn(steps)
	for _, step := range steps {
		if system := withoutRetrieved.Replace(step.System); step.Within == benchmark.TopLevel {
			prompts = append(prompts, system)
		} else {
			descriptions = append(descriptions, system)
		}
		for _, tool := range step.Tools {
			descriptions = append(descriptions, tool.Description, string(tool.Schema))
		}
		if step.Response != nil {
			t.recorded.add(step.Response.Content.Text(), 0)
		}
		t.conversation.add(jsonvalue.Text(step.Value), 0)
		// What the agent's code put into a request, such as documents from a search that has no span.
		if step.Input != nil {
			for _, message := range step.Input.Messages {
				if message.Role == benchmark.RoleUser || message.Role == benchmark.RoleSystem {
					descriptions = append(descriptions, withoutRetrieved.Replace(message.Content.Text()))
				}
			}
		}
	}
	t.prompt = newPrompt(strings.TrimSpace(strings.Join(distinct(prompts), "\n")), distinct(descriptions))
	t.promptIsMasked = benchmark.IsLossy([]byte(t.prompt.text)) || slices.ContainsFunc(run.Recording.Redaction.Surrogates, t.standsForOwnValue)
	t.today = sync.OnceValue(t.readToday)
	return t
}

// standsForOwnValue reports whether the agent has a surrogate's real value: one in its prompt, or one
// that its code adds to the model's answer, as in a footer.
func (t *turn) standsForOwnValue(surrogate string) bool {
	has := func(text []byte) bool { return bytes.Contains(text, []byte(surrogate)) }
	isInStep := func(step benchmark.Step) bool {
		return has(step.Result) || (step.Response != nil && strings.Contains(step.Response.Content.Text(), surrogate))
	}
	return t.prompt.contains(surrogate) || (has(t.Recording.Output) && !has(t.Recording.Messages) && !slices.ContainsFunc(t.Recording.Steps, isInStep))
}

// retrievedIn takes documents out of a prompt. They are a read's result, and the run has them only if it reads.
func retrievedIn(steps []benchmark.PlacedStep) *strings.Replacer {
	const shortest = 12
	var pairs []string
	for _, step := range steps {
		if !step.Retriever {
			continue
		}
		for _, l := range leavesOf(gjson.Parse(jsonvalue.Text(step.Result)), "", "", 0) {
			if text := strings.TrimSpace(l.value.Str); len(text) >= shortest {
				pairs = append(pairs, text, " ")
			}
		}
	}
	return strings.NewReplacer(pairs...)
}

func (t *turn) hear(message benchmark.Message) {
	for _, part := range message.Content {
		t.conversation.add(part.Text, 0)
		t.conversation.add(jsonvalue.Text(part.Input), 0)
		if part.Output != nil {
			t.conversation.add(jsonvalue.Text(part.Output.Value), 0)
			if !part.Output.IsError() {
				t.earlierCalls = append(t.earlierCalls, benchmark.Step{Tool: part.ToolName, Result: part.Output.Value})
			}
		}
	}
	if message.Role == benchmark.RoleUser {
		t.request = message.Content.Text()
		t.asked.add(t.request, 0)
	}
}

// withCalls is the turn as it was for the maker of these calls.
func (t turn) withCalls(calls []benchmark.Step) *turn {
	var texts []string
	for _, call := range calls {
		texts = append(texts, call.Tool, string(call.Args), jsonvalue.Text(call.Result), call.Error)
	}
	t.Calls, t.results = calls, newSource(distinct(texts)...)
	return &t
}

// readToday has the date, and the harness's files that hold a prompt. Other code
// is no source: an amount that is written into it is no truer for that. An authored
// case has no prompt by which to tell them apart.
func (t *turn) readToday() *source {
	today := newSource()
	today.addDaysAround(t.Now)
	for path, text := range t.Harness().texts {
		if t.Recording.Authored || t.prompt.mayBeIn(path, text) {
			today.add(text, 0)
		}
	}
	return today
}

// digest is all consonants, so that no redaction rule takes it for a number or a name.
func (t *turn) digest(text string) string {
	const consonants = "bcdfghjklmnpqrst"
	mac := hmac.New(sha256.New, t.key)
	mac.Write([]byte("answer " + text))
	letters := mac.Sum(nil)[:10]
	for i, b := range letters {
		letters[i] = consonants[b%16]
	}
	return string(letters)
}

func (t *turn) digests(texts []string) string {
	all := make([]string, len(texts))
	for i, text := range texts {
		all[i] = t.digest(text)
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), " ")
}

func distinct(texts []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(texts)))
}
