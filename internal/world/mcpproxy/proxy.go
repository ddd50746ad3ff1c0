// Package mcpproxy stands between an agent and an MCP server, on stdio or
// streamable HTTP, so that during a run the world answers the server's tools.
//
// It relays messages rather than holding sessions of its own, so client and
// server agree on versions and capabilities exactly as they do in production.
package mcpproxy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

const (
	methodCall = "tools/call"
	methodList = "tools/list"
	methodRead = "resources/read"
)

// describing lists the requests that only describe the server or the session.
// Any other goes to the world, so a method that MCP gains later is not live.
var describing = map[string]bool{
	"initialize": true, "server/discover": true, "ping": true, "logging/setLevel": true, "subscriptions/listen": true,
	methodList: true, "prompts/list": true, "prompts/get": true, "resources/list": true, "resources/templates/list": true,
	"resources/subscribe": true, "resources/unsubscribe": true,
}

// treatment is what becomes of a client's message in a run.
type treatment int

const (
	held treatment = iota
	passed
	// studied is passed, and the proxy learns from its answer.
	studied
	dropped
)

func treatmentOf(message jsonrpc.Message) (*jsonrpc.Request, treatment) {
	request, ok := message.(*jsonrpc.Request)
	switch {
	case !ok, !request.IsCall() && strings.HasPrefix(request.Method, "notifications/"):
		return request, passed
	case !request.IsCall():
		return request, dropped // a server might act on it, and it cannot be answered
	case request.Method == methodList:
		return request, studied
	case describing[request.Method]:
		return request, passed
	}
	return request, held
}

type writer interface {
	Write(context.Context, jsonrpc.Message) error
}

type writerFunc func(context.Context, jsonrpc.Message) error

func (f writerFunc) Write(ctx context.Context, message jsonrpc.Message) error { return f(ctx, message) }

type proxy struct {
	client, server writer
	// world is nil outside a run, where everything passes.
	world  *world
	prefix string
	notes  *log.Logger
	tools  *catalog
	// replaying counts the tool results that the client has yet to be sent.
	replaying sync.WaitGroup

	mu sync.Mutex
	// onResponse holds what to do with the server's answer to a request, in place of relaying it.
	onResponse map[jsonrpc.ID]func(*jsonrpc.Response) error
}

// relayBetween relays until the client hangs up. It is an error if the server does first.
func (p *proxy) relayBetween(ctx context.Context, toClient, toServer mcp.Transport) error {
	server, err := toServer.Connect(ctx)
	if err != nil {
		return err
	}
	defer server.Close()
	client, err := toClient.Connect(ctx)
	if err != nil {
		return err
	}
	defer client.Close()
	p.client, p.server, p.tools = client, server, &catalog{}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	ended := make(chan error, 2)
	go func() {
		err := relay(ctx, client, p.fromClient)
		p.replaying.Wait()
		ended <- err
	}()
	go func() { ended <- cmp.Or(relay(ctx, server, p.fromServer), errors.New("the MCP server exited")) }()
	return <-ended
}

func relay(ctx context.Context, from mcp.Connection, handle func(context.Context, jsonrpc.Message) error) error {
	for {
		message, err := from.Read(ctx)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = handle(ctx, message)
		}
		if err != nil {
			return err
		}
	}
}

func (p *proxy) fromClient(ctx context.Context, message jsonrpc.Message) error {
	switch request, treatment := treatmentOf(message); {
	case p.world == nil:
	case treatment == dropped:
		return nil
	case treatment == studied:
		p.expect(request.ID, func(response *jsonrpc.Response) error {
			p.tools.learn(response.Result)
			if response.Error == nil {
				p.world.declare(ctx, p.prefix, response.Result)
			}
			return p.client.Write(ctx, response)
		})
	case treatment == held:
		return p.intercept(ctx, request)
	}
	return p.server.Write(ctx, message)
}

func (p *proxy) fromServer(ctx context.Context, message jsonrpc.Message) error {
	switch message := message.(type) {
	case *jsonrpc.Request:
		if message.Method == "notifications/tools/list_changed" {
			p.tools.forget()
		}
	case *jsonrpc.Response:
		p.mu.Lock()
		handle := p.onResponse[message.ID]
		delete(p.onResponse, message.ID)
		p.mu.Unlock()
		if handle != nil {
			return handle(message)
		}
	}
	return p.client.Write(ctx, message)
}

