package benchspan

import (
	"context"

	"go.opentelemetry.io/collector/pdata/pcommon"
)

// Stamp is what every span and log record of a case run carries.
type Stamp struct {
	CaseRun
	LockfileVersion string
	Redaction       string // the encoded redaction record
}

// Sender is what the runner knows of whoever sent a request. It reaches
// bench_stamp in the request's context, which no network client can set.
type Sender struct {
	// IsRunner admits the attributes that grading takes as evidence.
	IsRunner bool
	// Attribute finds the case run of a span or log record, or returns nil.
	Attribute func(trace pcommon.TraceID, start pcommon.Timestamp) *Stamp
}

type senderKey struct{}

// WithSender marks ctx as that of a request from sender.
func WithSender(ctx context.Context, sender Sender) context.Context {
	return context.WithValue(ctx, senderKey{}, sender)
}

// SenderFrom returns the sender of a request that came through the runner.
func SenderFrom(ctx context.Context) (Sender, bool) {
	sender, ok := ctx.Value(senderKey{}).(Sender)
	return sender, ok
}
