// Package recipe defines the hashes of what an agent shows a model. Baselines
// store them, so a change to a recipe comes with a new version in its first line.
package recipe

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// Masks is what a hash ignores in prose, besides dates, times and UUIDs.
type Masks struct {
	// Patterns are the user's own volatile values.
	Patterns []*regexp.Regexp
	// Surrogates are the case's own values.
	Surrogates []string
}

func (m Masks) apply(text string) string {
	masked, rest := m.cut(nil, text)
	return string(masked) + rest
}

// cut appends the masked text as far as its last mask, and returns the rest.
func (m Masks) cut(out []byte, text string) (masked []byte, rest string) {
	for _, pattern := range m.Patterns {
		text = pattern.ReplaceAllLiteralString(text, mask)
	}
	return maskWords(out, text, m.Surrogates)
}

// Masked is text with a mark in the place of each date, time and UUID.
func Masked(text, mark string) string { return strings.ReplaceAll(Masks{}.apply(text), mask, mark) }

// Prompt hashes the text of a system prompt.
func Prompt(text string, masks Masks) string {
	lines := newBuffer()
	defer lines.release()
	masked, rest := masks.cut(append(*lines, "benchcol-prompt-hash/1\n"...), text)
	*lines = append(append(masked, rest...), '\n')
	return digest(*lines)
}

// Model hashes the requested model and its settings, which are sorted by name.
func Model(name string, settings []genai.Setting) string {
	lines := append(make([]string, 0, 8), name)
	for _, setting := range settings {
		lines = append(lines, setting.Name+"="+setting.Value)
	}
	return hash("benchcol-model-hash/1", lines...)
}

// Run hashes the surface hashes found under one root span, in any order.
func Run(hashes []string) string {
	return hash("benchcol-run-hash/1", slices.Compact(slices.Sorted(slices.Values(hashes)))...)
}

func hash[Line string | []byte](version string, lines ...Line) string {
	text := newBuffer()
	defer text.release()
	*text = append(append(*text, version...), '\n')
	for _, line := range lines {
		*text = append(append(*text, line...), '\n')
	}
	return digest(*text)
}

func digest(text []byte) string {
	sum := sha256.Sum256(text)
	return string(hex.AppendEncode(append(make([]byte, 0, 80), "sha256:"...), sum[:]))
}

// buffer is scratch space. Most of what is hashed is kilobytes long, and
// would otherwise be garbage a moment later.
type buffer []byte

const largestPooledBuffer = 1 << 20

var buffers = sync.Pool{New: func() any { return new(buffer) }}

func newBuffer() *buffer { return buffers.Get().(*buffer) }

func (b *buffer) release() {
	if cap(*b) <= largestPooledBuffer {
		*b = (*b)[:0]
		buffers.Put(b)
	}
}
