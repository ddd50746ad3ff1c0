package tape

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"time"
)

// Exchange is one call of a real model.
type Exchange struct {
	// Both are JSON. A stream has been put together, and Gemini's request names its model.
	Request, Response []byte
	Start, End        time.Time
	// Failure says why there is no Response, in words that are no case text. Only a Holder sees those.
	Failure string
}

// StartRelay listens on loopback, and passes everything on to the providers unchanged. It shows
// see each model call that was answered, several at once. The caller must Close it.
func StartRelay(live *Live, see func(Exchange)) (*Server, error) {
	s := &Server{live: live}
	s.handle = func(w http.ResponseWriter, r *http.Request, c *call) {
		if c.api == nil || c.parse() != nil {
			live.forward(w, r, c, nil)
			return
		}
		var heard bytes.Buffer
		start := time.Now()
		// Also when the agent hangs up, as it may once it has the stream's last event.
		defer func() {
			if answer, err := c.api.answerIn(heard.Bytes()); err == nil {
				see(Exchange{Request: c.sent.encode(), Response: []byte(answer.Raw), Start: start, End: time.Now()})
			}
		}()
		live.forward(w, r, c, func(response *http.Response) error {
			if response.StatusCode == http.StatusOK {
				response.Body = struct {
					io.Reader
					io.Closer
				}{io.TeeReader(io.LimitReader(response.Body, maxBodyBytes), &heard), response.Body}
			}
			return nil
		})
	}
	return s.listen()
}

// Drain is Close for a relay whose agent has gone. It first lets the last calls be seen.
func (s *Server) Drain() {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	if s.server.Shutdown(ctx) != nil {
		_ = s.Close() // what is still under way has no agent to go to
	}
}
