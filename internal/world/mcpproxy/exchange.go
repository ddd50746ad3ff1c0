package mcpproxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// exchange is one message to a server on HTTP, and what comes back for it.
//
// Each has an SDK connection of its own, which reads JSON or events and resumes a
// stream that breaks. One that was shared would end at the first 401 or 404.
type exchange struct {
	server *Endpoint
	header http.Header
	// aside takes what the server sends before its answer, such as progress or a request.
	aside func(context.Context, jsonrpc.Message) error

	// reply is the header of the server's reply to the POST.
	reply http.Header
}

// do returns the answer if the message is a call. Its error is an *httpFailure.
func (x *exchange) do(ctx context.Context, message jsonrpc.Message) (*jsonrpc.Response, error) {
	answer, err := x.await(ctx, message)
	if failure, ok := errors.AsType[*httpFailure](err); ok {
		return nil, failure
	}
	if err != nil {
		return nil, &httpFailure{cause: fmt.Sprintf("%s gave no answer that can be read: %v", x.server, err)}
	}
	return answer, nil
}

func (x *exchange) await(ctx context.Context, message jsonrpc.Message) (*jsonrpc.Response, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// The SDK quotes its endpoint in errors, so it is not given the whole URL.
	transport := mcp.StreamableClientTransport{Endpoint: "//" + x.server.url.Host, HTTPClient: &http.Client{Transport: x}, MaxEventSize: longestMessage}
	connection, err := transport.Connect(ctx)
	if err != nil {
		return nil, err
	}
	defer connection.Close()
	err = connection.Write(ctx, message)
	call, ok := message.(*jsonrpc.Request)
	if err != nil || !ok || !call.IsCall() {
		return nil, err
	}
	for {
		received, err := connection.Read(ctx)
		if err != nil {
			return nil, err
		}
		if answer, ok := received.(*jsonrpc.Response); ok && answer.ID == call.ID {
			if _, isServers := errors.AsType[*jsonrpc.Error](answer.Error); answer.Error != nil && !isServers {
				return nil, answer.Error
			}
			return answer, nil
		}
		if !isEventStream(x.reply) {
			return nil, errors.New("its reply is not to this request")
		}
		if err := x.aside(ctx, received); err != nil {
			return nil, err
		}
	}
}

// RoundTrip carries the SDK's POST, and its GETs that resume the reply.
func (x *exchange) RoundTrip(request *http.Request) (_ *http.Response, err error) {
	var body []byte
	if request.Body != nil {
		defer request.Body.Close()
		if body, err = io.ReadAll(request.Body); err != nil {
			return nil, err
		}
	}
	header := request.Header.Clone()
	if name := header.Get(nameHeader); name != "" {
		header.Set(nameHeader, headerText(name)) // the SDK leaves a URI as it is
	}
	maps.Copy(header, x.header)
	response, err := x.server.send(request.Context(), request.Method, header, body)
	if err != nil {
		return nil, err
	}
	if request.Method == http.MethodPost {
		if response.StatusCode/100 != 2 {
			return nil, x.server.rejection(response)
		}
		x.reply = response.Header.Clone()
	}
	response.Header.Del(sessionHeader) // or the SDK would end the session with its connection
	if !isEventStream(response.Header) {
		response.Body = &limitedBody{response.Body, longestMessage}
	}
	return response, nil
}

type limitedBody struct {
	io.ReadCloser
	left int
}

func (b *limitedBody) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	if b.left -= n; b.left < 0 {
		return 0, fmt.Errorf("it is over %d MiB", longestMessage>>20)
	}
	return n, err
}

func isEventStream(header http.Header) bool {
	kind, _, _ := mime.ParseMediaType(header.Get("Content-Type")) // empty if it is malformed
	return kind == eventStream
}
