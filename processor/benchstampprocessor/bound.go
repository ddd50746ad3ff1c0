package benchstampprocessor

import (
	"context"
	"slices"

	"go.opentelemetry.io/collector/consumer/consumererror"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/benchcol/benchcol/internal/format/benchspan"
)

// The OTLP receiver takes its answer from the status: 403 over HTTP.
var errOtherRun = consumererror.NewPermanent(status.Error(codes.PermissionDenied,
	"the credential is bound to its own open runs, and the request holds an item of another run or of none"))

// permitted returns the test of whether a request's sender may write an item.
// An item with no stamp is refused too, since it would join any run by its trace.
func permitted(ctx context.Context) func(attrs pcommon.Map) bool {
	runs, bound := benchspan.BoundRunsFrom(ctx)
	return func(attrs pcommon.Map) bool {
		return !bound || slices.Contains(runs, benchspan.CaseRunOf(attrs).RunID)
	}
}
