package gate

import (
	"cmp"
	"slices"
)

// mostConfirmed is how many cases are run to the end of their streak at once. A job
// that is red with more than that in doubt lets their failures stand.
const mostConfirmed = 10

// hearing applies the rules of docs/gate.md to the blocking cases of one stage.
type hearing struct {
	cases []*series
	// jobCases counts the blocking cases of all shards, which share the error rate.
	jobCases int
	repeats  repeating
	// An escalation does not compare, since its strata were chosen for looking worse.
	compares, isShard, hasBaseline bool
	// settled are the cases that an earlier stage has failed.
	settled []string
}

// repeating says whether a failure can have fresh repeats.
type repeating int

const (
	mayRepeat repeating = iota
	// doneRepeating is a job that has ended, and neverRepeats a run of no job.
	doneRepeating
	neverRepeats
)

// debt is a case that needs a series of this length.
type debt struct {
	*series
	length int
}

// findings are what a hearing came to. A case in none of them does not block.
type findings struct {
	failed, worse, inDoubt map[string]bool
	cause                  string
	owed                   []debt
}

func (h hearing) risk() float64 { return streakError / float64(max(h.jobCases, 1)) }

func (h hearing) hear() findings {
	found := findings{failed: map[string]bool{}, worse: map[string]bool{}, inDoubt: map[string]bool{}}
	var suspects []debt
	for _, s := range h.cases {
		switch length := s.toConfirm(h.risk()); {
		case length > 0 && (length <= len(s.results) || slices.Contains(h.settled, s.id)), h.repeats == neverRepeats && s.brokeFirm():
			found.failed[s.id] = true
		case length > 0:
			suspects = append(suspects, debt{s, length})
		}
	}
	if h.repeats == neverRepeats {
		return found
	}

	found.cause = h.cause()
	var toCompare []debt
	if h.compares {
		toCompare = h.compare(&found)
	}
	isRed := len(found.failed) > 0 || found.cause != ""
	stands := found.cause != "" || h.repeats == doneRepeating || (isRed && len(suspects) > mostConfirmed)
	for _, suspect := range suspects {
		if !stands {
			found.inDoubt[suspect.id] = true
		} else if found.cause != "" || suspect.brokeFirm() {
			found.failed[suspect.id] = true
		}
	}
	if !stands {
		found.owed = nextSteps(suspects)
	}
	if len(found.owed) == 0 && !isRed && h.repeats == mayRepeat {
		found.owed = toCompare
		for _, owed := range toCompare {
			found.inDoubt[owed.id] = !h.isShard || found.inDoubt[owed.id]
		}
	}
	return found
}

// cause also looks at each shard alone, since that is all that one could see when it stopped.
func (h hearing) cause() string {
	cause, _ := oneCause(h.cases, h.risk())
	shards := map[string][]*series{}
	for _, s := range h.cases {
		shards[s.shard] = append(shards[s.shard], s)
	}
	for _, s := range h.cases {
		own, _ := oneCause(shards[s.shard], h.risk())
		cause, shards[s.shard] = cmp.Or(cause, own), nil
	}
	return cause
}

// compare leaves out the cases that have failed alone, so that they blame no others.
func (h hearing) compare(found *findings) []debt {
	rest := compare(slices.DeleteFunc(slices.Clone(h.cases), func(s *series) bool { return found.failed[s.id] }), h.jobCases, h.hasBaseline)
	switch {
	case found.cause != "":
		return nil
	case h.isShard:
		return rest.owedByShard()
	}
	worse, owed := rest.decide()
	for _, s := range worse {
		found.failed[s.id], found.worse[s.id] = true, true
	}
	return owed
}

// nextSteps takes a suspect to two repeats, then four, then its whole streak. Most
// pass early, and each round costs a start of the workers.
func nextSteps(suspects []debt) []debt {
	var early, last []debt
	for _, suspect := range suspects {
		switch length := len(suspect.results); {
		case suspect.lost > mostLost:
		case length < 4:
			early = append(early, debt{suspect.series, min(2*length, 4)})
		default:
			last = append(last, suspect)
		}
	}
	return append(early, last[:min(len(last), mostConfirmed)]...)
}
