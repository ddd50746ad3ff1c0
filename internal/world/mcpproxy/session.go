package mcpproxy

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/tidwall/gjson"
	"github.com/tmaxmax/go-sse"
)

const (
	// streamWait is short, since some servers send no header before their first event.
	streamWait      = time.Second
	firstReconnect  = 250 * time.Millisecond
	latestReconnect = 30 * time.Second
	farewellWait    = 2 * time.Second
)

// session is what a handshake settled. It is zero in a protocol that has none, and has no id with a stateless server.
type session struct {
	handshake   *jsonrpc.Request
	id, version string
}

func (s session) header() http.Header {
	header := http.Header{}
	if s.id != "" {
		header.Set(sessionHeader, s.id)
	}
	if s.version != "" {
		header.Set(versionHeader, s.version)
	}
	return header
}

func (b *bridge) current() session {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.session
}

func (b *bridge) adopt(begun session) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.session = begun
}

func (b *bridge) SessionID() string { return b.current().id }

func (b *bridge) shakeHands(ctx context.Context, handshake *jsonrpc.Request) (*jsonrpc.Response, session, error) {
	x := exchange{server: b.server, aside: b.deliver}
	answer, err := x.do(ctx, handshake)
	if err != nil || answer.Error != nil {
		return answer, session{}, err
	}
	return answer, session{handshake, x.reply.Get(sessionHeader), gjson.GetBytes(answer.Result, "protocolVersion").Str}, nil
}

// renew repeats the client's handshake, which a client on stdio never does.
func (b *bridge) renew(ctx context.Context, expired session) error {
	b.renewing.Lock()
	defer b.renewing.Unlock()
	if b.current() != expired {
		return nil
	}
	answer, begun, err := b.shakeHands(ctx, expired.handshake)
	if err != nil {
		return err
	}
	if answer.Error != nil {
		return answer.Error
	}
	if err := b.tell(begun, &jsonrpc.Request{Method: methodInitialized}); err != nil {
		return err
	}
	b.adopt(begun)
	b.openStream(begun)
	return nil
}

// openStream relays, for as long as the session lasts, what the server sends apart from any call.
func (b *bridge) openStream(in session) {
	if in.id == "" {
		return
	}
	tried := make(chan struct{})
	go b.keepStream(in, sync.OnceFunc(func() { close(tried) }))
	select {
	case <-tried:
	case <-time.After(streamWait):
	}
}

func (b *bridge) keepStream(in session, tried func()) {
	defer tried()
	header := in.header()
	header.Set("Accept", eventStream)
	for pause := firstReconnect; b.current() == in; pause = min(2*pause, latestReconnect) {
		response, err := b.server.send(b.life, http.MethodGet, header, nil)
		tried()
		if err == nil {
			isOpen := response.StatusCode == http.StatusOK && isEventStream(response.Header)
			if isOpen && b.relayEvents(response, header) {
				pause = firstReconnect
			}
			_ = response.Body.Close()
			if !isOpen && !mayPass(response.StatusCode) {
				return
			}
		}
		select {
		case <-time.After(pause):
		case <-b.life.Done():
			return
		}
	}
}

// mayPass reports whether a stream is worth asking for again. A conflict is with the stream that just broke.
func mayPass(status int) bool {
	return status == http.StatusConflict || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
}

// relayEvents leaves in next the place at which to resume, and reports whether there was any message.
func (b *bridge) relayEvents(stream *http.Response, next http.Header) (hadMessage bool) {
	for event, err := range sse.Read(stream.Body, &sse.ReadConfig{MaxEventSize: longestMessage}) {
		if err != nil {
			break
		}
		if event.LastEventID != "" {
			next.Set(lastEventHeader, event.LastEventID)
		}
		if message, err := jsonrpc.DecodeMessage([]byte(event.Data)); err == nil && (event.Type == "" || event.Type == "message") {
			hadMessage = b.deliver(b.life, message) == nil
		}
	}
	return hadMessage
}

// Close ends the session, which a server is free to refuse.
func (b *bridge) Close() error {
	b.end()
	session := b.current()
	if session.id == "" {
		return nil
	}
	ctx, stop := context.WithTimeout(context.WithoutCancel(b.life), farewellWait)
	defer stop()
	response, err := b.server.send(ctx, http.MethodDelete, session.header(), nil)
	if err != nil {
		return err
	}
	return response.Body.Close()
}
