package viewer

import (
	"maps"
	"net/http"
	"slices"
)

type acceptView struct {
	// Offer is nil for a case run that passed.
	Offer *offer
	// What is the failure in a sentence.
	What string
	// Back is the run's page, as the reader left it.
	Back string
	// On the team server, once there is a reason, Accept takes the run that Rerun makes.
	Rerun, Accept string
	// Problem is why the form came back.
	Problem string

	run *gradedRun
}

// acceptPage offers one case, or the cases of one cause. The team server's form comes back here.
func (v *viewer) acceptPage(r *http.Request) (page, error) {
	p, view, err := v.offerPage(r)
	if query := r.URL.Query(); err == nil && view.Offer != nil && v.Project == nil && query.Has("reason") {
		chosen := choiceIn(query)
		chosen.restore(view.Offer)
		if problem := chosen.check(); problem != nil {
			view.Problem = "There is no command yet: " + problem.Error()
		} else {
			view.addCommands()
		}
	}
	return p, err
}

func (v *viewer) offerPage(r *http.Request) (page, *acceptView, error) {
	run, err := v.gradeRun(r.Context(), r.PathValue("run"), "")
	if err != nil {
		return page{}, nil, err
	}
	at := placeOf(r)
	view := &acceptView{Back: at.Run(), run: run}
	p := page{template: "accept", Title: "Accept a change", Section: sectionRuns, Trail: at.trail(), Data: view}
	if key := r.PathValue("cause"); key != "" {
		view.What = "no case fails for this cause"
		if c, found := run.cause(key); found {
			view.What = c.Gist()
			view.Offer, err = v.offerCause(r, run, c.Cases)
		}
		return p, view, err
	}
	line, err := acceptedLine(r, run)
	if err != nil {
		return page{}, nil, err
	}
	view.What, p.Trail = line.Shown.Gist(), append(p.Trail, link{line.ID, at.withRepeat(line).Case(run.ID, line.ID)})
	view.Offer, err = v.offerCase(r, run, line, line.Shown)
	return p, view, err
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
// run may fail in new ways, the command names the ways that were shown.
func (view *acceptView) addCommands() {
	var cases []string
	causes := map[string]bool{}
	for _, c := range view.Offer.cases() {
		if c.Unticked {
			continue
		}
		// The command reads a summary too, which withholds the names that a model made up.
		failure := c.Shown.Result
		if _, hasExpectations := failure.Deciding(); !hasExpectations {
			failure = c.Proposal.Result
		}
		cases = append(cases, "--case", c.ID)
		maps.Copy(causes, setOf(failure.CauseKeys()))
	}
	if len(cases) == 0 {
		view.Problem = "There is no command yet: no case is ticked"
		return
	}
	accept := append([]string{"accept", "latest"}, cases...)
	for _, cause := range slices.Sorted(maps.Keys(causes)) {
		accept = append(accept, "--cause", cause)
	}
	view.Rerun = view.run.result.Command(append([]string{"run"}, cases...)...)
	view.Accept = view.run.result.Command(append(accept, "--reason", view.Offer.Reason)...)
}
