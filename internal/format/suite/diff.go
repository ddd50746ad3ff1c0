package suite

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/benchcol/benchcol/internal/base/diff"
	"github.com/benchcol/benchcol/internal/base/prose"
)

const (
	// MaxDiffs is the most that one recording's findings keep.
	MaxDiffs = 20
	// maxWholeBytes is the longest text that is kept beside its changes.
	maxWholeBytes = 64 << 10
	// A replay of a corpus keeps this much of new edits, and as much of repeated ones.
	budgetBytes = 8 << 20
)

// Diff is how the text behind a finding changed. It is redacted case text.
type Diff struct {
	Kind Kind `json:"kind"`
	// Path is the finding's Subject.
	Path string `json:"path"`
	// Edit is the same wherever the same words changed, whatever stands around them.
	Edit    string        `json:"edit"`
	Changes []diff.Change `json:"changes,omitempty"`
	More    int           `json:"more,omitzero"`
	// Redacted says that something differs which redaction took out of both sides.
	Redacted bool `json:"redacted,omitzero"`
	// Recorded and Sent are the whole texts, if they were kept.
	Recorded string `json:"recorded,omitzero"`
	Sent     string `json:"sent,omitzero"`
}

// Subject is the path of what a finding's diff shows: all of a call's arguments make one.
func (f Finding) Subject() string {
	if call, _, isArgument := strings.Cut(f.Path, ".args."); isArgument && f.Kind == FlippedDecision {
		return call + ".args"
	}
	return f.Path
}

// NewDiff compares two texts that have been redacted whole, so that no cut can show a part of a value.
func NewDiff(finding Finding, recorded, sent string, redactedDiffers bool, surrogates *prose.Phrases) Diff {
	d := Diff{Kind: finding.Kind, Path: finding.Subject()}
	// White space must not crowd out the words, and counts only where nothing else does.
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	if d.Changes, d.More = diff.Compare(squeeze(recorded), squeeze(sent), surrogates).Changes(); len(d.Changes) == 0 {
		d.Changes, d.More = diff.Compare(recorded, sent, surrogates).Changes()
	}
	d.Redacted = redactedDiffers || len(d.Changes) == 0
	if max(len(recorded), len(sent)) <= maxWholeBytes {
		d.Recorded, d.Sent = recorded, sent
	}
	edit := fmt.Appendf(nil, "%q %q %d %t", d.Kind, d.Path, d.More, d.Redacted)
	for _, change := range d.Changes {
		edit = fmt.Appendf(edit, " %q %q %q", change.Path, change.Old, change.New)
	}
	sum := sha256.Sum256(edit)
	d.Edit = fmt.Sprintf("%x", sum[:12])
	return d
}

// IsWhole reports whether the texts were kept.
func (d Diff) IsWhole() bool { return d.Recorded+d.Sent != "" }

// Excerpts has each change with the words around it, as recorded and as sent.
func (d Diff) Excerpts() (recorded, sent string) {
	var was, now []string
	for _, change := range d.Changes {
		if change.Path != "" {
			change.Lead = change.Path + ": " + change.Lead
		}
		was, now = append(was, change.Lead+change.Old+change.Trail), append(now, change.Lead+change.New+change.Trail)
	}
	return strings.Join(was, "\n"), strings.Join(now, "\n")
}

// Texts lists all the case text that a diff holds.
func (d Diff) Texts() []string {
	recorded, sent := d.Excerpts()
	return []string{recorded, sent, d.Recorded, d.Sent}
}

// DiffBudget bounds the diffs of one replay of a corpus. Its zero value is ready.
type DiffBudget struct {
	seen           map[string]bool
	fresh, repeats int
}

// Trim leaves a case the diffs that there is room for. Only the first recording with
// an edit keeps the whole texts, and repeats never take the room of a new edit.
func (b *DiffBudget) Trim(c *Case) {
	if b.seen == nil {
		b.seen = map[string]bool{}
	}
	var kept []Diff
	for _, d := range c.Diffs {
		spent := &b.fresh
		if b.seen[d.Edit] {
			spent = &b.repeats
		}
		if b.seen[d.Edit] || b.fresh > budgetBytes/2 {
			d.Recorded, d.Sent = "", ""
		}
		size := len(d.Path) + len(d.Edit)
		for _, text := range d.Texts() {
			size += len(text)
		}
		if *spent+size <= budgetBytes {
			kept, *spent, b.seen[d.Edit] = append(kept, d), *spent+size, true
		}
	}
	c.Diffs = kept
}
