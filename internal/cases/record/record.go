// Package record turns traces and chat logs into sealed recordings.
//
// It works in three passes, so that memory does not grow with the input. The
// first sorts the input into a spool on disk, the second finds which traces
// make up each conversation, and the third records one conversation at a time.
package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/cases/input"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// Library keeps recordings, and what makes their surrogates agree.
type Library interface {
	// AddRecordings changes nothing for one that it has, or that was erased.
	AddRecordings(ctx context.Context, recordings []*benchmark.Sealed) (added int, err error)
	// SurrogateKey returns the first value that was ever proposed.
	SurrogateKey(ctx context.Context, proposed string) (string, error)
	ErasedValues(ctx context.Context) ([]string, error)
}

// Store is a Library whose recordings can be read and replaced.
type Store interface {
	Library
	Reader
	// Replace puts each successor in the place of the recording with that id.
	Replace(ctx context.Context, successors map[string]*benchmark.Sealed) (store.Erasure, error)
}

// Options say how to record. The zero value replaces personal values.
type Options struct {
	Protection
	Labels benchmark.Labels
	// Synthetic keeps all values, as invented ones.
	Synthetic bool
	// Replace lets a recording succeed its stored twin, which otherwise stands for it.
	Replace bool
	// Context maps names in a recording's context to attributes.
	Context map[string]string
	// Trigger and Session name the attributes to use in place of the usual ones.
	Trigger, Session string
	Stdin            io.Reader
	// Listen, in place of any files, feeds in model calls until it returns.
	Listen func(*Listener) error
}

// Result says what became of the input.
type Result struct {
	// Recordings holds an id for each answered turn, in input order.
	Recordings    []string `json:"recordings"`
	Added         int      `json:"added"`
	Conversations int      `json:"conversations"`
	// Skipped gives the place and cause of each line or trace that was left out.
	Skipped []string `json:"skipped"`
	// Notes say what was recorded less well than it could be.
	Notes []string `json:"notes"`
	// Incomplete lists the recordings that may not hold each call once and with its result. Pin lets none of them block.
	Incomplete []Incomplete `json:"incomplete"`
	// Unfinished counts the turns that end with a tool call, and have no answer.
	Unfinished int `json:"unfinished"`
	// Replaced counts the distinct values of each conversation, by kind.
	Replaced map[detect.Kind]int `json:"replaced"`
	Kept     []Kept              `json:"kept"`
	// Outdated lists the recordings that were stored already, and hold a value that is replaced today.
	Outdated []string `json:"outdated"`
	// Successors maps stored recordings to those in their place, with Options.Replace.
	Successors map[string]string `json:"successors"`
	// Review is set in a dry run.
	Review *Review `json:"review,omitzero"`
}

// Incomplete says where a recording came from, and what does not add up in it.
type Incomplete struct {
	ID      string   `json:"id"`
	Place   string   `json:"place"`
	Reasons []string `json:"reasons"`
}

