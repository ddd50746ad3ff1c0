package gate

import "slices"

const (
	// screenRepeats is how often every case runs before those that never failed are let go.
	screenRepeats = 3
	// The last look has about lookCaseRuns in all, and at most deepestLook of a case.
	lookCaseRuns = 480
	deepestLook  = 16
)

// look is a point at which the job is compared with its baseline.
type look struct {
	repeats int
	// The job is red at a chance of at most risk, and green above goOn.
	risk, goOn float64
}

// looksOf lists those of a job with this many blocking cases and planned repeats.
// Stopping at goOn saves case runs, and can only make false reds rarer.
func looksOf(cases, planned int) []look {
	looks := slices.DeleteFunc([]look{{1, earlyLookError, 0.35}, {2, earlyLookError, 0.15}}, func(l look) bool { return l.repeats < planned })
	screen := max(planned, screenRepeats)
	return append(looks, look{screen, earlyLookError, 0.1}, look{max(screen, min(lookCaseRuns/max(cases, 1), deepestLook)), lastLookError, 0})
}

// comparison asks whether the cases together fail more often than on the baseline.
type comparison struct {
	cases []*series
	looks []look
	// Without a baseline, they are compared with the most that a case may slip.
	hasBaseline bool
}

func compare(all []*series, jobCases int, hasBaseline bool) comparison {
	cases, planned := slices.DeleteFunc(slices.Clone(all), func(s *series) bool { return s.ungraded || (hasBaseline && s.past.planned.Runs == 0) }), 0
	for _, s := range cases {
		planned = max(planned, s.planned)
	}
	return comparison{cases, looksOf(jobCases, planned), hasBaseline}
}

// due is how many repeats a look needs of a case. One that never failed, on the
// baseline or in its screening, is taken to pass the rest, which errs towards green.
func (c comparison) due(s *series, at look) int {
	if screen := c.looks[len(c.looks)-2].repeats; s.past.planned.Failed+s.failures(screen) == 0 {
		return min(at.repeats, screen)
	}
	return at.repeats
}

func (c comparison) owedFor(at look) (owed []debt) {
	for _, s := range c.cases {
		if due := c.due(s, at); len(s.results) < due {
			owed = append(owed, debt{s, due})
		}
	}
	return owed
}

// owedByShard is all that the whole job could ask of these cases. A shard cannot know
// whether the others give cause to look on, and the merge can run nothing.
func (c comparison) owedByShard() []debt {
	if owed := c.owedFor(c.looks[len(c.looks)-2]); len(owed) > 0 {
		return owed
	}
	return c.owedFor(c.looks[len(c.looks)-1])
}

// decide gives the cases that got worse, or what its next look is owed, or neither.
func (c comparison) decide() (worse []*series, owed []debt) {
	for _, at := range c.looks {
		if owed := c.owedFor(at); len(owed) > 0 {
			return nil, owed
		}
		pairs, suspects, failures := make([]pairing, len(c.cases)), map[int][]*series{}, 0
		for i, s := range c.cases {
			failed := s.failures(c.due(s, at))
			if pairs[i] = (pairing{s.past.planned, Counts{Runs: at.repeats, Failed: failed}}); failed > 0 && (!c.hasBaseline || pairs[i].score(failed) > 0) {
				suspects[failed], failures = append(suspects[failed], s), failures+failed
			}
		}
		// One failure is for its own case's fresh repeats to settle.
		if failures < 2 {
			break
		}
		higher, same := chanceOfSlips(failures, len(pairs)*at.repeats)
		if c.hasBaseline {
			higher, same = chanceOf(pairs)
		}
		if higher+same <= at.risk {
			// Those that failed under a quarter of their repeats are named only for want of others.
			for failed := at.repeats; failed > 0 && (4*failed >= at.repeats || worse == nil); failed-- {
				worse = append(worse, suspects[failed]...)
			}
			return worse, nil
		}
		if higher+same/2 > at.goOn {
			break
		}
	}
	return nil, nil
}
