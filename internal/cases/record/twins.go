package record

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/redact"
	"github.com/benchcol/benchcol/internal/store"
)

// A recording's id is the hash of its text, so another release or policy gives
// the same turn another id. The turn that is stored already is then its twin.

type turnKey struct {
	conversation string
	turn         int
}

// storedTurns gives the ids of the stored recordings that have exactly these labels.
// It is nil where the team server lets this key add recordings but not read them.
func storedTurns(ctx context.Context, db Store, labels benchmark.Labels) (map[turnKey][]string, error) {
	infos, err := db.Recordings(ctx, labels)
	if api.HasStatus(err, http.StatusForbidden) {
		return nil, nil
	}
	turns := map[turnKey][]string{}
	for _, info := range infos {
		if key := (turnKey{info.Conversation, info.Turn}); info.Labels == labels {
			turns[key] = append(turns[key], info.ID)
		}
	}
	return turns, err
}

// twinOf returns the stored recording that was made of the same draft as sealed, if it is another.
func (r *recorder) twinOf(ctx context.Context, raw *draft, sealed *benchmark.Sealed, p *protection) (*benchmark.Sealed, error) {
	ids := r.stored[turnKey{sealed.Conversation, sealed.Turn}]
	if p.formerID != sealed.Conversation {
		ids = slices.Concat(ids, r.stored[turnKey{p.formerID, sealed.Turn}])
	}
	if len(ids) == 0 || slices.Contains(ids, sealed.ID) {
		return nil, nil
	}
	raw, err := rewriter{dropsFiles: p.dropsFiles, text: func(text string) string { return text }}.draft(raw).respelled()
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		stored, err := r.library.Recording(ctx, id)
		if errors.Is(err, store.ErrNotFound) { // it was erased meanwhile
			continue
		}
		var old *draft
		if err == nil {
			old, err = draftOf(stored)
		}
		if err != nil {
			return nil, err
		}
		if p.couldHaveMade(old, raw) || (stored.FormatVersion < sealed.FormatVersion && sealed.FormatVersion == benchmark.AgentsVersion && isSameTurn(old, raw)) {
			return stored, nil
		}
	}
	return nil, nil
}

// respelled returns the draft with its JSON spelled as a stored recording's is.
func (d *draft) respelled() (*draft, error) {
	sealed, err := d.seal()
	if err == nil {
		sealed, err = benchmark.OpenRecording(sealed.Bytes)
	}
	if err != nil {
		return nil, err
	}
	return draftOf(sealed)
}

// couldHaveMade reports whether old is raw but for what some release and policy
// replaced. It is not, if it lacks a value that is to be kept today.
func (p *protection) couldHaveMade(old, raw *draft) bool {
	oldTexts, oldFrame := old.takeApart()
	rawTexts, rawFrame := raw.takeApart()
	if len(oldTexts) != len(rawTexts) || !bytes.Equal(oldFrame, rawFrame) {
		return false
	}
	var surrogates []string
	if p.conversation != nil {
		surrogates = old.Redaction.Surrogates
		if slices.ContainsFunc(surrogates, func(surrogate string) bool { return !p.conversation.Explains(surrogate) }) {
			return false
		}
	}
	for i, text := range rawTexts {
		if pair := [2]string{oldTexts[i], text}; pair[0] != text && !p.alike[pair] {
			if !fitsAround(withHoles(oldTexts[i], surrogates), text) || p.lostKeptValue(oldTexts[i], text) {
				return false
			}
			p.alike[pair] = true
		}
	}
	return true
}

// isSameTurn goes by the time and the user's words alone, for a turn whose steps an older release read in another way.
func isSameTurn(old, raw *draft) bool {
	said := func(d *draft) string { return d.messages[len(d.messages)-1].Content.Text() }
	return len(old.messages) > 0 && bytes.Equal(old.Context["recordedAt"], raw.Context["recordedAt"]) &&
		(strings.Contains(said(old), said(raw)) || fitsAround(withHoles(said(old), old.Redaction.Surrogates), said(raw)))
}

func (p *protection) lostKeptValue(old, raw string) bool {
	return p.conversation != nil && slices.ContainsFunc(redact.Find(raw), func(found redact.Found) bool {
		return strings.Contains(raw, found.Value) && !strings.Contains(old, found.Value) && p.conversation.Spares(found)
	})
}

// revealsMore reports whether a twin holds a real value that the new recording has lost.
func (p *protection) revealsMore(twin, sealed *benchmark.Sealed) bool {
	if p.conversation == nil {
		return false
	}
	for found := range p.conversation.Replaced() {
		quoted := jsonvalue.Quote(found.Value)
		if value := quoted[1 : len(quoted)-1]; bytes.Contains(twin.Bytes, value) && !bytes.Contains(sealed.Bytes, value) {
			return true
		}
	}
	return false
}

// takeApart returns the draft's texts, and all else that protection leaves alone.
func (d *draft) takeApart() (texts []string, frame []byte) {
	bare := rewriter{text: func(text string) string {
		texts = append(texts, text)
		return "0"
	}}.draft(d)
	bare.Conversation, bare.Redaction = "", benchmark.Redaction{}
	for _, s := range bare.AllSteps() {
		s.LossyArgs, s.LossyResult, s.LossySystem, s.LossyInput, s.LossyResponse = false, false, false, false, false
	}
	if sealed, err := bare.seal(); err == nil { // the whole draft was sealed, so this is too
		frame = sealed.Bytes
	}
	return texts, frame
}

// hole is a word, which every escaping leaves as it is.
const hole = "benchcolHoleQzxw"

// holes also takes the quotes that a marker needs in the place of a number.
var holes = regexp.MustCompile(`[\\"]*(` + hole + `|(\[|%5B)REDACTED(:|%3A)[a-z_]+(\]|%5D)(#\d+)?)[\\"]*`)

// withHoles returns the pieces of a text between its surrogates and markers.
func withHoles(text string, surrogates []string) []string {
	holed, _ := redact.Substitution{
		Find: func(matches []detect.Match, leaf string) []detect.Match {
			for _, surrogate := range surrogates {
				for end := 0; surrogate != "" && strings.Contains(leaf[end:], surrogate); {
					end += strings.Index(leaf[end:], surrogate) + len(surrogate)
					matches = append(matches, detect.Match{Start: end - len(surrogate), End: end, Kind: redact.KindSurrogate})
				}
			}
			return matches
		},
		Replace: func(redact.Found) string { return hole },
	}.Apply(text)
	return holes.Split(holed, -1)
}

// fitsAround reports whether text is the pieces with anything between them.
func fitsAround(pieces []string, text string) bool {
	rest, ok := strings.CutPrefix(text, pieces[0])
	if len(pieces) == 1 {
		return ok && rest == ""
	}
	for _, piece := range pieces[1 : len(pieces)-1] {
		if ok {
			_, rest, ok = strings.Cut(rest, piece)
		}
	}
	return ok && strings.HasSuffix(rest, pieces[len(pieces)-1])
}
