package benchgatewayextension

import (
	"context"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/stats"
	"google.golang.org/grpc/status"
)

const (
	// streamWindow is what a call may send before its turn. gRPC would let it grow to 16 MiB.
	streamWindow     = 256 << 10
	connectionWindow = 16 * streamWindow
	// maxTurn keeps stalled senders, whose token is not checked yet, from holding every turn.
	maxTurn = 15 * time.Second
)

func (a *admission) grpcOptions() []grpc.ServerOption {
	return []grpc.ServerOption{
		grpc.StaticStreamWindowSize(streamWindow),
		grpc.StaticConnWindowSize(connectionWindow),
		grpc.StatsHandler(turns(make(chan struct{}, maxMessages))),
		grpc.ChainUnaryInterceptor(a.guardGRPC),
	}
}

func (a *admission) guardGRPC(ctx context.Context, request any, info *grpc.UnaryServerInfo, receiver grpc.UnaryHandler) (response any, failure error) {
	var size int
	if message, ok := request.(interface{ SizeProto() int }); ok {
		size = message.SizeProto()
	}
	if end, ok := ctx.Value(endTurnKey{}).(func()); ok && size < largeBody {
		end()
	}
	if err := a.bodies.Hold(ctx, 1, func() error {
		return a.admit(ctx, info.FullMethod, size, func() string {
			response, failure = receiver(ctx, request)
			return status.Convert(failure).Message()
		})
	}); err != nil {
		return nil, status.Error(codes.Unavailable, err.Error())
	}
	return response, failure
}

// turns makes a call wait before its message is read. An interceptor comes too
// late for that, and a stats handler is the only hook that may block earlier.
type turns chan struct{}

type endTurnKey struct{}

func (t turns) TagRPC(ctx context.Context, _ *stats.RPCTagInfo) context.Context {
	select {
	case t <- struct{}{}:
	case <-ctx.Done():
		return ctx
	}
	end := sync.OnceFunc(func() { <-t })
	overdue := time.AfterFunc(maxTurn, end)
	context.AfterFunc(ctx, func() {
		overdue.Stop()
		end()
	})
	return context.WithValue(ctx, endTurnKey{}, end)
}

func (turns) HandleRPC(context.Context, stats.RPCStats)                         {}
func (turns) TagConn(ctx context.Context, _ *stats.ConnTagInfo) context.Context { return ctx }
func (turns) HandleConn(context.Context, stats.ConnStats)                       {}
