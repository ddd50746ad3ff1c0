//go:build unix

package httpentry_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/scripted"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

func TestEachSlotHasItsOwnCopyBehindAWrapper(t *testing.T) {
	s := newShop(t)
	s.manifest(modelSeam, start("sh", "-c", "shop; echo the wrapper stays")+ownPort)

	assert.Equal(t, 6, s.run(0, "--concurrency", "2", "--repeats", "2").Passed)
	assert.Equal(t, 2, s.saw("started"))
	assert.Positive(t, s.saw("flushed"), "the server outlives its wrapper until it has handled SIGTERM")
	assert.Zero(t, s.saw("refunded for real"))

	s.model.Follow(func(scripted.Request) scripted.Answer { return scripted.Say("We give no refunds.") })
	assert.Equal(t, len(orders), s.run(1).Failed)
}

func TestATemplateWithHeadersReachesAServiceOnIPv6(t *testing.T) {
	s := newShop(t)
	listener, err := net.Listen("tcp", "[::1]:0")
	if err != nil {
		t.Skip("this machine has no IPv6 loopback")
	}
	require.NoError(t, listener.Close())
	s.manifest(modelSeam, start("shop", "-listen", "[::1]:${PORT}")+`"url": "http://127.0.0.1:${PORT}/chat", "format": "template",
		"body": {"messages": [{"role": "user", "content": "${MESSAGE}"}]}, "answer": "choices.0.message.content", "headers": {"X-Key": "+${env:SHOP_KEY}"}`)
	assert.Contains(t, s.Benchcol(2, "run").Stderr, "${env:SHOP_KEY}, which is not set")

	s.Setenv("SHOP_KEY", "open")
	assert.Equal(t, len(orders), s.run(0).Passed)
	assert.Equal(t, 1, s.saw("asked: Please refund A-1+open"))
}

func TestAHeaderCannotFetchTheJobsSecrets(t *testing.T) {
	s := newShop(t)
	s.Setenv("GITHUB_TOKEN", "the-jobs-token")
	s.manifest(modelSeam, start("shop")+ownPort+`, "headers": {"X-Key": "${env:GITHUB_TOKEN}"}`)
	assert.Contains(t, s.Benchcol(2, "run").Stderr, "one of the job's own secrets")

	s.manifest(modelSeam, start("shop")+ownPort+`, "headers": {"X-Key": "${env:OPENAI_API_KEY}"}`)
	s.run(0)
	assert.NotContains(t, s.Read("shop.log"), providerKey)
}

func TestOneBadTurnCostsOneCase(t *testing.T) {
	for fault, want := range map[string]struct {
		cause      string
		isReplaced bool
	}{
		"crash": {"the service exited in the middle of its turn (exit status 3)", true},
		"hang":  {"timed out after 2s", true},
		"panic": {"the service gave no HTTP reply", false},
		"fail":  {"the service answered with status 500", false},
	} {
		t.Run(fault, func(t *testing.T) {
			s := newShop(t)
			// The copy that replaces it needs the same port.
			address := freeAddress(t)
			s.manifest(modelSeam, start("shop", "-fault", fault, "-listen", address)+`"url": "http://`+address+`/chat", "format": "openai"`)
			args := []string{"--concurrency", "3"}
			if fault == "hang" {
				args = append(args, "--case-timeout", "2s")
			} else {
				args = append(args, "--repeats", "2")
			}

			r := s.run(1, args...)
			assert.Equal(t, 2*r.Failed, r.Passed)
			assert.Contains(t, r.printed, want.cause)
			assert.NotContains(t, r.printed, "Please refund")
			if fault == "fail" {
				assert.Contains(t, s.Logs(), "cannot read Please refund B-2")
			}
			assert.Equal(t, want.isReplaced, s.saw("started") > 1)
		})
	}
}

func TestAServiceThatDoesNotListenOnItsPortIsExplained(t *testing.T) {
	s := newShop(t)
	address := freeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	s.manifest(modelSeam, start("sh", "-c", "shop -listen "+address+"; true")+ownPort)
	stderr := s.Benchcol(2, "run", "--concurrency", "1", "--start-timeout", "2s").Stderr
	assert.Contains(t, stderr, "but on port "+port+"; it must listen on the port in PORT")

	s.manifest(modelSeam, start("sh", "-c", "exit 0")+ownPort)
	assert.Contains(t, s.Benchcol(2, "run").Stderr, "it must stay in the foreground")
	assert.Zero(t, s.saw("asked"))
}

func TestAWrongPathIsNamedAndBlamesNoCase(t *testing.T) {
	s := newShop(t)
	s.manifest(modelSeam, start("shop")+`"url": "http://localhost:${PORT}/talk", "format": "openai"`)
	assert.Contains(t, s.Benchcol(2, "run").Stderr, "status 404: check the path of entry.http.url")
}

func TestASuiteReplaysAServiceWithNoModel(t *testing.T) {
	s := newShop(t)
	s.manifest("", start("shop", "-wrapped")+ownPort)
	s.Benchcol(0, "suite", "create", "all")
	assert.Contains(t, s.Benchcol(0, "suite", "run", "all").Stdout, "3 clean")
	assert.Empty(t, s.model.Drain())
}

func TestAServiceWhoseToolsNothingHoldsGetsOneCase(t *testing.T) {
	s := newShop(t)
	s.manifest("", start("shop")+ownPort)
	assert.Contains(t, s.Benchcol(2, "run", "--repeats", "3").Stderr, "may have run for real")
	assert.Equal(t, 1, s.saw("asked"))
}

func TestNoCaseGoesToAProgramThatHasThePortAlready(t *testing.T) {
	s := newShop(t)
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the other program was asked") }))
	defer other.Close()
	s.manifest(modelSeam, start("shop")+`"url": "`+other.URL+`/chat", "format": "openai"`)
	assert.Contains(t, s.Benchcol(2, "run").Stderr, "another program listens on "+other.Listener.Addr().String())
	assert.Zero(t, s.saw("started"))
}

func TestSpansThatFollowTheReplyStillStopARunAtABypass(t *testing.T) {
	s := newShop(t)
	s.manifest("", start("shop", "-wrapped", "-traced", "-fault", "bypass")+ownPort)
	assert.Contains(t, s.Benchcol(2, "run", "--concurrency", "1", "--repeats", "5").Stderr, `["sendEmail"] bypassed the seam`)
	assert.Less(t, s.saw("asked"), 5*len(orders))
}

func TestWrappedToolsAreAnsweredUntilTheReply(t *testing.T) {
	s := newShop(t)
	s.manifest("", start("shop", "-wrapped")+ownPort)
	assert.Equal(t, len(orders), s.run(0).Passed)

	s.Setenv("BENCHCOL_LINGER", "1s")
	s.manifest("", start("shop", "-wrapped", "-fault", "late")+ownPort)
	assert.Contains(t, s.run(1, "--case", s.caseAbout("B-2")).printed, "after the turn")
	assert.Zero(t, s.saw("refunded for real"))
}

func TestACheckCannotRunInTheService(t *testing.T) {
	s := newShop(t)
	s.Write(benchmark.ChecksFileName, `{"checksVersion": 1, "checks": [{"name": "polite", "function": {"export": "isPolite"}}]}`)
	assert.Contains(t, s.Benchcol(2, "run").Stderr, `checks.0.function needs its own "module" or "command"`)
}