// Record seals each answered turn in the files. What cannot be used costs only itself.
func Record(ctx context.Context, library Store, files []string, options Options) (Result, error) {
	spool, err := newSpool()
	if err != nil {
		return Result{}, err
	}
	defer spool.close()
	r := recorder{library: library, options: options, intake: intake{
		spool: spool, requests: map[uint64][]int{}, prompts: &sharedValues{redactor: options.policy().Redactor()}, skips: &skips{unknown: map[string]*repeated{}},
	}}
	if options.DryRun {
		r.library, r.reviewer = dryRun{library}, newReviewer(options.Protection)
	}
	r.successors = newSuccessors(r.library)
	err = r.run(ctx, files)
	err = errors.Join(err, r.flush(ctx), r.successors.flush(ctx))

	r.result.Successors = r.successors.done.Successors
	if options.DryRun {
		r.result.Review = r.reviewer.review()
	}
	slices.SortStableFunc(r.sealed, func(a, b sealedID) int { return cmp.Compare(a.order, b.order) })
	for _, s := range r.sealed {
		r.result.Recordings = append(r.result.Recordings, cmp.Or(r.result.Successors[s.id], s.id))
	}
	r.result.Skipped = r.skips.list()
	if r.lossy > 0 {
		r.result.Notes = append(r.result.Notes, fmt.Sprintf("recordings with a value that was cut short, left out or destroyed, "+
			"which a replay cannot match: %d; `benchcol recordings show %s` shows one", r.lossy, r.firstLossy))
	}
	if r.plainer > 0 {
		r.result.Notes = append(r.result.Notes, fmt.Sprintf("turns that an older release stored without their hand-offs, sub-agents, approvals or searches: %d; "+
			"--replace records them anew", r.plainer))
	}
	if r.untyped > 0 {
		r.result.Notes = append(r.result.Notes, fmt.Sprintf("conversations with no tool call, but with a span of no type that has an input and an output: %d; "+
			"if it is a tool's, mark it as one, as with as_type=\"tool\" in Langfuse", r.untyped))
	}
	return r.result, err
}

type recorder struct {
	intake
	library    Store
	options    Options
	protector  *protector
	result     Result
	stored     map[turnKey][]string
	successors *successors
	reviewer   *reviewer // nil unless it is a dry run

	sealed []sealedID
	// plainer counts the turns that are stored without their hand-offs, pauses and the like.
	lossy, untyped, plainer int
	firstLossy              string
	batch                   []*benchmark.Sealed
	batchBytes              int
}

type sealedID struct {
	order int64
	id    string
}

func (r *recorder) run(ctx context.Context, files []string) error {
	if err := r.prepare(ctx); err != nil {
		return err
	}
	for _, file := range files {
		if err := input.Read(ctx, file, r.options.Stdin, &r.intake); err != nil {
			return err
		}
	}
	if r.options.Listen != nil {
		if err := r.listen(r.options.Listen); err != nil {
			return err
		}
	}
	conversations, err := r.findConversations(ctx)
	if err != nil {
		return err
	}
	if !r.options.Synthetic {
		r.result.Kept, r.result.Notes = r.prompts.addTo(r.protector.settings.Keep)
	}
	if r.stored == nil {
		r.result.Notes = append(r.result.Notes, "this key lacks cases:read, so a turn that another release or policy recorded may now be stored twice")
	}
	if err := r.dropRepeatedRequests(); err != nil {
		return err
	}
	for _, line := range r.chats {
		if err := cmp.Or(context.Cause(ctx), r.recordChat(ctx, line)); err != nil {
			return err
		}
	}
	for _, outlines := range conversations {
		if err := cmp.Or(context.Cause(ctx), r.recordTraces(ctx, outlines)); err != nil {
			return err
		}
	}
	return nil
}

func (r *recorder) prepare(ctx context.Context) (err error) {
	if r.protector, err = newProtector(ctx, r.library, r.options.Protection, r.options.Synthetic); err != nil {
		return err
	}
	r.result.Replaced = r.protector.replaced
	r.stored, err = storedTurns(ctx, r.library, r.options.Labels)
	return err
}

