// Package surrogate replaces personal values by invented ones of the same form.
//
// A surrogate is a keyed permutation of its value, so equal values agree and
// different ones differ, with no table of values to keep or to leak.
package surrogate

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
)

// Key decides every surrogate. Whoever holds it can work values back from them.
type Key [sha256.Size]byte

// NewKey derives a key from a secret.
func NewKey(secret string) Key {
	return sha256.Sum256([]byte("benchcol-surrogate-key/1\n" + secret))
}

// Sum is a keyed hash of data, unrelated to those made for other purposes.
func (k Key) Sum(purpose string, data []byte) [sha256.Size]byte {
	mac := hmac.New(sha256.New, k[:])
	mac.Write([]byte(purpose + "\x00"))
	mac.Write(data)
	return [sha256.Size]byte(mac.Sum(nil))
}

// place is one position of a value: which of radix symbols stands there.
type place struct{ digit, radix int }

// permute maps a value to another with the same radixes. It goes to the value's
// successor in a keyed order of all of them, so none maps to itself.
func (k Key) permute(tweak string, places []place) { k.step(tweak, places, +1) }

// step goes one value forwards or backwards in that order.
func (k Key) step(tweak string, places []place, direction int) {
	const rounds = 6
	for round := range rounds {
		k.feistelRound(tweak, places, round, +1)
	}
	for i := range places {
		p := &places[i]
		moved := p.digit + direction
		if p.digit = (moved + p.radix) % p.radix; p.digit == moved {
			break
		}
	}
	for round := rounds - 1; round >= 0; round-- {
		k.feistelRound(tweak, places, round, -1)
	}
}

// feistelRound shifts every other place by a keyed function of the rest.
func (k Key) feistelRound(tweak string, places []place, round, direction int) {
	seed := []byte{byte(round)}
	for i, p := range places {
		seed = binary.AppendUvarint(seed, uint64(p.radix))
		if i%2 != round%2 {
			seed = binary.AppendUvarint(seed, uint64(p.digit))
		}
	}
	stream := rand.NewChaCha8(k.Sum(tweak, seed))
	for i := round % 2; i < len(places); i += 2 {
		p := &places[i]
		p.digit = (p.digit + p.radix + direction*int(stream.Uint64()%uint64(p.radix))) % p.radix
	}
}
