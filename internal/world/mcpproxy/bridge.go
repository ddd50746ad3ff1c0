package mcpproxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

const (
	methodInitialize  = "initialize"
	methodInitialized = "notifications/initialized"
	methodCancelled   = "notifications/cancelled"

	// acceptWait is for a message that needs no answer, and holds up those after it.
	acceptWait = 30 * time.Second
)

// bridge is a connection to a server on HTTP, for a client on stdio. It keeps
// what that client knows nothing of: the session, its stream and the headers.
type bridge struct {
	server   *Endpoint
	notes    *log.Logger
	params   paramHeaders
	incoming chan jsonrpc.Message
	// life ends with Close.
	life context.Context
	end  context.CancelFunc
	// renewing is held while an expired session is replaced.
	renewing sync.Mutex

	mu      sync.Mutex
	session session
	calls   map[jsonrpc.ID]context.CancelFunc
}

func (b *bridge) Connect(ctx context.Context) (mcp.Connection, error) {
	b.life, b.end = context.WithCancel(ctx)
	b.incoming, b.calls = make(chan jsonrpc.Message), map[jsonrpc.ID]context.CancelFunc{}
	return b, nil
}

func (b *bridge) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-b.incoming:
		return message, nil
	case <-b.life.Done():
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (b *bridge) deliver(ctx context.Context, message jsonrpc.Message) error {
	select {
	case b.incoming <- message:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Write never fails, so that the client outlasts a server that is down for a while.
func (b *bridge) Write(_ context.Context, message jsonrpc.Message) error {
	request, isRequest := message.(*jsonrpc.Request)
	if isRequest && request.IsCall() {
		b.start(request)
		return nil
	}
	session := b.current()
	if isRequest && request.Method == methodCancelled {
		defer b.abandon(request.Params)
		if session.handshake == nil {
			return nil // in this protocol, hanging up is the cancellation
		}
	}
	if err := b.tell(session, message); err != nil {
		b.notes.Printf("a message from the client was lost: %v", err)
	} else if isRequest && request.Method == methodInitialized {
		b.openStream(session)
	}
	return nil
}

func (b *bridge) tell(in session, message jsonrpc.Message) error {
	ctx, stop := context.WithTimeout(b.life, acceptWait)
	defer stop()
	_, err := (&exchange{server: b.server, header: in.header()}).do(ctx, message)
	return err
}

func (b *bridge) start(call *jsonrpc.Request) {
	ctx, stop := context.WithCancel(b.life)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.calls[call.ID] = stop
	go func() {
		defer stop()
		answer, err := b.ask(ctx, call)
		b.mu.Lock()
		delete(b.calls, call.ID)
		b.mu.Unlock()
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			answer = failedOverHTTP(call.ID, err)
			// The handshake's failure is noted too, since an agent may go on without its server.
			if call.Method == methodInitialize {
				b.notes.Print(err)
			}
		}
		_ = b.deliver(ctx, answer) // it fails once nobody waits
	}()
}

func (b *bridge) abandon(cancellation []byte) {
	id, _ := jsonrpc.MakeID(gjson.GetBytes(cancellation, "requestId").Value()) // no call has one that is invalid
	b.mu.Lock()
	defer b.mu.Unlock()
	if stop := b.calls[id]; stop != nil {
		stop()
	}
}

func (b *bridge) ask(ctx context.Context, call *jsonrpc.Request) (*jsonrpc.Response, error) {
	if call.Method == methodInitialize {
		answer, begun, err := b.shakeHands(ctx, call)
		if begun.handshake != nil {
			b.adopt(begun)
		}
		return answer, err
	}
	session := b.current()
	answer, err := b.askIn(ctx, session, call)
	// A server that does not know the session has not acted on the call.
	if failure, ok := errors.AsType[*httpFailure](err); ok && failure.status == http.StatusNotFound && session.id != "" {
		if err := b.renew(ctx, session); err != nil {
			return nil, fmt.Errorf("the session expired, and no new one began: %w", err)
		}
		return b.askIn(ctx, b.current(), call)
	}
	return answer, err
}

func (b *bridge) askIn(ctx context.Context, in session, call *jsonrpc.Request) (*jsonrpc.Response, error) {
	header := in.header()
	if call.Method == methodCall {
		b.params.add(header, call.Params)
	}
	answer, err := (&exchange{server: b.server, header: header, aside: b.deliver}).do(ctx, call)
	if err == nil && call.Method == methodList {
		b.params.learn(answer.Result)
	}
	return answer, err
}

// failedOverHTTP gives a server's own error where its reply has one, since clients choose a protocol by its code.
func failedOverHTTP(id jsonrpc.ID, err error) *jsonrpc.Response {
	if failure, ok := errors.AsType[*httpFailure](err); ok && failure.header.Get("Www-Authenticate") == "" {
		if own := gjson.GetBytes(failure.body, "error"); own.Get("code").Type == gjson.Number && jsonvalue.Valid(own.Raw) {
			return &jsonrpc.Response{ID: id, Error: &jsonrpc.Error{Code: own.Get("code").Int(), Message: own.Get("message").Str, Data: []byte(own.Get("data").Raw)}}
		}
	}
	return failed(id, err)
}
