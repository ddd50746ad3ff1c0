package benchgatewayextension

import (
	"context"
	"strings"

	"go.opentelemetry.io/collector/exporter/exporterhelper"

	"github.com/benchcol/benchcol/internal/base/room"
)

// A request's size is known only once it is read and decompressed, so reading
// is bounded by number, and the work after it by bytes.
const (
	maxBodies      = 64
	maxLargeBodies = 2
	largeBody      = 1 << 20
	maxMessages    = 3 // of gRPC that are large, or not yet known to be small
)

// admission stands before the OTLP receiver.
type admission struct {
	bodies, largeBodies, bytes room.Room
	queuesOf                   func(path string) []*queue
}

func newAdmission(bytes int, queuesOf func(path string) []*queue) *admission {
	return &admission{room.New(maxBodies), room.New(maxLargeBodies), room.New(bytes), queuesOf}
}

// admit calls the receiver once there is room. receive returns the text of the
// receiver's refusal, which is all that tells of a full queue.
func (a *admission) admit(ctx context.Context, path string, size int, receive func() (refusal string)) error {
	queues := a.queuesOf(path)
	// The collector counts a failed write against the queue's capacity, so
	// writes that are bound to fail must not reach it.
	for _, q := range queues {
		if err := q.writable(ctx); err != nil {
			return err
		}
	}
	return a.bytes.Hold(ctx, size, func() error {
		if strings.Contains(receive(), exporterhelper.ErrQueueIsFull.Error()) {
			for _, q := range queues {
				q.refused()
			}
		}
		return nil
	})
}
