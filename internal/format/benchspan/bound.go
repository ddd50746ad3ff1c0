package benchspan

import (
	"context"

	"go.opentelemetry.io/collector/client"
)

// BoundRuns is the client.AuthData of a sender that may write to these runs
// alone. Any authenticator can bind a sender by answering for RunID.
type BoundRuns []string

// GetAttribute implements client.AuthData.
func (b BoundRuns) GetAttribute(name string) any {
	if name != RunID {
		return nil
	}
	return []string(b)
}

// GetAttributeNames implements client.AuthData.
func (BoundRuns) GetAttributeNames() []string { return []string{RunID} }

// BoundRunsFrom returns the runs that a request's sender is bound to, if it is bound.
func BoundRunsFrom(ctx context.Context) ([]string, bool) {
	data := client.FromContext(ctx).Auth
	if data == nil {
		return nil, false
	}
	runs, bound := data.GetAttribute(RunID).([]string)
	return runs, bound
}
