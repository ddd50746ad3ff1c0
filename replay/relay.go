package replay

import (
	"time"

	"github.com/benchcol/benchcol/replay/internal/tape"
)

// Relay starts the proxy of `benchcol capture`, which passes model calls on to the providers that
// this process's environment names. It shows see the JSON bodies of each call that was answered,
// several at once. An agent with the returned variables in its environment calls the proxy.
func Relay(see func(request, response []byte, start, end time.Time)) (environment []string, stop func(), err error) {
	live, err := tape.NamedProviders()
	if err != nil {
		return nil, nil, err
	}
	server, err := tape.StartRelay(live, func(e tape.Exchange) { see(e.Request, e.Response, e.Start, e.End) })
	if err != nil {
		return nil, nil, err
	}
	return server.Environment(), server.Drain, nil
}
