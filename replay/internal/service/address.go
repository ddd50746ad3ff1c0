package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const (
	// No system hands these ports out by itself, so none is taken while a service is still starting.
	firstPort, portCount = 20_000, 12_000
	portAttempts         = 100

	dialTimeout = 2 * time.Second
	// hangUpWait is how soon a port's forwarder hangs up when nothing is behind it yet.
	hangUpWait = 20 * time.Millisecond
)

var (
	loopbacks = []string{"127.0.0.1", "::1"}
	// Ports are given in turn, so that no two copies get the same.
	portOffset = rand.Int64N(portCount) //nolint:gosec // no secret
	portsGiven atomic.Int64
)

// Port gives the port for a new copy of a service: a free one, or that of a URL without ${PORT}.
func Port(entry *benchmark.HTTPEntry) (int, error) {
	if !entry.TakesPort() {
		origin, err := entry.Origin(0)
		if err != nil {
			return 0, err
		}
		return strconv.Atoi(portOf(origin))
	}
	for range portAttempts {
		port := firstPort + int((portOffset+portsGiven.Add(1))%portCount)
		// A machine may have no IPv6 at all.
		if tryPort(loopbacks[0], port) == nil && !errors.Is(tryPort(loopbacks[1], port), syscall.EADDRINUSE) {
			return port, nil
		}
	}
	return 0, fmt.Errorf("no port from %d to %d is free for the service", firstPort, firstPort+portCount-1)
}

func tryPort(host string, port int) error {
	listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	if err != nil {
		return err
	}
	return listener.Close()
}

func portOf(origin *url.URL) string {
	return cmp.Or(origin.Port(), map[string]string{"http": "80", "https": "443"}[origin.Scheme])
}

// addressesOf allows for a server that takes localhost to mean only one of its two addresses.
func addressesOf(origin *url.URL, isStarted bool) (addresses []string) {
	hosts := []string{origin.Hostname()}
	if strings.EqualFold(hosts[0], "localhost") || (isStarted && hosts[0] == loopbacks[0]) {
		hosts = loopbacks
	}
	for _, host := range hosts {
		addresses = append(addresses, net.JoinHostPort(host, portOf(origin)))
	}
	return addresses
}

// Address is the host and port that requests go to.
func (c *Client) Address() string { return c.addresses[0] }

// Accepts reports whether anything takes connections where the service should.
func (c *Client) Accepts(ctx context.Context) bool {
	return c.find(ctx, func(net.Conn) bool { return true })
}

// Listens is Accepts, less a forwarder such as Docker's, which accepts before the service does.
func (c *Client) Listens(ctx context.Context) bool {
	return c.find(ctx, func(conn net.Conn) bool {
		_ = conn.SetReadDeadline(time.Now().Add(hangUpWait)) // the read reports a closed connection
		_, err := io.ReadFull(conn, make([]byte, 1))
		return errors.Is(err, os.ErrDeadlineExceeded)
	})
}

func (c *Client) find(ctx context.Context, isService func(net.Conn) bool) bool {
	at := slices.IndexFunc(c.addresses, func(address string) bool {
		conn, err := (&net.Dialer{Timeout: dialTimeout}).DialContext(ctx, "tcp", address)
		if err != nil {
			return false
		}
		defer conn.Close()
		return isService(conn)
	})
	if at > 0 {
		c.addresses[0], c.addresses[at] = c.addresses[at], c.addresses[0]
	}
	return at >= 0
}