func (p *proxy) expect(id jsonrpc.ID, handle func(*jsonrpc.Response) error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.onResponse == nil {
		p.onResponse = map[jsonrpc.ID]func(*jsonrpc.Response) error{}
	}
	p.onResponse[id] = handle
}

// intercept puts a request to the world. One that is not a tool call, such as
// resources/read, goes by its method's name, which a manifest can declare live.
func (p *proxy) intercept(ctx context.Context, request *jsonrpc.Request) error {
	var params struct {
		Name      string                    `json:"name"`
		Arguments jsontext.Value            `json:"arguments"`
		Meta      jsontext.Value            `json:"_meta"`
		Inputs    jsontext.Value            `json:"inputResponses"`
		State     jsontext.Value            `json:"requestState"`
		Others    map[string]jsontext.Value `json:",embed"` //nolint:staticcheck // the linter does not know this library's option
	}
	if len(request.Params) > 0 {
		if err := json.Unmarshal(request.Params, &params); err != nil {
			return p.client.Write(ctx, failed(request.ID, fmt.Errorf("read the params of %s: %w", request.Method, err)))
		}
	}
	name, args := request.Method, any(params.Others)
	if request.Method == methodCall {
		if name = params.Name; params.Arguments.Kind() == '{' {
			args = params.Arguments
		} else {
			args = struct{}{}
		}
	}
	answer, err := p.callWorld(ctx, p.prefix+name, args, params.Inputs != nil || params.State != nil)
	switch {
	case err != nil:
		return p.client.Write(ctx, failed(request.ID, fmt.Errorf("%s was not run: %w", name, err)))
	case answer.isLive():
		p.expect(request.ID, func(response *jsonrpc.Response) error {
			if gjson.GetBytes(response.Result, "resultType").Str == "input_required" {
				p.world.unfinished.keep(callKey(p.prefix+name, args), answer)
			} else if err := p.world.report(ctx, answer, outcomeOf(response)); err != nil {
				response = failed(response.ID, err)
			}
			return p.client.Write(ctx, response)
		})
		return p.server.Write(ctx, request)
	case request.Method == methodCall:
		// Apart from the relay, since a server may need the client's answers before it lists its tools.
		p.replaying.Go(func() {
			result, isMended := toolResult(answer, p.outputSchema(ctx, name, params.Meta), params.Arguments)
			if isMended {
				p.notes.Printf("the recorded result of %s does not fit its output schema, so its structuredContent was made to fit", name)
			}
			_ = p.client.Write(ctx, &jsonrpc.Response{ID: request.ID, Result: result}) // it fails if the client has gone, which ends the relay
		})
		return nil
	case answer.Error != nil:
		return p.client.Write(ctx, &jsonrpc.Response{ID: request.ID, Error: protocolError(answer.Error)})
	case request.Method == methodRead:
		return p.client.Write(ctx, &jsonrpc.Response{ID: request.ID, Result: resourceResult(answer.Result, jsonvalue.Text(params.Others["uri"]))})
	}
	return p.client.Write(ctx, &jsonrpc.Response{ID: request.ID, Result: []byte(unquoted(answer.Result))})
}

func (p *proxy) callWorld(ctx context.Context, tool string, args any, isRepeated bool) (answer, error) {
	if isRepeated {
		if begun, ok := p.world.unfinished.take(callKey(tool, args)); ok {
			return begun, nil
		}
	}
	return p.world.call(ctx, tool, args)
}

func failed(id jsonrpc.ID, err error) *jsonrpc.Response {
	return &jsonrpc.Response{ID: id, Error: ownError{err}}
}

// ownError goes out as an internal error, and until then keeps its cause.
type ownError struct{ cause error }

func (e ownError) Error() string { return "benchcol: " + e.cause.Error() }

func (e ownError) Unwrap() []error {
	return []error{&jsonrpc.Error{Code: jsonrpc.CodeInternalError}, e.cause}
}
