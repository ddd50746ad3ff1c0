package benchgatewayextension

import (
	"fmt"
	"net/http"
	"path"
	"slices"

	"go.opentelemetry.io/collector/client"
)

// delivery is the exporter's way to the backend. The exporter drops a request
// after most statuses but retries any error, so an answer that is no verdict on
// the request itself becomes an error here.
type delivery struct {
	next    http.RoundTripper
	config  *Config
	signals *signalSupport
}

func (d *delivery) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	sent := client.FromContext(request.Context()).Metadata
	for _, name := range d.config.ForwardHeaders {
		if values := sent.Get(name); len(values) > 0 {
			request.Header[http.CanonicalHeaderKey(name)] = values
		}
	}

	to := route{request.URL.Host, signalOf(request.URL.Path)}
	// Asked before too, since an outage may end while its last 404 is on the way.
	wasUnsupported := d.signals.isUnsupported(to)
	response, err := d.next.RoundTrip(request)
	if err != nil {
		d.signals.note(to, 0)
		return nil, err
	}
	d.signals.note(to, response.StatusCode)
	if wasUnsupported && d.signals.isUnsupported(to) || d.isForExporter(response.StatusCode) || movesRequest(response, request) {
		return response, nil
	}
	_ = response.Body.Close() // it was only read from
	return nil, fmt.Errorf("the backend answered %d, and the request stays in the queue", response.StatusCode)
}

func (d *delivery) isForExporter(status int) bool {
	return isSuccess(status) || slices.Contains(retriedByExporter, status) || slices.Contains(d.config.DropStatuses, status)
}

// movesRequest reports whether a redirect sends the same request to the same
// endpoint elsewhere. After any other, a login page's 200 would pass for delivery.
func movesRequest(response *http.Response, request *http.Request) bool {
	to, err := response.Location()
	return err == nil && path.Base(to.Path) == path.Base(request.URL.Path) &&
		(response.StatusCode == http.StatusTemporaryRedirect || response.StatusCode == http.StatusPermanentRedirect)
}
