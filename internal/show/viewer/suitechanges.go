package viewer

import (
	"net/http"
	"slices"

	"github.com/benchcol/benchcol/internal/format/suite"
)

const (
	groupsPerPage = 10
	shownVariants = 3
)

// changesView is a result's findings by subject, each with its diffs.
type changesView struct {
	Groups paged[changeGroup]
	// Recording is the one that the page is narrowed to, and AllURL leads back from it.
	Recording *recordingLink
	AllURL    string
	// IsOfOne says that there is no other recording to tell this one from.
	IsOfOne bool
}

type changeGroup struct {
	*suite.Group
	// Title is set on a page's first group of each side.
	Title         string
	Shown         []changeVariant
	OtherVariants int
}

type changeVariant struct {
	suite.Variant
	Link  recordingLink
	Sides sides
}

func (l *replayLinks) changes(result suite.Result) (view changesView, _ error) {
	only, sides := l.request.URL.Query().Get("recording"), result.Sides()
	limit := shownVariants
	if only != "" {
		if len(suite.Only(only, slices.Concat(sides...))) == 0 {
			return view, refuse(http.StatusNotFound, "This result has no recording %s.", only)
		}
		view.Recording, view.AllURL, limit = new(l.recording(only)), l.changesOf(""), suite.MaxDiffs
	}
	view.IsOfOne = only != "" || result.Head().Kind == suite.KindFork
	var all []changeGroup
	for side, cases := range sides {
		for _, group := range suite.Groups(suite.Only(only, cases)) {
			all = append(all, changeGroup{Group: group, Title: suite.ChangesTitle(result, side)})
		}
	}
	view.Groups.Pager = newPager(l.request, "changes", len(all), groupsPerPage)
	var title string
	for _, group := range all[view.Groups.Pager.First-1 : view.Groups.Pager.Last] {
		if group.Title == title {
			group.Title = ""
		} else {
			title = group.Title
		}
		for _, variant := range group.Variants[:min(len(group.Variants), limit)] {
			group.Shown = append(group.Shown, l.variant(variant))
		}
		group.OtherVariants = len(group.Variants) - len(group.Shown)
		view.Groups.Rows = append(view.Groups.Rows, group)
	}
	return view, nil
}

func (l *replayLinks) variant(variant suite.Variant) changeVariant {
	recorded, sent := variant.Recorded, variant.Sent
	if !variant.IsWhole() {
		recorded, sent = variant.Excerpts()
	}
	example := l.recording(variant.Example)
	return changeVariant{variant, example, example.marker().sides("Recorded", recorded, "Sent", sent)}
}
