package benchredactprocessor

import (
	"errors"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/privacy/redact"
)

// records reads the redaction records of one batch, each distinct one once.
type records struct {
	mode                 SurrogateMode
	parsed               map[string]parsedRecord
	malformed, oversized int64
}

type parsedRecord struct {
	surrogates *redact.Literals
	err        error
}

// take returns the surrogates of the span or log record with these attributes.
// The record passes unredacted, so it stays only if it is valid and kept.
func (r *records) take(attrs pcommon.Map) (surrogates *redact.Literals) {
	if _, ok := attrs.Get(benchspan.Redaction); !ok {
		return nil
	}
	first := true
	attrs.RemoveIf(func(key string, value pcommon.Value) bool {
		if key != benchspan.Redaction {
			return false
		}
		if !first || r.mode == SurrogatesIgnore {
			return true
		}
		first = false
		record := r.parse(value.Str())
		switch {
		case errors.Is(record.err, redact.ErrRecordTooLarge):
			r.oversized++
		case record.err != nil:
			r.malformed++
		}
		surrogates = record.surrogates
		return record.err != nil || r.mode == SurrogatesMask
	})
	return surrogates
}

func (r *records) parse(encoded string) parsedRecord {
	parsed, ok := r.parsed[encoded]
	if !ok {
		record, err := redact.ParseRecord(encoded)
		parsed = parsedRecord{redact.NewLiterals(record.Surrogates), err}
		if r.parsed == nil {
			r.parsed = map[string]parsedRecord{}
		}
		r.parsed[encoded] = parsed
	}
	return parsed
}
