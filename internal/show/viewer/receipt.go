package viewer

import (
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// receiptView is read from the checks file, so a second click finds what the first did.
type receiptView struct {
	Reason, File string
	// Entries are those with that reason, of this run's cases.
	Entries paged[receiptEntry]
	// Withdrawn counts the cases that do what their recording did again, and lost their entry.
	Withdrawn int
	// Unanswered is as in grade.Accepted.
	Unanswered bool

	Rerun, Commit string
	Back          string
}

type receiptEntry struct {
	caseRow
	Acceptance *benchmark.Acceptance
}

func receiptAddress(r *http.Request, reason string, written []grade.Proposal) string {
	at, withdrawn := placeOf(r).in(r.PathValue("run")).With("reason", reason), 0
	for _, proposal := range written {
		if len(proposal.Changes) == 0 {
			withdrawn++
			at = at.With("withdrawn", strconv.Itoa(withdrawn))
		}
		if proposal.Unanswered {
			at = at.With("unanswered", "1")
		}
	}
	return at.at(RunPath(r.PathValue("run")) + "/accepted")
}

func (v *viewer) receiptPage(r *http.Request) (page, error) {
	if v.Project == nil {
		return page{}, errNoProject
	}
	run, err := v.gradeRun(r.Context(), r.PathValue("run"), "")
	if err != nil {
		return page{}, err
	}
	checks, err := v.checks()
	if err != nil {
		return page{}, err
	}
	query, at := r.URL.Query(), placeOf(r)
	view := &receiptView{
		Reason: query.Get("reason"), File: filepath.Join(v.Project.Root, benchmark.ChecksFileName), Unanswered: query.Has("unanswered"), Back: at.Run(),
	}
	view.Withdrawn, _ = strconv.Atoi(query.Get("withdrawn")) // what is no number is none
	notes := checks.File().Cases
	lines := slices.DeleteFunc(slices.Clone(run.cases), func(line caseLine) bool {
		accepted := notes[line.ID].Accepted
		return accepted == nil || accepted.Reason != view.Reason || accepted.Run != line.RunID
	})
	slices.SortFunc(lines, func(a, b caseLine) int { return strings.Compare(a.ID, b.ID) })
	shown, rerun := pageOf(r, "entries", lines), []string{"run"}
	view.Entries.Pager = shown.Pager
	for _, line := range shown.Rows {
		view.Entries.Rows = append(view.Entries.Rows, receiptEntry{v.caseRow(r, line), notes[line.ID].Accepted})
	}
	if len(lines) == 1 {
		rerun = append(rerun, "--case", lines[0].ID)
	}
	view.Rerun, view.Commit = v.command(rerun...), terminal.Command("git", "add", benchmark.ChecksFileName)
	if v.Project.Root != "." {
		view.Commit = terminal.Command("git", "-C", v.Project.Root, "add", benchmark.ChecksFileName)
	}
	return page{template: "receipt", Title: "Accepted", Section: sectionRuns, Trail: at.trail(), Data: view}, nil
}
