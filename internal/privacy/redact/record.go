package redact

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const recordVersion = 1

// Limits of a record. One that is past any of them is no record.
const (
	MaxRecordBytes    = 4 << 20
	MaxSurrogates     = 50_000
	MaxSurrogateBytes = 16 << 10
)

// ErrRecordTooLarge is wrapped by the error for a record that is past a limit.
var ErrRecordTooLarge = errors.New("redaction record is too large")

// Record names the surrogates of one case: the strings that look personal but
// are invented.
type Record struct {
	Version    int      `json:"version"`
	Surrogates []string `json:"surrogates"`
}

// NewRecord returns the record of these surrogates, sorted and without repeats,
// so that equal sets encode alike. It leaves out what no record may hold: the
// empty string and strings longer than MaxSurrogateBytes.
func NewRecord(surrogates []string) Record {
	kept := slices.DeleteFunc(append([]string{}, surrogates...), func(s string) bool {
		return s == "" || len(s) > MaxSurrogateBytes
	})
	slices.Sort(kept)
	return Record{Version: recordVersion, Surrogates: slices.Compact(kept)}
}

// Encode returns the value of the otis.bench.redaction attribute.
func (r Record) Encode() string {
	encoded, _ := json.Marshal(r, jsontext.AllowInvalidUTF8(true)) // strings and an int always encode
	return string(encoded)
}

// ParseRecord reads the value of the otis.bench.redaction attribute. Its errors
// never quote the value. Unknown members are refused, since they would carry
// text past the redactor.
func ParseRecord(encoded string) (Record, error) {
	if len(encoded) > MaxRecordBytes {
		return Record{}, fmt.Errorf("%w: %d bytes, and the limit is %d", ErrRecordTooLarge, len(encoded), MaxRecordBytes)
	}
	var record Record
	if json.Unmarshal([]byte(encoded), &record, json.RejectUnknownMembers(true)) != nil {
		return Record{}, errors.New(`redaction record is not of the form {"version":1,"surrogates":["..."]}`)
	}
	if record.Version != recordVersion {
		return Record{}, fmt.Errorf("redaction record is not of version %d", recordVersion)
	}
	if len(record.Surrogates) > MaxSurrogates {
		return Record{}, fmt.Errorf("%w: %d surrogates, and the limit is %d", ErrRecordTooLarge, len(record.Surrogates), MaxSurrogates)
	}
	for _, surrogate := range record.Surrogates {
		if len(surrogate) > MaxSurrogateBytes {
			return Record{}, fmt.Errorf("%w: a surrogate of %d bytes, and the limit is %d", ErrRecordTooLarge, len(surrogate), MaxSurrogateBytes)
		}
	}
	return record, nil
}
