package viewer

import (
	"context"
	"regexp"
	"slices"

	"github.com/benchcol/benchcol/internal/base/diff"
	"github.com/benchcol/benchcol/internal/base/prose"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
)

// turnRow is a recording, which may stand for a group.
type turnRow struct {
	ID, Standing string
	Turn         int
	Labels       benchmark.Labels
	Tools        []string
	Request      text
	request      string
	// Match is where a word of the search was said by Speaker, unless Request shows it.
	Speaker      string
	Match        text
	MatchIsLater bool
	// Gap is the first reason why it is incomplete.
	Gap string
	// Suspect is the first thing in the request that looks personal.
	Suspect    string
	Unreadable bool

	Group                store.CountedFacet
	GroupPinned, Checked bool
	CanPin               bool
}

// readTurn gives no recording if it cannot be read. Its own page says why.
func readTurn(ctx context.Context, from library, id string) (turnRow, *benchmark.Sealed) {
	recording, err := from.Recording(ctx, id)
	if err != nil {
		return turnRow{ID: id, Unreadable: true}, nil
	}
	row := turnRow{ID: id, Turn: recording.Turn, Labels: recording.Labels, Tools: store.PathOf(recording)}
	if gaps := recording.Gaps(); len(gaps) > 0 {
		row.Gap = gaps[0]
	}
	_, own := recording.Spoken()
	for _, said := range own {
		if said.Role == benchmark.RoleUser {
			row.request = said.Content.Text()
		}
	}
	row.Request = newMarker(recording.Redaction.Surrogates).prose(row.request, previewLimit)
	return row, recording
}

func (row *turnRow) findMatch(recording *benchmark.Sealed, sought []prose.Sought) {
	inView := prose.Terms(row.request[:min(len(row.request), previewLimit)])
	if sought = slices.DeleteFunc(sought, func(s prose.Sought) bool { return s.IsIn(inView) }); len(sought) == 0 {
		return
	}
	m := newMarker(recording.Redaction.Surrogates)
	earlier, own := recording.Spoken()
	for _, said := range slices.Concat(own, earlier) {
		words := said.Content.Text()
		if start := findExcerpt(words, sought); start >= 0 {
			row.MatchIsLater = start > 0
			row.Speaker, row.Match = said.Role, m.stretch(words, diff.Range{Start: start, End: len(words)}, previewLimit)
			return
		}
	}
}

// clauseForm is up to eight words with no stop between them.
var clauseForm = regexp.MustCompile(`(?:[^\s。、，！？]*[^\s。、，！？.!?] +){0,7}[^\s。、，！？]+`)

// findExcerpt gives the start of the first clause with a term that is sought, or -1.
func findExcerpt(said string, sought []prose.Sought) int {
	has := func(part string) bool {
		terms := prose.Terms(part)
		return slices.ContainsFunc(sought, func(s prose.Sought) bool { return s.IsIn(terms) })
	}
	for at := 0; ; {
		clause := clauseForm.FindStringIndex(said[at:])
		if clause == nil {
			return -1
		}
		if has(said[at+clause[0] : at+clause[1]]) {
			return at + clause[0]
		}
		at += clause[1]
	}
}
