package source

import (
	"fmt"

	"github.com/klauspost/compress/zstd"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// Both are safe for concurrent use, and fail only on options that are invalid.
var (
	packer, _   = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	unpacker, _ = zstd.NewReader(nil)
)

// Recordings holds recordings by case id. It keeps them compressed, since a
// decoded version would take most of a run's memory.
type Recordings map[string]packed

type packed struct {
	hash string
	data []byte
}

// Put keeps a recording as the one of case id.
func (r Recordings) Put(id string, recording *benchmark.Sealed) {
	// The copy drops the room that the packer set aside.
	r[id] = packed{recording.Hash, append([]byte(nil), packer.EncodeAll(recording.Bytes, nil)...)}
}

// Has reports whether a case's recording is held.
func (r Recordings) Has(id string) bool {
	_, held := r[id]
	return held
}

// Open decodes a case's recording, or gives nil if none is held.
func (r Recordings) Open(id string) *benchmark.Sealed {
	if !r.Has(id) {
		return nil
	}
	recording, err := benchmark.OpenRecording(r.bytes(id))
	if err != nil {
		panic(fmt.Sprintf("source: case %s was a recording when it was put: %v", id, err))
	}
	return recording
}

func (r Recordings) bytes(id string) []byte {
	data, _ := unpacker.DecodeAll(r[id].data, nil) // Put packed it
	return data
}
