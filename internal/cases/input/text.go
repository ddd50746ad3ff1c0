package input

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

var byteOrderMark = []byte("\ufeff")

// readText reads JSON lines, in which a bad line costs only itself, or else
// JSON that is laid out in any other way.
func (r *reader) readText(source *bufio.Reader) error {
	lines := lineReader{source: source}
	for first := true; r.going(); {
		raw, err := lines.next()
		r.place.Line = lines.number
		// Files that were joined with cat keep their byte order marks.
		line := bytes.TrimSpace(bytes.TrimPrefix(raw, byteOrderMark))
		switch tooLarge := errors.Is(err, errTooLarge); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !tooLarge:
			return err
		case len(line) == 0:
			continue
		case first && (tooLarge || opensDocument(line, source)):
			r.place.Line = 0
			return r.readStream(io.MultiReader(bytes.NewReader(raw), source))
		case tooLarge:
			lines.discard()
		default:
			err = r.line(line)
		}
		if first = false; err != nil {
			r.handler.Skip(r.place, err)
		}
	}
	return nil
}

// opensDocument tells the first line of indented JSON from one that is damaged.
func opensDocument(line []byte, rest *bufio.Reader) bool {
	if (line[0] != '{' && line[0] != '[') || jsontext.Value(line).IsValid(jsonvalue.Lenient) {
		return false
	}
	next, _ := rest.Peek(1)
	return len(line) == 1 || line[0] == '[' || bytes.ContainsAny(next, " \t\"")
}

func (r *reader) line(line []byte) error {
	if line[0] != '{' || !jsontext.Value(line).IsValid(jsonvalue.Lenient) {
		return r.readStream(bytes.NewReader(line)) // a list, several values, or a fault to be placed
	}
	return r.document(line)
}

// readStream reads JSON values of any size, by taking their long lists apart.
func (r *reader) readStream(source io.Reader) error {
	s := stream{reader: r, allowance: &allowance{source: source}}
	s.decoder = jsontext.NewDecoder(s.allowance, jsonvalue.Lenient)
	var err error
	for err == nil && r.going() {
		s.allowance.used = 0
		switch s.decoder.PeekKind() {
		case '{':
			err = s.object()
		case '[':
			err = s.list("", "")
		default:
			if _, err = s.decoder.ReadValue(); err == nil {
				err = errUnknownFormat
			}
		}
	}
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case errors.Is(err, errTooLarge):
		return errTooLarge
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("it is not valid JSON: it ends too early")
	case isSyntax:
		return fmt.Errorf("it is not valid JSON at byte %d", syntax.ByteOffset+1)
	}
	return err
}

type stream struct {
	*reader
	decoder   *jsontext.Decoder
	allowance *allowance
}

// longLists are the members whose elements can be read one by one.
var longLists = []string{"resourceSpans", "resource_spans", "resourceLogs", "resource_logs", "batches", "data"}

func (s *stream) object() error {
	if _, err := s.decoder.ReadToken(); err != nil {
		return err
	}
	rest, takenApart := []byte("{"), false
	for s.decoder.PeekKind() != '}' {
		token, err := s.decoder.ReadToken()
		if err != nil {
			return err
		}
		name := token.String()
		opening := string(jsonvalue.Quote(name)) + ":"
		if s.decoder.PeekKind() == '[' && slices.Contains(longLists, name) {
			takenApart, err = true, s.list("{"+opening+"[", "]}")
		} else {
			var value jsontext.Value
			value, err = s.decoder.ReadValue()
			rest = append(append(append(rest, opening...), value...), ',')
		}
		if err != nil {
			return err
		}
	}
	_, err := s.decoder.ReadToken()
	if err == nil && !takenApart {
		s.piece(append(bytes.TrimSuffix(rest, []byte(",")), '}'))
	}
	return err
}

// list makes a document of each element, between before and after.
func (s *stream) list(before, after string) error {
	_, err := s.decoder.ReadToken()
	for err == nil && s.going() && s.decoder.PeekKind() != ']' {
		s.allowance.used = 0
		var element jsontext.Value
		if element, err = s.decoder.ReadValue(); err == nil {
			s.piece(slices.Concat([]byte(before), element, []byte(after)))
		}
	}
	if err == nil {
		_, err = s.decoder.ReadToken()
	}
	return err
}

func (s *stream) piece(document []byte) {
	if err := s.document(document); err != nil {
		s.handler.Skip(s.place, fmt.Errorf("the value that ends at byte %d: %w", s.decoder.InputOffset(), err))
	}
}

// allowance stops a decoder from buffering one value without end.
type allowance struct {
	source io.Reader
	used   int
}

func (a *allowance) Read(into []byte) (int, error) {
	if a.used > maxPieceBytes {
		return 0, errTooLarge
	}
	n, err := a.source.Read(into[:min(len(into), maxPieceBytes/16)])
	a.used += n
	return n, err
}

// checkEncoding refuses text in a legacy encoding, whose letters would be lost.
func checkEncoding(document []byte) error {
	if !utf8.Valid(document) {
		return errors.New("it is not UTF-8; save the file as UTF-8")
	}
	return nil
}
