package record

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"os"

	"github.com/klauspost/compress/zstd"
)

// Both fail only on options that are invalid.
var (
	packer, _   = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	unpacker, _ = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
)

// spool holds the input on disk until all of it has been read, since a trace's
// last span may be in the last file. What it holds is still personal, so it is
// encrypted under a key that dies with the process.
type spool struct {
	file   *os.File
	cipher cipher.Block
	size   int64
}

// extent is where the spool put something.
type extent struct {
	offset int64
	length int32
}

func newSpool() (*spool, error) {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // it never fails
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp("", "benchcol-record-")
	if err != nil {
		return nil, fmt.Errorf("make a temporary file (TMPDIR says where): %w", err)
	}
	_ = os.Remove(file.Name()) // Windows allows it only after close
	return &spool{file: file, cipher: block}, nil
}

func (s *spool) close() {
	_ = s.file.Close() // nothing in it is wanted
	_ = os.Remove(s.file.Name())
}

func (s *spool) crypt(data []byte, offset int64) {
	var counter [aes.BlockSize]byte
	binary.BigEndian.PutUint64(counter[:], uint64(offset))
	cipher.NewCTR(s.cipher, counter[:]).XORKeyStream(data, data)
}

func (s *spool) put(data []byte) (extent, error) {
	packed := packer.EncodeAll(data, nil)
	at := extent{s.size, int32(len(packed))}
	s.crypt(packed, at.offset)
	if _, err := s.file.WriteAt(packed, at.offset); err != nil {
		return at, fmt.Errorf("write a temporary file (TMPDIR says where): %w", err)
	}
	s.size += int64(len(packed))
	return at, nil
}

func (s *spool) get(at extent) ([]byte, error) {
	packed := make([]byte, at.length)
	_, readErr := s.file.ReadAt(packed, at.offset)
	s.crypt(packed, at.offset)
	data, err := unpacker.DecodeAll(packed, nil)
	return data, errors.Join(readErr, err)
}
