// Package porttest finds loopback ports for servers that must be told theirs.
package porttest

import (
	"errors"
	"net"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// The range is below the one that systems draw on for port 0 and for outgoing
// connections, which could take a port before its server has.
const (
	firstPort = 20_000
	lastPort  = 32_000
	blockSize = 100
)

var (
	mu   sync.Mutex
	next = firstPort
	// claims listen on the first port of each block that is this process's, until it ends.
	claims []net.Listener
)

// Port returns one that nothing listens on, and that no other test is given.
func Port() (string, error) {
	mu.Lock()
	defer mu.Unlock()
	for ; next < lastPort; next++ {
		port, startsBlock := strconv.Itoa(next), next%blockSize == 0
		switch listener, err := net.Listen("tcp", "127.0.0.1:"+port); {
		case err == nil && startsBlock:
			claims = append(claims, listener)
		case err == nil:
			next++
			return port, listener.Close()
		case startsBlock:
			next += blockSize - 1
		}
	}
	return "", errors.New("no loopback port is left for tests")
}

// Address is Port with its host.
func Address(tb testing.TB) string {
	tb.Helper()
	port, err := Port()
	require.NoError(tb, err)
	return "127.0.0.1:" + port
}
