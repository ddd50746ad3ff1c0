package benchgatewayextension

import (
	"context"

	"go.opentelemetry.io/collector/client"
	"go.opentelemetry.io/collector/pdata/xpdata/request"
)

// The queue stores with each request its sender's address, trace context and
// headers, the token among them. A senderFilter leaves only the named headers.
type senderFilter func(item []byte, headers []string) ([]byte, error)

var senderFilters = map[string]senderFilter{
	traces:  newSenderFilter(request.UnmarshalTraces, request.MarshalTraces),
	logs:    newSenderFilter(request.UnmarshalLogs, request.MarshalLogs),
	metrics: newSenderFilter(request.UnmarshalMetrics, request.MarshalMetrics),
}

func newSenderFilter[T any](decode func([]byte) (context.Context, T, error), encode func(context.Context, T) ([]byte, error)) senderFilter {
	return func(item []byte, headers []string) ([]byte, error) {
		ctx, data, err := decode(item)
		if err != nil {
			return nil, err
		}
		sent, kept := client.FromContext(ctx).Metadata, map[string][]string{}
		for _, name := range headers {
			if values := sent.Get(name); len(values) > 0 {
				kept[name] = values
			}
		}
		return encode(client.NewContext(context.Background(), client.Info{Metadata: client.NewMetadata(kept)}), data)
	}
}
