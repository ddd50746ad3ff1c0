package viewer

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"strconv"
)

// placeParameters are those of a run's page, and "from", which names that page on
// a case of another run of the job.
var placeParameters = []string{"q", "cause", "baseline", "cases", "causes", "moved", "strata", "tools", "from"}

// place is where a reader is on a run's page: its filter, its baseline and the page
// of each list. The pages below it pass it on in their own addresses.
type place struct {
	runID string
	query url.Values
}

func placeOf(r *http.Request) place {
	p, asked := place{query: url.Values{}}, r.URL.Query()
	for _, name := range placeParameters {
		if value := asked.Get(name); value != "" {
			p.query.Set(name, value)
		}
	}
	p.runID = cmp.Or(p.query.Get("from"), r.PathValue("run"))
	p.query.Del("from")
	return p
}

// With sets parameters, given as names and values in turn. An empty value removes one.
func (p place) With(pairs ...string) place {
	p.query = maps.Clone(p.query)
	for i := 0; i+1 < len(pairs); i += 2 {
		if p.query.Set(pairs[i], pairs[i+1]); pairs[i+1] == "" {
			p.query.Del(pairs[i])
		}
	}
	return p
}

// Fields are for a form that must keep the place.
func (p place) Fields() url.Values { return p.query }

func (p place) at(path string) string {
	if len(p.query) == 0 {
		return path
	}
	return path + "?" + p.query.Encode()
}

// Run is the address of the run's page.
func (p place) Run() string { return p.at(RunPath(p.runID)) }

// Case is the address of a case's page, which may be in another run.
func (p place) Case(runID, caseID string) string { return p.in(runID).at(casePath(runID, caseID)) }

// Against is the place with another baseline, or with the run's own.
func (p place) Against(baselineID string) place {
	return p.With("baseline", baselineID, "moved", "", "strata", "")
}

// Filtered is the place with another filter.
func (p place) Filtered(query string) place { return p.With("q", query, "cases", "") }

// Candidates is the address of the runs to compare with.
func (p place) Candidates() string { return p.at(RunPath(p.runID) + "/compare") }

func (p place) withRepeat(line caseLine) place {
	return p.With("repeat", strconv.Itoa(line.Shown.Repeat))
}

func (p place) in(runID string) place {
	if runID == p.runID {
		return p
	}
	return p.With("from", p.runID)
}

// trail leads from the list of runs back to the place.
func (p place) trail() []link { return []link{{sectionRuns, "/"}, {p.runID, p.Run()}} }
