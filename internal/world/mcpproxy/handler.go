package mcpproxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// handler is the proxy for a client on HTTP. Sessions are between client and
// server: every request goes on with the client's own headers.
type handler struct {
	server *Endpoint
	// path is the only one that is served.
	path string
	// world is nil outside a run. Calls are then refused, unless passes is set.
	world  *world
	passes bool
	prefix string
	notes  *log.Logger
	tools  catalog
}

var errNoRun = errors.New("this listener was not started by a run's worker, so it cannot tell whether the call is part of a run; " +
	`name the server in the manifest's "mcpServers", or give --pass-through to run real tools`)

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case strings.TrimSuffix(r.URL.Path, "/") != strings.TrimSuffix(h.path, "/"):
		// Not noted, since clients look for OAuth's metadata unasked.
		writeRefusal(w, http.StatusNotFound, "only the MCP server's own URL is served, with nothing added to its path")
	case r.Method == http.MethodPost:
		h.servePost(w, r)
	case r.Method == http.MethodDelete:
		h.forward(w, r, nil)
	// The older HTTP+SSE transport opens with a bare GET, whose reply names a URL that is not the proxy's.
	case r.Method == http.MethodGet && (r.Header.Get(sessionHeader) != "" || r.Header.Get(lastEventHeader) != ""):
		h.forward(w, r, nil)
	default:
		w.Header().Set("Allow", "POST, DELETE")
		writeRefusal(w, http.StatusMethodNotAllowed, "only streamable HTTP is served, and a GET only within a session")
	}
}

func (h *handler) servePost(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, longestMessage))
	if _, isTooLong := errors.AsType[*http.MaxBytesError](err); isTooLong {
		h.refuse(w, http.StatusRequestEntityTooLarge, fmt.Sprintf("the message is over %d MiB", longestMessage>>20))
		return
	}
	if err == nil && h.passes {
		h.forward(w, r, body)
		return
	}
	var message jsonrpc.Message
	if err == nil {
		message, body, err = readMessage(body)
	}
	if err != nil {
		h.refuse(w, http.StatusBadRequest, err.Error())
		return
	}
	switch request, treatment := treatmentOf(message); {
	case treatment == dropped:
		w.WriteHeader(http.StatusAccepted)
	case treatment == passed, treatment == studied && h.world == nil:
		h.forward(w, r, body)
	case h.world == nil:
		h.notes.Printf("refused %.100q: %v", request.Method, errNoRun)
		writeMessage(w, http.StatusOK, failed(request.ID, errNoRun))
	default:
		h.relay(w, r, request)
	}
}

// readMessage also writes the message anew, so that the server cannot read it otherwise, as by a key that is there twice.
func readMessage(body []byte) (message jsonrpc.Message, plain []byte, err error) {
	if jsontext.Value(body).Kind() == '[' {
		return nil, nil, errors.New("a batch is not taken: send each message in a request of its own")
	}
	if message, err = jsonrpc.DecodeMessage(body); err != nil || !jsonvalue.Valid(string(body)) {
		return nil, nil, errors.New("the body is no MCP message")
	}
	plain, err = jsonrpc.EncodeMessage(message)
	return message, plain, err
}

// forward passes a request on, and its reply back as it comes.
func (h *handler) forward(w http.ResponseWriter, r *http.Request, body []byte) {
	response, err := h.server.withQuery(r.URL.Query()).send(r.Context(), r.Method, endToEnd(r.Header), body)
	if err != nil {
		if r.Context().Err() == nil {
			h.refuse(w, http.StatusBadGateway, err.Error())
		}
		return
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden {
		h.notes.Printf("%s answered %d %s", h.server, response.StatusCode, http.StatusText(response.StatusCode))
	}
	maps.Copy(w.Header(), endToEnd(response.Header))
	w.WriteHeader(response.StatusCode)
	if isEventStream(response.Header) {
		_, _ = flushing{w}.Write(nil) // the client waits for the header
		_, err = io.Copy(flushing{w}, response.Body)
	} else {
		_, err = io.Copy(w, response.Body)
	}
	if err != nil {
		panic(http.ErrAbortHandler) // net/http's way to show the client that the reply broke off
	}
}

// relay is the proxy for the length of one request.
func (h *handler) relay(w http.ResponseWriter, r *http.Request, request *jsonrpc.Request) {
	p := &proxy{client: &reply{to: w, notes: h.notes}, world: h.world, prefix: h.prefix, notes: h.notes, tools: &h.tools}
	p.server = writerFunc(func(ctx context.Context, message jsonrpc.Message) error {
		call, _ := message.(*jsonrpc.Request) // the client's, or the proxy's own listing
		header := endToEnd(r.Header)
		maps.DeleteFunc(header, func(name string, _ []string) bool {
			describesCall := name == "Mcp-Method" || name == nameHeader || strings.HasPrefix(name, "Mcp-Param-")
			return name == "Accept" || name == lastEventHeader || describesCall && call != request
		})
		answer, err := (&exchange{server: h.server.withQuery(r.URL.Query()), header: header, aside: p.fromServer}).do(ctx, call)
		if err != nil {
			answer = failed(call.ID, err)
		}
		return p.fromServer(ctx, answer)
	})
	_ = p.fromClient(r.Context(), request) // it fails if the client has gone
	p.replaying.Wait()
}

func (h *handler) refuse(w http.ResponseWriter, status int, cause string) {
	h.notes.Print(cause)
	writeRefusal(w, status, cause)
}

// endToEnd leaves out the headers that are about one connection, or the bytes on it.
func endToEnd(header http.Header) http.Header {
	kept := header.Clone()
	for name := range strings.SplitSeq(strings.Join(header.Values("Connection"), ","), ",") {
		kept.Del(strings.TrimSpace(name))
	}
	for _, name := range []string{
		"Connection", "Keep-Alive", "Proxy-Authenticate", "Proxy-Authorization", "Proxy-Connection", "Te", "Trailer", "Transfer-Encoding", "Upgrade",
		"Accept-Encoding", "Content-Encoding", "Content-Length", "Expect", "Origin", "Alt-Svc",
	} {
		kept.Del(name)
	}
	return kept
}
