package input

import (
	"bufio"
	"errors"
	"io"
)

// lineReader differs from bufio.Scanner in going on after an overlong line.
type lineReader struct {
	source *bufio.Reader
	line   []byte
	number int
}

// next returns a line that is valid until the next call, or the reader's error.
// With errTooLarge it returns the start of the line, and leaves the rest unread.
func (r *lineReader) next() ([]byte, error) {
	r.line = r.line[:0]
	r.number++
	for len(r.line) <= maxPieceBytes {
		piece, err := r.source.ReadSlice('\n')
		r.line = append(r.line, piece...)
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			continue
		case err != nil && (!errors.Is(err, io.EOF) || len(r.line) == 0):
			return nil, err
		}
		return r.line, nil
	}
	return r.line, errTooLarge
}

// discard passes over the rest of an overlong line.
func (r *lineReader) discard() {
	for err := bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		_, err = r.source.ReadSlice('\n')
	}
}
