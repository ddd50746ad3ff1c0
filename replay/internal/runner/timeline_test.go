package runner

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/format/benchspan"
)

func TestASpanBelongsToTheCaseRunInWhichItStarted(t *testing.T) {
	moment := func(ms float64) time.Time { return time.Unix(1e9, int64(ms*1e6)) }
	first, second := &benchspan.Stamp{}, &benchspan.Stamp{}
	var worker timeline
	worker.begin(first, moment(10.5))
	worker.end(moment(20))
	worker.begin(second, moment(30.5))

	// 10 and 30 are what a clock that rounds down shows at each start.
	for ms, want := range map[float64]*benchspan.Stamp{5: nil, 10: first, 15: first, 25: nil, 30: second, 99: second} {
		assert.True(t, want == worker.at(pcommon.NewTimestampFromTime(moment(ms))), "at %v ms", ms)
	}
}
