package source

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/benchcol/benchcol/internal/base/encrypt"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// BundleName is the bundle's file name in the repository root.
const BundleName = "otis-benchmark.bundle.age"

// Inside age and zstd, a bundle is this line and then a recording a line.
const bundleHeader = "benchcol-bundle/1\n"

// BundlePath is where a repository's bundle is, if it has one.
func BundlePath(root string) string {
	return filepath.Join(root, BundleName)
}

// EncodeBundle gives the bundle of the recordings of ids. It gives nil if the one
// in root holds exactly these, since encrypting again would change every byte.
func EncodeBundle(root string, key encrypt.Key, ids []string, recordings Recordings) ([]byte, error) {
	if current, err := os.ReadFile(BundlePath(root)); err == nil {
		var held []string
		err := eachInBundle(key, current, func(line []byte) error {
			held = append(held, benchmark.Hash(line))
			return nil
		})
		if err == nil && slices.EqualFunc(held, ids, func(hash, id string) bool { return hash == recordings[id].hash }) {
			return nil, nil
		}
	}

	// One stream, since the turns of a conversation repeat each other.
	var compressed bytes.Buffer
	lines, err := zstd.NewWriter(&compressed, zstd.WithEncoderLevel(zstd.SpeedBetterCompression), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	_, err = io.WriteString(lines, bundleHeader)
	for i := 0; i < len(ids) && err == nil; i++ {
		_, err = lines.Write(append(recordings.bytes(ids[i]), '\n'))
	}
	if err := errors.Join(err, lines.Close()); err != nil {
		return nil, err
	}
	return key.Encrypt(compressed.Bytes())
}

var errBundleFormat = errors.New("not a bundle that this benchcol reads: upgrade benchcol, or run `benchcol pin` again")

// eachInBundle visits nothing until the whole file has proved to be sound.
func eachInBundle(key encrypt.Key, encrypted []byte, visit func(recording []byte) error) error {
	compressed, err := key.Decrypt(encrypted)
	if err != nil {
		return err
	}
	content, err := zstd.NewReader(bytes.NewReader(compressed), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return err
	}
	defer content.Close()
	lines := bufio.NewReader(content)
	if header, _ := lines.ReadString('\n'); header != bundleHeader {
		return errBundleFormat
	}
	for {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return errBundleFormat
		}
		if err := visit(bytes.TrimSpace(line)); err != nil {
			return err
		}
	}
}

// bundleSource is a bundle's path.
type bundleSource string

func (b bundleSource) String() string { return "bundle " + string(b) }

func (b bundleSource) Fetch(_ context.Context, _ *benchmark.Lockfile, cases []benchmark.Case) (Found, error) {
	encrypted, err := os.ReadFile(string(b))
	if errors.Is(err, fs.ErrNotExist) {
		return Found{}, fmt.Errorf("%s: %w; `benchcol pin` writes it when %s is set", b, fs.ErrNotExist, encrypt.Variable)
	}
	if err != nil {
		return Found{}, err
	}
	key, err := encrypt.KeyFromEnv()
	if errors.Is(err, encrypt.ErrNoKey) {
		return Found{}, lockedError{b}
	}
	if err != nil {
		return Found{}, err
	}
	wanted := make(map[string]string, len(cases))
	for _, pinned := range cases {
		wanted[pinned.Hash] = pinned.ID
	}
	found := Found{Recordings: Recordings{}}
	err = eachInBundle(key, encrypted, func(line []byte) error {
		id, isWanted := wanted[benchmark.Hash(line)]
		if !isWanted {
			return nil
		}
		recording, err := benchmark.OpenRecording(line)
		if err != nil {
			return fmt.Errorf("case %s: %w", id, err)
		}
		found.Recordings.Put(id, recording)
		return nil
	})
	return found, err
}

// lockedError is a bundle without its key, which is as good as no bundle.
type lockedError struct{ bundle bundleSource }

func (e lockedError) Error() string {
	return fmt.Sprintf("%s cannot be opened: %v", e.bundle, encrypt.ErrNoKey)
}

func (lockedError) Is(target error) bool { return target == fs.ErrNotExist }
