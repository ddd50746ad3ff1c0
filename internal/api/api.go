// Package api is the team server's HTTP API: its bodies, and a client.
package api

import (
	"net"
	"strings"
	"time"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// MaxBodyBytes limits a request's body, before and after decompression.
const MaxBodyBytes = 32 << 20

const protobufType = "application/x-protobuf"

// The paths of the API. The exchange has no version, since clients find it first.
const (
	ExchangePath = "/api/bench/exchange"
	Prefix       = "/api/bench/v1"
)

// Error is the body of every answer that is not a success. OTLP's Status has
// the same field.
type Error struct {
	Status  int    `json:"-"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// Exchange says where a job trades its identity token, and for which audience
// to mint it.
type Exchange struct {
	URL      string `json:"url"`
	Audience string `json:"audience"`
}

// Identity carries a job's identity token.
type Identity struct {
	Token string `json:"token"`
}

// RunToken is what the exchange gives a job.
type RunToken struct {
	Token     string    `json:"token"`
	Scopes    []string  `json:"scopes"`
	ExpiresAt time.Time `json:"expiresAt"`
}

// IsLoopback reports whether a host, with or without a port, is this machine alone.
func IsLoopback(address string) bool {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		host = strings.Trim(address, "[]")
	}
	return benchmark.IsLoopback(host)
}
