package mcpproxy

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"log"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

const (
	longestMessage = 64 << 20
	// mostNotes keeps them within a pipe's buffer, since a client need not read stderr.
	mostNotes = 20
)

// stdio is a transport that survives lines which are no messages. The SDK's own ends at the first.
func stdio(peer string, from io.Reader, to io.WriteCloser, notes *log.Logger) mcp.Transport {
	lines := &messageLines{peer: peer, from: bufio.NewReaderSize(from, 64<<10), notes: notes}
	return &mcp.IOTransport{Reader: io.NopCloser(lines), Writer: to, MaxLineLength: -1}
}

// messageLines reads the lines that hold a message or a batch, and notes the others.
type messageLines struct {
	peer   string
	from   *bufio.Reader
	notes  *log.Logger
	noted  int
	unread []byte
	err    error
}

func (l *messageLines) Read(into []byte) (int, error) {
	for len(l.unread) == 0 {
		if l.err != nil {
			return 0, l.err
		}
		switch line, isWhole := l.next(); {
		case !isWhole:
			l.note("left out a line of over %d MiB from the %s: %.200q", longestMessage>>20, l.peer, line)
		case isMessage(line):
			l.unread = slices.Concat(line, []byte{'\n'})
		case len(line) > 0:
			l.note("left out a line from the %s that is no MCP message: %.200q", l.peer, line)
		}
	}
	n := copy(into, l.unread)
	l.unread = l.unread[n:]
	return n, nil
}

func (l *messageLines) note(format string, values ...any) {
	if l.noted++; l.noted <= mostNotes {
		l.notes.Printf(format, values...)
	}
}

func (l *messageLines) next() (line []byte, isWhole bool) {
	for {
		piece, err := l.from.ReadSlice('\n')
		if len(line) <= longestMessage {
			line = append(line, piece...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			l.err = err
			return bytes.TrimSpace(line), len(line) <= longestMessage
		}
	}
}

func isMessage(line []byte) bool {
	if !jsonvalue.Valid(string(line)) {
		return false
	}
	batch := gjson.ParseBytes(line).Array()
	return len(batch) > 0 && !slices.ContainsFunc(batch, func(message gjson.Result) bool {
		_, err := jsonrpc.DecodeMessage([]byte(message.Raw))
		return err != nil
	})
}
