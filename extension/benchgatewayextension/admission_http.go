package benchgatewayextension

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
)

var errBody = errors.New("read the body")

func (a *admission) guardHTTP(receiver http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		err := a.withBody(r, func(body *bytes.Buffer) error {
			return a.admit(r.Context(), r.URL.Path, body.Len(), func() string {
				admitted, answer := r.WithContext(r.Context()), &refusalWatcher{ResponseWriter: w}
				admitted.Body = io.NopCloser(body)
				receiver.ServeHTTP(answer, admitted)
				return answer.refusal.String()
			})
		})
		if err != nil {
			refuse(w, r, err)
		}
	})
}

// withBody lets small requests pass while a few large or slow ones are read.
func (a *admission) withBody(r *http.Request, work func(body *bytes.Buffer) error) error {
	return a.bodies.Hold(r.Context(), 1, func() error {
		var body bytes.Buffer
		body.Grow(int(min(max(r.ContentLength, 0), largeBody)) + bytes.MinRead)
		if _, err := body.ReadFrom(io.LimitReader(r.Body, largeBody)); err != nil {
			return fmt.Errorf("%w: %w", errBody, err)
		}
		if body.Len() < largeBody {
			return work(&body)
		}
		return a.largeBodies.Hold(r.Context(), 1, func() error {
			whole, err := io.ReadAll(io.MultiReader(&body, r.Body)) // the receiver limits it
			if err != nil {
				return fmt.Errorf("%w: %w", errBody, err)
			}
			return work(bytes.NewBuffer(whole))
		})
	})
}

// refuse answers as OTLP asks, with a Status in the request's encoding.
func refuse(w http.ResponseWriter, r *http.Request, err error) {
	httpStatus, code := http.StatusServiceUnavailable, codes.Unavailable
	if errors.Is(err, errBody) && !errors.Is(err, os.ErrDeadlineExceeded) {
		httpStatus, code = http.StatusBadRequest, codes.InvalidArgument
	}
	contentType, marshal := "application/x-protobuf", proto.Marshal
	if !strings.HasPrefix(r.Header.Get("Content-Type"), contentType) {
		contentType, marshal = "application/json", protojson.Marshal
	}
	body, _ := marshal(status.New(code, err.Error()).Proto()) // without one, the status says enough
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(httpStatus)
	_, _ = w.Write(body) // the sender may be gone
}

// refusalWatcher keeps the body of a 503.
type refusalWatcher struct {
	http.ResponseWriter
	isRefusal bool
	refusal   strings.Builder
}

func (w *refusalWatcher) WriteHeader(status int) {
	w.isRefusal = status == http.StatusServiceUnavailable
	w.ResponseWriter.WriteHeader(status)
}

func (w *refusalWatcher) Write(data []byte) (int, error) {
	if w.isRefusal {
		w.refusal.Write(data)
	}
	return w.ResponseWriter.Write(data)
}
