package viewer

import (
	"context"
	"net/http"
	"slices"

	"github.com/benchcol/benchcol/internal/cases/record"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
)

// maxReviewed turns are read for one page.
const maxReviewed = 2000

type personalView struct {
	At shelf
	// Reviewed are the newest of the turns that At lists. More says that it has others.
	Reviewed int
	More     bool
	Groups   []suspectGroup

	Erase, Review, KeepList string
}

type suspectGroup struct {
	Name, Heading string
	paged[record.Suspect]
}

// chosenTurns shows a review some of a library's recordings.
type chosenTurns struct {
	library
	infos []store.RecordingInfo
}

func (c chosenTurns) Recordings(context.Context, benchmark.Labels) ([]store.RecordingInfo, error) {
	return c.infos, nil
}

// protection is that of `recordings review`. The team server has no project, and takes the default policy.
func (v *viewer) protection(ctx context.Context) (protection record.Protection, err error) {
	if v.Project == nil {
		return protection, nil
	}
	if protection, err = v.Project.Protection(ctx); err != nil {
		err = refuse(http.StatusConflict, "What looks personal depends on a file that cannot be read: %v.", err)
	}
	return protection, err
}

func (v *viewer) suspectsIn(ctx context.Context, turns record.Reader) ([]record.Suspect, error) {
	protection, err := v.protection(ctx)
	if err != nil {
		return nil, err
	}
	review, err := record.ReviewStored(ctx, turns, benchmark.Labels{}, protection)
	return review.Suspects, err
}

func (v *viewer) personalPage(r *http.Request) (page, error) {
	ctx := r.Context()
	// Pasted as it stands, a bare placeholder would erase that word.
	erase := v.command("recordings", "erase") + ` -- "${VALUE:?}"`
	view := &personalView{At: shelfOf(r), Erase: erase, Review: v.command("recordings", "review"), KeepList: record.KeepListName}
	pinned, err := v.pinnedCases(ctx)
	if err != nil {
		return page{}, err
	}
	from, _, err := v.shownLibrary(ctx, view.At, pinned)
	if err != nil {
		return page{}, err
	}
	search, fault := view.At.search(pinned)
	if fault != "" {
		return page{}, refuse(http.StatusBadRequest, "%s", fault)
	}
	search.GroupBy, search.Limit = "", maxReviewed
	found, err := from.Search(ctx, search)
	if err != nil {
		return page{}, err
	}
	turns := chosenTurns{library: from}
	for _, hit := range slices.Backward(found.Hits) {
		turns.infos = append(turns.infos, store.RecordingInfo{ID: hit.ID, Conversation: hit.Conversation})
	}
	suspects, err := v.suspectsIn(ctx, turns)
	view.Reviewed, view.More = len(found.Hits), found.Total > len(found.Hits)
	for _, name := range record.ReviewGroups {
		if members := slices.DeleteFunc(slices.Clone(suspects), func(s record.Suspect) bool { return s.Group != name }); len(members) > 0 {
			view.Groups = append(view.Groups, suspectGroup{name, record.ReviewHeadings[name], pageOf(r, name, members)})
		}
	}
	return page{template: "personal", Title: "What looks personal", Section: sectionRecordings, Trail: view.At.trail(), Data: view}, err
}

// oneTurn shows a review a recording that is in hand.
type oneTurn struct{ recording *benchmark.Sealed }

func (o oneTurn) Recordings(context.Context, benchmark.Labels) ([]store.RecordingInfo, error) {
	return []store.RecordingInfo{{ID: o.recording.ID}}, nil
}

func (o oneTurn) Recording(context.Context, string) (*benchmark.Sealed, error) {
	return o.recording, nil
}
