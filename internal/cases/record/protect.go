package record

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/policy"
	"github.com/benchcol/benchcol/internal/privacy/presidio"
	"github.com/benchcol/benchcol/internal/privacy/redact"
	"github.com/benchcol/benchcol/internal/privacy/surrogate"
)

var fileMarker = surrogate.KindFile.Marker()

// Protection says what is replaced. The zero value replaces what the built-in detectors find.
type Protection struct {
	Policy *policy.Policy
	Keep   surrogate.KeepList
	// Presidio, if set, is sent every text as a second detector.
	Presidio *presidio.Client
	// Secret is the value of SecretVariable.
	Secret string
	// DryRun stores no recording.
	DryRun bool
}

func (p Protection) policy() *policy.Policy { return cmp.Or(p.Policy, policy.Default()) }

var errWithheld = errors.New("the policy has `content: withhold`, and a recording is nothing but content: " +
	"name a policy for recordings with --collector-config, or record invented conversations with --synthetic")

// protector makes conversations safe to store.
type protector struct {
	synthetic, dropsFiles bool
	settings              surrogate.Settings
	second                *secondOpinion // nil without Presidio
	erased                *surrogate.Erased
	replaced              map[detect.Kind]int
}

func newProtector(ctx context.Context, library Library, options Protection, synthetic bool) (*protector, error) {
	p := &protector{
		synthetic: synthetic, dropsFiles: !synthetic && !options.Keep.KeepsKind(surrogate.KindFile), replaced: map[detect.Kind]int{},
		settings: surrogate.Settings{Redactor: options.policy().Redactor(), Keep: options.Keep.Clone()},
	}
	if options.policy().Withholds() && !synthetic {
		return nil, errWithheld
	}
	if options.Presidio != nil && !synthetic {
		p.second = newSecondOpinion(ctx, options.Presidio)
		p.settings.Second = p.second.find
	}
	digests, err := library.ErasedValues(ctx)
	if err == nil && (!synthetic || len(digests) > 0) {
		p.settings.Key, err = KeyOf(ctx, library, options.Secret)
	}
	if err == nil {
		p.erased, err = surrogate.NewErased(p.settings.Key, digests)
	}
	return p, err
}

// protection is the protector's work on one conversation.
type protection struct {
	*protector
	conversation *surrogate.Conversation // nil for a synthetic one
	rewrite      func(string) surrogate.Rewritten
	erase        func(string) string
	// formerID is the conversation's id in the first releases.
	formerID string
	// alike holds the pairs of a stored text and a real one that couldHaveMade has passed.
	alike map[[2]string]bool
}

// begin reads all the drafts of a conversation.
func (p *protector) begin(drafts []*draft, keep *surrogate.KeepList) (*protection, error) {
	work := &protection{protector: p, alike: map[[2]string]bool{}}
	if p.synthetic {
		work.rewrite = keepValues(drafts, p.settings.Redactor)
	} else {
		if p.second != nil {
			p.second.beginConversation()
		}
		settings := p.settings
		settings.Keep = keep
		work.conversation = learn(drafts, settings)
		work.rewrite = work.conversation.Rewrite
	}
	var sightings surrogate.Sightings
	if p.erased.HasNames() {
		sightings = sightingsIn(drafts, p.erased, func(text string) string { return work.rewrite(text).Text })
	}
	work.erase = remembered(p.erased.Given(sightings).Rewrite)
	return work, p.failure()
}

func learn(drafts []*draft, settings surrogate.Settings) *surrogate.Conversation {
	conversation := surrogate.NewConversation(settings)
	var stored []string
	for _, d := range drafts {
		stored = append(stored, d.Redaction.Surrogates...)
	}
	slices.Sort(stored)
	conversation.LearnStored(slices.Compact(stored))
	eachReply(drafts, conversation.LearnReply)
	for _, d := range drafts {
		d.visit(conversation.Learn)
		for _, step := range d.AllSteps() {
			if step.Kind == benchmark.StepTool {
				conversation.NoteCall(string(step.Args))
			}
		}
	}
	return conversation
}

// failure is not nil once a text has gone without the second detector.
func (p *protector) failure() error {
	if p.second == nil || p.second.err == nil {
		return nil
	}
	return fmt.Errorf("%w; nothing that it has not read was stored", p.second.err)
}

// name returns the id of the conversation that identity tells from others.
func (p *protection) name(identity []byte) string {
	if p.synthetic {
		p.formerID = benchmark.ShortID("conv", benchmark.Hash(identity))
		return p.formerID
	}
	// An unkeyed hash would confirm a guess at the real text.
	keyed := func(identity []byte) string {
		sum := p.settings.Key.Sum("conversation", identity)
		return benchmark.ShortID("conv", hex.EncodeToString(sum[:]))
	}
	p.formerID = keyed(identity)
	if masked := p.conversation.WithoutPINs(string(identity)); masked != string(identity) {
		return keyed([]byte(masked))
	}
	return p.formerID
}

// apply gives a draft its surrogates.
func (p *protection) apply(d *draft) *draft {
	surrogates := slices.Clone(d.Redaction.Surrogates)
	listed := map[string]bool{}
	d = rewriter{dropsFiles: p.dropsFiles, text: func(text string) string {
		rewritten := p.rewrite(text)
		for _, value := range rewritten.Surrogates {
			if !listed[value] {
				listed[value], surrogates = true, append(surrogates, value)
			}
		}
		return rewritten.Text
	}}.draft(d)
	slices.Sort(surrogates)
	d.Redaction.Surrogates = slices.Compact(surrogates)
	if !p.erased.Empty() {
		d = d.without(p.erase)
	}
	return d
}

// end counts what was replaced. After an error, nothing that apply gave may be stored.
func (p *protection) end() error {
	if p.conversation != nil {
		p.conversation.Count(p.replaced)
	}
	return p.failure()
}

// keepValues leaves invented values as they are, and lists them as surrogates.
func keepValues(drafts []*draft, redactor *redact.Redactor) func(string) surrogate.Rewritten {
	keys := map[string]redact.Key{}
	eachReply(drafts, func(reply string, key redact.Key) { keys[reply] = key })
	return remembered(func(text string) surrogate.Rewritten {
		kept := surrogate.Rewritten{Text: text}
		for _, found := range redactor.Find(text, cmp.Or(keys[text], surrogate.Unasked())) {
			kept.Surrogates = append(kept.Surrogates, found.Value)
		}
		return kept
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