func (r *recorder) findConversations(ctx context.Context) ([][]*outline, error) {
	var outlines []*outline
	var interludes []interlude
	tools := strays{}
	for _, fragments := range r.traces() {
		if size := sizeOf(fragments); size > 2*maxConversationBytes {
			r.skips.add(r.reason(fragments, fmt.Errorf("it has %d MiB, and the limit is %d", size>>20, 2*maxConversationBytes>>20)))
			continue
		}
		t, err := r.load(fragments)
		if err = cmp.Or(context.Cause(ctx), err); err != nil {
			return nil, err
		}
		if len(t.calls) == 0 {
			if i, ok := interludeOf(t, r.options.Session); ok {
				interludes = append(interludes, i)
			} else if !tools.add(t) {
				r.skipCallless(t)
			}
			continue
		}
		o := &outline{fragments: t.fragments}
		o.summarize(t, r.options.Session)
		if r.options.Listen != nil {
			o.heard = hear(t.calls[0])
		}
		if !r.options.Synthetic {
			o.hasPrompt = r.prompts.see(instructionsOf(t))
		}
		outlines = append(outlines, o)
	}
	outlines, err := r.absorb(outlines, tools, interludes)
	if err == nil && r.options.Listen != nil {
		outlines, err = r.stitch(outlines)
	}
	if err != nil {
		return nil, err
	}
	conversations := conversationsOf(r.withoutAsides(outlines))
	for _, conversation := range conversations {
		if slices.ContainsFunc(conversation, func(o *outline) bool { return o.hasPrompt }) {
			r.prompts.conversations++
		}
	}
	slices.SortFunc(conversations, func(a, b []*outline) int { return cmp.Compare(a[0].fragments[0].offset, b[0].fragments[0].offset) })
	return conversations, nil
}

// withoutAsides leaves out the traces that only do something on the side, unless that is all that the agent does.
func (r *recorder) withoutAsides(outlines []*outline) []*outline {
	if !slices.ContainsFunc(outlines, func(o *outline) bool { return !o.isAside }) {
		return outlines
	}
	return slices.DeleteFunc(outlines, func(o *outline) bool {
		if o.isAside {
			r.skips.addPlain(r.reason(o.fragments, errors.New("it only asks the model for a chat's title, suggestions or the like, and answers no user")))
		}
		return o.isAside
	})
}

// instructionsOf joins the distinct system prompts of a trace, and their tools' definitions.
func instructionsOf(t *trace) string {
	var texts []string
	seen := map[string]bool{}
	for _, call := range t.calls {
		if system := call.system(); !seen[system] {
			seen[system], texts = true, append(texts, system)
			for _, definition := range call.definitions() {
				texts = append(texts, definition.Description, definition.Schema)
			}
		}
	}
	for _, n := range t.nodes {
		if n.Role != genai.RoleModel || !n.inTool {
			continue
		}
		if system, _ := n.Prompt().Text(); !seen[system] { // a sub-agent's
			seen[system], texts = true, append(texts, system)
		}
	}
	return strings.TrimSpace(strings.Join(texts, "\n\n"))
}

func (r *recorder) recordChat(ctx context.Context, line fragment) error {
	data, err := r.spool.get(line.extent)
	if err != nil {
		return err
	}
	chat, err := parseChat(data)
	if err != nil {
		return err
	}
	drafts, err := chat.drafts(line)
	if err != nil {
		r.Skip(r.placeOf(line), err)
		return nil
	}
	whole, err := benchmark.EncodeMessages(chat.messages)
	if err != nil {
		return err
	}
	return r.seal(ctx, whole, drafts)
}

func (r *recorder) recordTraces(ctx context.Context, outlines []*outline) error {
	traces := make([]*trace, len(outlines))
	for i, o := range outlines {
		var err error
		if traces[i], err = r.load(o.fragments); err != nil {
			return err
		}
		traces[i].continuesThread = o.thread == continuesThread
	}
	var drafts []*draft
	var before *draft
	byResponse, turns := map[string]*draft{}, splitTurns(traces)
	for i, calls := range turns {
		t := &turnCalls{calls: calls}
		if i+1 < len(turns) {
			t.next = mainCall(turns[i+1])
		}
		var err error
		if before, err = assemble(t, cmp.Or(byResponse[calls[0].link().Previous], before), r.options); err != nil {
			r.skips.add(r.reason(calls[0].trace.fragments, err))
			continue
		}
		if drafts = append(drafts, before); before.lastResponse != "" {
			byResponse[before.lastResponse] = before
		}
	}
	if mayHideTools(traces, drafts) {
		r.untyped++
	}
	id := traces[0].id()
	return r.seal(ctx, append(id[:], traces[0].session(r.options.Session)...), drafts)
}
