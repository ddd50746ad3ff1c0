// Package mcpproxy stands between an agent and an MCP server on stdio during a
// run, so that the world answers the server's tools.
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
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	methodCall = "tools/call"
	methodList = "tools/list"
)

// describing lists the requests that only describe the server or the session.
// Any other goes to the world, so a method that MCP gains later is not live.
var describing = map[string]bool{
	"initialize": true, "server/discover": true, "ping": true, "logging/setLevel": true, "subscriptions/listen": true,
	methodList: true, "prompts/list": true, "prompts/get": true, "resources/list": true, "resources/templates/list": true,
}

type proxy struct {
	client, server mcp.Connection
	world          *world
	prefix         string

	mu sync.Mutex
	// onResponse holds what to do with the server's answer to a relayed request.
	onResponse map[jsonrpc.ID]func(*jsonrpc.Response) error
	outputs    map[string]outputShape
}

// relayBetween relays until the client hangs up. It is an error if the server does first.
func relayBetween(ctx context.Context, toClient, toServer mcp.Transport, answers *world, prefix string) error {
	server, err := toServer.Connect(ctx)
	if err != nil {
		return fmt.Errorf("start the MCP server: %w", err)
	}
	defer server.Close()
	client, err := toClient.Connect(ctx)
	if err != nil {
		return err
	}
	defer client.Close()
	p := &proxy{
		client: client, server: server, world: answers, prefix: prefix,
		onResponse: map[jsonrpc.ID]func(*jsonrpc.Response) error{}, outputs: map[string]outputShape{},
	}

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	ended := make(chan error, 2)
	go func() { ended <- relay(ctx, client, p.fromClient) }()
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
	request, ok := message.(*jsonrpc.Request)
	switch {
	case !ok, !request.IsCall() && strings.HasPrefix(request.Method, "notifications/"):
	case !request.IsCall():
		return nil // a server might act on it, and it cannot be answered
	case request.Method == methodList:
		p.expect(request.ID, p.learnOutputs)
	case !describing[request.Method]:
		return p.intercept(ctx, request)
	}
	return p.server.Write(ctx, message)
}

func (p *proxy) fromServer(ctx context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		p.mu.Lock()
		handle := p.onResponse[response.ID]
		delete(p.onResponse, response.ID)
		p.mu.Unlock()
		if handle != nil {
			if err := handle(response); err != nil {
				message = failed(response.ID, err)
			}
		}
	}
	return p.client.Write(ctx, message)
}

func (p *proxy) expect(id jsonrpc.ID, handle func(*jsonrpc.Response) error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.onResponse[id] = handle
}

// intercept puts a request to the world. One that is not a tool call, such as
// resources/read, goes by its method's name, which a manifest can declare live.
func (p *proxy) intercept(ctx context.Context, request *jsonrpc.Request) error {
	var params struct {
		Name      string                    `json:"name"`
		Arguments jsontext.Value            `json:"arguments"`
		Meta      jsontext.Value            `json:"_meta"`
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
	answer, err := p.world.call(ctx, p.prefix+name, args)
	switch {
	case err != nil:
		return p.client.Write(ctx, failed(request.ID, fmt.Errorf("%s was not run: %w", name, err)))
	case answer.isLive():
		p.expect(request.ID, func(response *jsonrpc.Response) error { return p.world.report(ctx, answer, outcomeOf(response)) })
		return p.server.Write(ctx, request)
	case request.Method == methodCall:
		p.mu.Lock()
		shape := p.outputs[name]
		p.mu.Unlock()
		return p.client.Write(ctx, &jsonrpc.Response{ID: request.ID, Result: toolResult(answer, shape)})
	case answer.Error != nil:
		return p.client.Write(ctx, failed(request.ID, errors.New(answer.Error.Message)))
	}
	return p.client.Write(ctx, &jsonrpc.Response{ID: request.ID, Result: []byte(unquoted(answer.Result))})
}

func (p *proxy) learnOutputs(response *jsonrpc.Response) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	for name, shape := range outputShapes(response.Result) {
		p.outputs[name] = shape
	}
	return nil
}

func failed(id jsonrpc.ID, err error) *jsonrpc.Response {
	return &jsonrpc.Response{ID: id, Error: &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "benchcol: " + err.Error()}}
}
