package viewer

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// shownField, with a case's id, names the field that has the digest of its proposal.
const shownField = "shown."

var errNoProject = refuse(http.StatusNotFound, "The team server accepts nothing itself. It gives a command to run in a checkout.")

// accept takes one form at a time, so that a second click finds what the first wrote.
func (v *viewer) accept(r *http.Request) (next string, err error) {
	if v.Project == nil {
		return "", errNoProject
	}
	chosen := choiceIn(r.PostForm)
	if err := chosen.check(); err != nil {
		return "", v.backToForm(r, http.StatusBadRequest, err.Error())
	}
	v.accepting.Lock()
	defer v.accepting.Unlock()
	o, err := v.offerTicked(r, chosen.ticked)
	if err != nil {
		return "", err
	}
	if left := o.LeftOut.Cases; len(left) > 0 {
		return "", v.backToForm(r, http.StatusConflict, left[0].ID+" cannot be accepted here")
	}
	var proposals []grade.Proposal
	for _, c := range o.cases() {
		if r.PostForm.Get(shownField+c.ID) != c.Proposal.Digest {
			return "", v.backToForm(r, http.StatusConflict, fmt.Sprintf("the checks of %s have changed since the form was shown, so read it again", c.ID))
		}
		proposals = append(proposals, c.Proposal)
	}
	if len(proposals) > 0 {
		err = o.grader.Adopt(v.Project.Root, chosen.reason, proposals)
	}
	if errors.Is(err, grade.ErrChecksChanged) {
		return "", v.backToForm(r, http.StatusConflict, "the checks file was being changed too, so read the form again")
	}
	return receiptAddress(r, chosen.reason, proposals), err
}

// backToForm refuses with the offer as it is now, and what the reader had filled in.
func (v *viewer) backToForm(r *http.Request, status int, why string) error {
	p, view, err := v.offerPage(r)
	if err != nil {
		return err
	}
	if view.Problem = "Nothing was accepted: " + why; view.Offer != nil {
		choiceIn(r.PostForm).restore(view.Offer)
	}
	return &refusal{status: status, message: view.Problem, form: &p}
}

// offerTicked looks in the whole run, since a cause is gone once it is accepted, if
// the run is graded by today's checks.
func (v *viewer) offerTicked(r *http.Request, ticked map[string]bool) (*offer, error) {
	run, err := v.gradeRun(r.Context(), r.PathValue("run"), "")
	if err != nil {
		return nil, err
	}
	o, lines := &offer{IsCause: r.PathValue("cause") != ""}, run.cases
	if !o.IsCause {
		line, err := acceptedLine(r, run)
		if err != nil {
			return nil, err
		}
		lines = []caseLine{line}
	}
	unknown := maps.Clone(ticked)
	lines = slices.DeleteFunc(slices.Clone(lines), func(line caseLine) bool {
		isTicked := unknown[line.ID]
		delete(unknown, line.ID)
		return !isTicked
	})
	for id := range unknown {
		return nil, v.backToForm(r, http.StatusBadRequest, "the form does not offer "+id)
	}
	return o, v.fillOffer(r, o, run, lines)
}
