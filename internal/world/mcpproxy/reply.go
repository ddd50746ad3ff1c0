package mcpproxy

import (
	"context"
	"errors"
	"log"
	"maps"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/tmaxmax/go-sse"
)

// reply answers one POST: as JSON, or as events if anything comes before the answer.
type reply struct {
	to       http.ResponseWriter
	notes    *log.Logger
	isStream bool
}

func (r *reply) Write(ctx context.Context, message jsonrpc.Message) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if answer, ok := message.(*jsonrpc.Response); ok {
		if failure, ok := errors.AsType[*httpFailure](answer.Error); ok {
			r.notes.Print(failure)
			if failure.status != 0 && !r.isStream {
				return r.reject(failure)
			}
		}
		if !r.isStream {
			writeMessage(r.to, http.StatusOK, message)
			return nil
		}
	}
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	r.isStream = true
	r.to.Header().Set("Content-Type", eventStream)
	event := sse.Message{Type: sse.Type("message")}
	event.AppendData(string(data))
	_, err = flushing{r.to}.Write([]byte(event.String()))
	return err
}

// reject repeats the server's own reply, by which a client knows to sign in or to begin a new session.
func (r *reply) reject(failure *httpFailure) error {
	maps.Copy(r.to.Header(), endToEnd(failure.header))
	r.to.WriteHeader(failure.status)
	_, err := r.to.Write(failure.body)
	return err
}

func writeMessage(w http.ResponseWriter, status int, message jsonrpc.Message) {
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		http.Error(w, "benchcol: the answer is not JSON", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(data) // it fails if the client has gone
}

func writeRefusal(w http.ResponseWriter, status int, cause string) {
	writeMessage(w, status, failed(jsonrpc.ID{}, errors.New(cause)))
}

type flushing struct{ to http.ResponseWriter }

func (f flushing) Write(data []byte) (int, error) {
	n, err := f.to.Write(data)
	if err != nil {
		return n, err
	}
	return n, http.NewResponseController(f.to).Flush()
}
