package benchgatewayextension

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/config/confighttp"
)

const (
	minMemoryMiB = 256
	maxMiB       = 1 << 20
)

// Config is the extension's section of the collector's YAML.
type Config struct {
	// Health is where liveness and readiness are served.
	Health confighttp.ServerConfig `mapstructure:"health"`
	// Storage is the extension that holds the queues.
	Storage component.ID `mapstructure:"storage"`
	// ForwardHeaders are the only request headers that are queued and sent on.
	ForwardHeaders []string `mapstructure:"forward_headers"`
	// DropStatuses are the backend's answers after which a request is given up.
	DropStatuses []int `mapstructure:"drop_statuses"`
	// MaxInFlightMiB is how much of the requests, decompressed, is worked on at once.
	MaxInFlightMiB int `mapstructure:"max_in_flight_mib"`
	// MemoryMiB is what the process may use. With 0, Go's own limit is left alone.
	MemoryMiB int `mapstructure:"memory_mib"`
}

var (
	headerName       = regexp.MustCompile(`^[\w.-]+$`)
	credentialHeader = regexp.MustCompile(`(?i)^(authorization|proxy-authorization|cookie|otis[.-]bench[.-].*)$`)
	transportHeader  = regexp.MustCompile(`(?i)^(host|connection|te|upgrade|expect|keep-alive|transfer-encoding|accept-encoding|(content|grpc)-.*|.*-bin)$`)

	// retriedByExporter are the statuses that OTLP itself calls passing.
	retriedByExporter = []int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}
)

// Validate implements confmap.Validator.
func (c *Config) Validate() error {
	for _, name := range c.ForwardHeaders {
		switch {
		case !headerName.MatchString(name):
			return fmt.Errorf("forward_headers: %q is not a header's name; write a list, such as [X-Scope-OrgID, X-Project]", name)
		case credentialHeader.MatchString(name):
			return fmt.Errorf("forward_headers: %s is meant for the gateway, and would be written to disk; give the backend's credential in the exporter's headers", name)
		case transportHeader.MatchString(name):
			return fmt.Errorf("forward_headers: %s describes the sender's own connection", name)
		}
	}
	for _, status := range c.DropStatuses {
		if status < 400 || status > 599 || slices.Contains(retriedByExporter, status) {
			return fmt.Errorf("drop_statuses: %d must be from 400 to 599, and none of %v, which are always retried", status, retriedByExporter)
		}
	}
	if c.MaxInFlightMiB < 1 || c.MaxInFlightMiB > maxMiB {
		return fmt.Errorf("max_in_flight_mib is %d, and must be from 1 to %d", c.MaxInFlightMiB, maxMiB)
	}
	if c.MemoryMiB != 0 && (c.MemoryMiB < minMemoryMiB || c.MemoryMiB > maxMiB) {
		return fmt.Errorf("memory_mib is %d, and must be from %d to %d", c.MemoryMiB, minMemoryMiB, maxMiB)
	}
	return nil
}
