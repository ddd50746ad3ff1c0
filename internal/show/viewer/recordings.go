package viewer

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/benchcol/benchcol/internal/cases/record"
	"github.com/benchcol/benchcol/internal/store"
)

type recordingsView struct {
	At     shelf
	Pinned *pinnedCases
	// Stored counts the store's recordings, and Listed those of the library that is shown.
	Stored, Listed int
	FromBundle     bool
	// Start is set if there is nothing to list.
	Start *start

	Menus    []facetMenu
	Found    store.Found
	Turns    paged[turnRow]
	Fault    string
	Readings []link
	Gaps     *uncovered

	pinOffer
	Outcome *pinOutcome
}

// shownLibrary is the store, or else the bundle's cases.
func (v *viewer) shownLibrary(ctx context.Context, at shelf, pinned *pinnedCases) (shown library, stored int, err error) {
	if stored, err = v.db.CountRecordings(ctx); pinned.bundled != nil && (stored == 0 || at.Get("in") == inBundle) {
		return pinned.bundled, stored, err
	}
	return v.db, stored, err
}

func (v *viewer) recordingsPage(r *http.Request) (_ page, err error) {
	ctx, view := r.Context(), &recordingsView{At: shelfOf(r)}
	shown := page{template: "recordings", Title: "Recordings", Section: sectionRecordings, Data: view}
	if view.Pinned, err = v.pinnedCases(ctx); err != nil {
		return page{}, err
	}
	view.pinOffer = v.pinOffer(r, view.Pinned)
	var from library
	if from, view.Stored, err = v.shownLibrary(ctx, view.At, view.Pinned); err != nil {
		return page{}, err
	}
	if view.FromBundle, view.Listed = from == view.Pinned.bundled, view.Stored; view.FromBundle {
		if view.Listed, err = from.CountRecordings(ctx); err != nil {
			return page{}, err
		}
	}
	if view.Listed == 0 {
		view.Start, err = v.start(r)
		return shown, err
	}
	view.CanPin = !view.FromBundle && view.CanPin
	view.Outcome = v.pinOutcome(r, view.Pinned)
	if view.Menus, err = view.At.menus(ctx, from); err != nil {
		return page{}, err
	}
	if view.Gaps, err = v.uncovered(ctx, from, view.Pinned); err != nil {
		return page{}, err
	}
	protection, _ := v.protection(ctx) // the page of what looks personal names a faulty policy
	return shown, view.list(r, from, protection)
}

func (view *recordingsView) list(r *http.Request, from library, protection record.Protection) (err error) {
	ctx := r.Context()
	search, fault := view.At.search(view.Pinned)
	if view.Fault = fault; fault != "" {
		return nil
	}
	// The pager's links keep the shelf, and not the news of a pin.
	paging := &http.Request{URL: &url.URL{RawQuery: view.At.Fields().Encode()}}
	search.Skip, search.Limit = newPager(paging, "page", view.Listed, rowsPerPage).First-1, rowsPerPage
	if view.Found, err = from.Search(ctx, search); err != nil {
		return err
	}
	view.Turns.Pager = newPager(paging, "page", view.Found.Total, rowsPerPage)
	if last := view.Turns.Pager.First - 1; last != search.Skip { // the page was past the end
		search.Skip = last
		if view.Found, err = from.Search(ctx, search); err != nil {
			return err
		}
	}
	if view.Found.Total == 0 {
		view.Readings = view.At.readings(ctx, from, view.Menus)
	}
	for _, hit := range view.Found.Hits {
		row, recording := readTurn(ctx, from, hit.ID)
		if recording != nil {
			row.findMatch(recording, slices.Concat(search.Words...))
			row.Suspect = record.FirstSuspect(row.request[:min(len(row.request), valueLimit)], recording.Redaction.Surrogates, protection)
		}
		row.Standing, row.Group, row.GroupPinned = view.Pinned.standing(hit.ID), hit.Group, view.Pinned.covered[hit.Group.Term()]
		row.CanPin = !row.Unreadable && view.takes(hit.ID, view.Pinned)
		row.Checked = view.Outcome != nil && slices.Contains(view.Outcome.Waiting, hit.ID)
		view.Turns.Rows = append(view.Turns.Rows, row)
	}
	return ctx.Err()
}
