package world

import (
	"slices"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/world/wording"
)

// nearestFloor is the share of fields that "approximate": "nearest" requires.
const nearestFloor = 0.5

// match is the recorded call that answers a request, or the reason that none does.
type match struct {
	call *recordedCall
	// twin is call, or else the same call with no recorded outcome.
	twin *recordedCall
	tier Tier
	miss MissReason
}

// find looks for the recorded call that answers a request, from the strictest
// rule to the loosest. It changes nothing.
func (w *World) find(r request) match {
	found := w.findAmong(r, w.answerable)
	if found.twin = found.call; found.call == nil {
		found.twin = w.findAmong(r, withoutOutcome).call
	}
	return found
}

func (w *World) findAmong(r request, eligible func([]*recordedCall) []*recordedCall) match {
	alike := w.alike[r.gist]
	open := eligible(alike)
	exact := func(c *recordedCall) bool { return c.filled == r.filled }
	stable := func(c *recordedCall) bool { return c.stable == r.stable }

	if call := w.firstUnused(open, exact); call != nil {
		return match{call: call, tier: Captured}
	}
	forgiving := r.tool.Approximate != benchmark.ApproximateOff
	same := exact
	if forgiving {
		same = stable
		if call := w.firstUnused(open, stable); call != nil {
			return match{call: call, tier: Approximate}
		}
	}
	if last := lastServed(open, same); last != nil && !r.tool.writes {
		if w.ledger.wroteAny(r.entities) {
			return match{call: last, tier: Ledger}
		}
		if forgiving && last.served > w.lastWrite {
			return match{call: last, tier: Approximate}
		}
	}
	if forgiving {
		if call := w.closestWording(r, open); call != nil {
			return match{call: call, tier: Approximate}
		}
	}
	if r.tool.Approximate == benchmark.ApproximateNearest {
		if call := nearest(r, eligible(w.byTool[r.tool.name])); call != nil {
			return match{call: call, tier: Approximate}
		}
	}
	return match{tier: Miss, miss: w.whyNone(r, alike, same)}
}

// answerable drops the calls that have no answer to give, and the reads that
// would show a write which this case run has not made.
func (w *World) answerable(calls []*recordedCall) []*recordedCall {
	return slices.DeleteFunc(slices.Clone(calls), func(c *recordedCall) bool {
		// A refused or live call needs only a twin, and takes no answer from it.
		needsOutcome := c.tool.Kind != benchmark.NeverFakeable && !c.tool.runsLive()
		return c.step.LossyArgs || (needsOutcome && !c.hasOutcome()) || w.awaitsWrite(c)
	})
}

func withoutOutcome(calls []*recordedCall) []*recordedCall {
	return slices.DeleteFunc(slices.Clone(calls), func(c *recordedCall) bool { return c.step.LossyArgs || c.hasOutcome() })
}

// writesTouching lists the turn's recorded writes that could show in a read.
func (w *World) writesTouching(read *recordedCall) []*recordedCall {
	if !read.hasTouches && !read.tool.writes {
		read.hasTouches = true
		for _, write := range w.writes {
			if write.touches(read) {
				read.touchedBy = append(read.touchedBy, write)
			}
		}
	}
	return read.touchedBy
}

func (w *World) awaitsWrite(read *recordedCall) bool {
	return slices.ContainsFunc(w.writesTouching(read), func(write *recordedCall) bool {
		return write.batch < read.batch && !write.made
	})
}

// isOutdated reports whether the case run has made a write that the recording
// has after this read.
func (w *World) isOutdated(read *recordedCall) bool {
	return slices.ContainsFunc(w.writesTouching(read), func(write *recordedCall) bool {
		return write.batch > read.batch && write.made
	})
}

// firstUnused takes calls in recorded order, so that a failure and then a
// success replay as such. An outdated read serves only where no other could.
func (w *World) firstUnused(calls []*recordedCall, fits func(*recordedCall) bool) *recordedCall {
	var newestOutdated *recordedCall
	var anyCurrent bool
	for _, call := range calls {
		switch {
		case !fits(call):
		case w.isOutdated(call):
			if newestOutdated == nil || call.batch > newestOutdated.batch {
				newestOutdated = call
			}
		case call.served == 0:
			return call
		default:
			anyCurrent = true
		}
	}
	if anyCurrent || newestOutdated == nil || newestOutdated.served > 0 {
		return nil
	}
	return newestOutdated
}

func lastServed(calls []*recordedCall, fits func(*recordedCall) bool) (last *recordedCall) {
	for _, call := range calls {
		if call.served > 0 && fits(call) && (last == nil || call.served > last.served) {
			last = call
		}
	}
	return last
}

// bestUnused returns the first of the unused calls with the highest score above 0.
func bestUnused(calls []*recordedCall, score func(*recordedCall) float64) (best *recordedCall) {
	var highest float64
	for _, call := range calls {
		if call.served > 0 {
			continue
		}
		if s := score(call); s > highest {
			best, highest = call, s
		}
	}
	return best
}

// nearest is the loose rule: ids and timestamps are set aside, and most of the
// other fields must agree. Declared entities must still be the same.
func nearest(r request, calls []*recordedCall) *recordedCall {
	asked := comparedFields(r.meant)
	return bestUnused(calls, func(c *recordedCall) float64 {
		score := wording.Overlap(asked, comparedFields(c.meant))
		if score < nearestFloor || !slices.Equal(c.entities, r.entities) {
			return 0
		}
		return score
	})
}

func comparedFields(args any) map[string]bool {
	fields := map[string]bool{}
	eachLeaf(args, "", "", func(path, key string, leaf any) {
		if !isIDKey(key) && !cursorKeys[foldKey(key)] && !isTimestamp(leaf) {
			fields[path+"="+jsonvalue.Canonical(leaf)] = true
		}
	})
	return fields
}

func (w *World) whyNone(r request, alike []*recordedCall, same func(*recordedCall) bool) MissReason {
	reason := MissReason("")
	for _, call := range alike {
		switch {
		case !same(call):
		case call.step.LossyArgs || (call.served == 0 && !call.hasOutcome()):
			return MissValueLost
		case w.awaitsWrite(call):
			return MissWriteNotMade
		default:
			reason = MissUsedUp
		}
	}
	recorded := w.byTool[r.tool.name]
	switch {
	case reason != "":
		return reason
	case len(recorded) == 0:
		return MissToolNotRecorded
	case slices.ContainsFunc(recorded, func(c *recordedCall) bool { return c.step.LossyArgs }):
		return MissValueLost
	case !slices.ContainsFunc(recorded, func(c *recordedCall) bool { return slices.Equal(c.entities, r.entities) }):
		return MissOtherEntity
	}
	return MissOtherArguments
}
