package benchgatewayextension

import (
	"net/http"
	"strings"
	"sync"
)

const (
	traces  = "traces"
	logs    = "logs"
	metrics = "metrics"
)

// signalOf gives the signal of an OTLP path or gRPC method, or "".
func signalOf(path string) string {
	for signal, service := range map[string]string{traces: "TraceService", logs: "LogsService", metrics: "MetricsService"} {
		if strings.HasSuffix(path, "/"+signal) || strings.HasSuffix(path, service+"/Export") {
			return signal
		}
	}
	return ""
}

// signalSupport tells a backend that takes only traces from one that is away.
// Both answer 404 to logs and metrics, but only the first accepts traces between
// two such answers.
type signalSupport struct {
	mu sync.Mutex
	// missing has the routes that were not found: true once traces were accepted since.
	missing map[route]bool
}

type route struct{ host, signal string }

// isUnsupported says whether traces were accepted since the route was not found.
func (s *signalSupport) isUnsupported(to route) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.missing[to]
}

// note takes the status of an answer, or 0 if none came.
func (s *signalSupport) note(to route, status int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case to.signal == traces:
		for other := range s.missing {
			if other.host == to.host {
				s.missing[other] = isSuccess(status)
			}
		}
	case status != http.StatusNotFound && status != http.StatusMethodNotAllowed && status != http.StatusNotImplemented:
		delete(s.missing, to)
	case to.signal != "" && !s.missing[to]:
		s.missing[to] = false
	}
}

func isSuccess(status int) bool { return status/100 == 2 }
