package detect

import (
	"encoding/binary"
	"hash/maphash"
)

// keyMemo remembers recent keys by hash. A document repeats few keys many times.
type keyMemo [1 << 11]memoSlot

type memoSlot struct {
	hash  uint64
	word  uint64 // the name's hash as a word, if it is one that Dismiss takes
	key   Key
	plain bool // Dismiss takes it, whatever its words
}

var keySeed = maphash.MakeSeed()

// maxKeyLength bounds the tail of a name that is read for its meaning.
const maxKeyLength = 96

// Child returns the key of the member called name of a value whose key is parent.
func (s *Scanner) Child(parent Key, name string) Key { return s.memo(parent, name).key }

// Member is Child and Dismiss in one, for the name of a JSON member.
func (s *Scanner) Member(parent Key, name string) (key Key, dismissed bool) {
	slot := s.memo(parent, name)
	if slot.word != 0 {
		s.Filter.add(slot.word)
	}
	return slot.key, slot.word != 0
}

// IsPlainName reports whether Dismiss takes a name.
func (s *Scanner) IsPlainName(name string) bool { return s.memo(Key{}, name).plain }

// UnshownMember is Member for the search of shown words: it dismisses a plain name that is none of them.
func (s *Scanner) UnshownMember(parent Key, name string, shown *Shown) (key Key, dismissed bool) {
	slot := s.memo(parent, name)
	return slot.key, slot.word != 0 && shown.lookUp(slot.word) == 0
}

func (s *Scanner) memo(parent Key, name string) *memoSlot {
	if s.keys == nil {
		s.keys = new(keyMemo)
	}
	name = name[max(0, len(name)-maxKeyLength):]
	hash := mix(hashName(name), uint64(parent.role)<<8|uint64(parent.flags))
	slot := &s.keys[hash%uint64(len(s.keys))]
	if slot.hash != hash {
		// The slot beside it is a second place, so that two frequent keys do not drive each other out.
		other := &s.keys[hash%uint64(len(s.keys))^1]
		if other.hash == hash {
			return other
		}
		if slot.hash != 0 {
			*other = *slot
		}
		*slot = memoSlot{hash: hash, key: parent.Unnamed()}
		if !parent.has(evidence) {
			slot.key = child(parent, name)
		}
		slot.plain = isDismissible(name)
		if w := wordAt(name, 0); w.end == len(name) && slot.plain {
			slot.word = w.hash
		}
	}
	return slot
}

// nameSecret keeps a sender from choosing two names that share a hash.
var nameSecret = maphash.String(keySeed, "")

// hashName reads the usual short name in two overlapping halves, without a call.
func hashName(name string) uint64 {
	n := len(name)
	var first, last uint64
	switch {
	case n < 4 || n > 16:
		return maphash.Comparable(keySeed, name)
	case n < 8:
		first, last = uint64(binary.LittleEndian.Uint32([]byte(name[:4]))), uint64(binary.LittleEndian.Uint32([]byte(name[n-4:])))
	default:
		first, last = binary.LittleEndian.Uint64([]byte(name[:8])), binary.LittleEndian.Uint64([]byte(name[n-8:]))
	}
	return mix(mix(nameSecret+uint64(n), first), last)
}
