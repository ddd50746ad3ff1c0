package viewer

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/benchcol/benchcol/internal/verdict/grade"
)

const maxReasonLength = 500

var errNoProject = refuse(http.StatusNotFound, "The team server accepts nothing itself. It gives a command to run in a checkout.")

type acceptView struct {
	// Offer is nil for a case run that passed.
	Offer *offer
	// What is the failure in a sentence.
	What string
	// Back is the run's page, as the reader left it.
	Back string
	// On the team server, once there is a reason, Accept takes the run that Rerun makes.
	Rerun, Accept string
	// Problem is why the form gave no command.
	Problem string
}

// acceptPage offers one case, or the cases of one cause.
func (v *viewer) acceptPage(r *http.Request) (page, error) {
	run, err := v.gradeRun(r.Context(), r.PathValue("run"), "")
	if err != nil {
		return page{}, err
	}
	at := placeOf(r)
	view := &acceptView{Back: at.Run()}
	p := page{template: "accept", Title: "Accept a change", Section: sectionRuns, Trail: at.trail(), Data: view}
	if key := r.PathValue("cause"); key != "" {
		c, found := run.cause(key)
		if !found {
			view.What = "no case fails for this cause"
			return p, nil
		}
		view.What = c.Gist()
		view.Offer, err = v.offerCause(r, run, c.Cases)
	} else {
		line, findErr := acceptedLine(r, run)
		if findErr != nil {
			return page{}, findErr
		}
		view.What, p.Trail = line.Shown.Gist(), append(p.Trail, link{line.ID, at.withRepeat(line).Case(run.ID, line.ID)})
		view.Offer, err = v.offerCase(r, run, line, line.Shown)
	}
	if query := r.URL.Query(); err == nil && view.Offer != nil && v.Project == nil && query.Has("reason") {
		view.addCommands(run, query.Get("reason"), query["case"])
	}
	return p, err
}

// acceptedLine is the case that an address names, showing the repeat that it names.
func acceptedLine(r *http.Request, run *gradedRun) (caseLine, error) {
	found, err := findCaseRun(run, r.PathValue("case"), r.URL.Query().Get("repeat"))
	if err != nil {
		return caseLine{}, err
	}
	line := found.caseLine
	line.Shown = found.Repeat
	return line, nil
}

// addCommands is for a checkout, which does not have the server's runs. Since a new
// run may fail in new ways, the command names the causes that were shown.
func (view *acceptView) addCommands(run *gradedRun, reason string, ticked []string) {
	var cases []string
	causes := map[string]bool{}
	for _, c := range view.Offer.cases() {
		if c.Unticked = !slices.Contains(ticked, c.ID); c.Unticked {
			continue
		}
		cases, causes[c.Shown.Cause()] = append(cases, "--case", c.ID), true
		maps.Copy(causes, setOf(c.Others))
	}
	view.Offer.Reason = reason
	if err := checkChoice(reason, len(cases)); err != nil {
		view.Problem = err.Error()
		return
	}
	accept := append([]string{"accept", "latest"}, cases...)
	if !causes["answer"] { // which only --case alone takes
		for _, cause := range slices.Sorted(maps.Keys(causes)) {
			accept = append(accept, "--cause", cause)
		}
	}
	view.Rerun, view.Accept = run.result.Command(append([]string{"run"}, cases...)...), run.result.Command(append(accept, "--reason", reason)...)
}

// checkChoice asks more of a reason than the command does, since a form invites a stray key.
func checkChoice(reason string, ticked int) error {
	letters := map[rune]bool{}
	for _, r := range strings.ToLower(reason) {
		if unicode.IsLetter(r) {
			letters[r] = true
		}
	}
	switch err := grade.CheckReason(reason); {
	case err != nil:
		return err
	case len(letters) < 2:
		return errors.New("the reason has no words; say why the change is right")
	case utf8.RuneCountInString(reason) > maxReasonLength, strings.ContainsFunc(reason, unicode.IsControl):
		return fmt.Errorf("the reason must be one line of at most %d characters", maxReasonLength)
	case ticked == 0:
		return errors.New("no case is ticked")
	case ticked > maxAccepted:
		return fmt.Errorf("more than %d cases are ticked", maxAccepted)
	}
	return nil
}

func unaccepted(why any) error {
	return refuse(http.StatusBadRequest, "Nothing was accepted: %v. Go back to the form.", why)
}

// accept takes the form. It holds the checks file from reading to writing, so that
// of two requests the second sees what the first wrote.
func (v *viewer) accept(r *http.Request) (next string, err error) {
	if v.Project == nil {
		return "", errNoProject
	}
	reason, ticked := r.PostForm.Get("reason"), r.PostForm["case"]
	if err := checkChoice(reason, len(ticked)); err != nil {
		return "", unaccepted(err)
	}
	v.accepting.Lock()
	defer v.accepting.Unlock()
	run, err := v.gradeRun(r.Context(), r.PathValue("run"), "")
	if err != nil {
		return "", err
	}
	o, err := v.offerTicked(r, run, ticked)
	if err != nil {
		return "", err
	}
	if left := o.LeftOut.Cases; len(left) > 0 {
		return "", refuse(http.StatusConflict, "Nothing was accepted, on account of %s. %s", left[0].ID, left[0].Note)
	}
	var proposals []grade.Proposal
	for _, c := range o.cases() {
		if r.PostForm.Get(shownField+c.ID) != c.Proposal.Digest {
			return "", refuse(http.StatusConflict, "Nothing was accepted: the checks of %s have changed since the form was shown. Go back, and reload it.", c.ID)
		}
		proposals = append(proposals, c.Proposal)
	}
	if len(proposals) > 0 {
		err = o.grader.Adopt(v.Project.Root, reason, proposals)
	}
	return receiptAddress(r, reason, proposals), err
}

// shownField, with a case's id, names the field that has the digest of its proposal.
const shownField = "shown."

func (v *viewer) offerTicked(r *http.Request, run *gradedRun, ticked []string) (*offer, error) {
	lines := run.cases
	if r.PathValue("cause") == "" {
		line, err := acceptedLine(r, run)
		if err != nil {
			return nil, err
		}
		lines = []caseLine{line}
	}
	unknown := setOf(ticked)
	// A cause is gone once it is accepted, in a run that is graded by today's checks.
	lines = slices.DeleteFunc(slices.Clone(lines), func(line caseLine) bool {
		isTicked := unknown[line.ID]
		delete(unknown, line.ID)
		return !isTicked
	})
	for id := range unknown {
		return nil, unaccepted("the form does not offer " + id)
	}
	o := &offer{IsCause: r.PathValue("cause") != ""}
	return o, v.fillOffer(r, o, run, lines)
}

func setOf(names []string) map[string]bool {
	set := map[string]bool{}
	for _, name := range names {
		set[name] = true
	}
	return set
}
