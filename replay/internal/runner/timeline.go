package runner

import (
	"sort"
	"sync"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/format/benchspan"
)

// Some SDKs round their clock down to the millisecond.
const clockRounding = pcommon.Timestamp(time.Millisecond)

// timeline is what one worker was doing when. It attributes the spans of SDKs
// that ignore the job's traceparent.
type timeline struct {
	mu      sync.Mutex
	periods []period
}

type period struct {
	start, end pcommon.Timestamp // end is 0 while the case run lasts
	stamp      *benchspan.Stamp
}

func (t *timeline) begin(stamp *benchspan.Stamp, at time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.periods = append(t.periods, period{start: pcommon.NewTimestampFromTime(at), stamp: stamp})
}

// restamp replaces the stamp of the case run that is under way.
func (t *timeline) restamp(stamp *benchspan.Stamp) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.periods[len(t.periods)-1].stamp = stamp
}

func (t *timeline) end(at time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.periods[len(t.periods)-1].end = pcommon.NewTimestampFromTime(at)
}

// at returns the case run in which a span started, or nil.
func (t *timeline) at(start pcommon.Timestamp) *benchspan.Stamp {
	t.mu.Lock()
	defer t.mu.Unlock()
	firstAfter := func(moment pcommon.Timestamp) int {
		return sort.Search(len(t.periods), func(i int) bool { return t.periods[i].start > moment })
	}
	// A worker flushes before it reports, so in doubt a span is the running case's.
	if i := firstAfter(start+clockRounding) - 1; i >= 0 && t.periods[i].end == 0 {
		return t.periods[i].stamp
	}
	for _, moment := range []pcommon.Timestamp{start, start + clockRounding} {
		if i := firstAfter(moment) - 1; i >= 0 && start <= t.periods[i].end {
			return t.periods[i].stamp
		}
	}
	return nil
}
