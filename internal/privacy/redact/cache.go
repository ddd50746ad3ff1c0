package redact

import (
	"hash/maphash"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// digest stands for a text: 128 bits under seeds that never leave the process.
// The cache thereby holds no text but the leaves in which something was found.
type digest [2]uint64

var digestSeeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

func digestOf(text string) digest {
	// Comparable hashes in one go, where String works in blocks and takes twice as long.
	return digest{maphash.Comparable(digestSeeds[0], text), maphash.Comparable(digestSeeds[1], text)}
}

// cacheKey holds everything that a walk's result depends on. Surrogates are not
// among it: they are applied to the findings afterwards, span by span.
type cacheKey struct {
	text   digest
	key    Key
	before detect.Dialogue
	rules  RuleSet
	shown  uint64 // for a search for shown words, their fingerprint
	whole  bool   // the text was split into parts
}

// flatKey is a cacheKey without gaps between its fields, which a map hashes and compares in one go.
type flatKey [6]uint64

func (k *cacheKey) flat() flatKey {
	key := k.key.Bits()<<16 | uint64(k.key.rule)<<8
	if k.whole {
		key++
	}
	return flatKey{k.text[0], k.text[1], key, detect.Key{}.After(k.before).Bits(), uint64(k.rules), k.shown}
}

// cache keeps the pieces of texts that repeat. It has two generations: when the
// young one fills half the budget, the old one is dropped. Nil caches nothing.
type cache struct {
	budget int
	// sightings lets a text in only when it is seen again, so that clean text
	// that never repeats neither allocates nor evicts.
	sightings [1 << 17]atomic.Uint32

	mu         sync.RWMutex
	young, old map[flatKey][]piece
	youngBytes int
}

func newCache(budget int) *cache {
	if budget <= 0 {
		return nil
	}
	return &cache{budget: budget, young: map[flatKey][]piece{}}
}

// get returns pieces that must not be changed.
func (c *cache) get(key cacheKey) ([]piece, bool) {
	if slot, tag := c.sighting(key); slot.Load() != tag {
		return nil, false // as for all new text, at less cost than the maps'
	}
	c.mu.RLock()
	pieces, young := c.young[key.flat()]
	old := false
	if !young {
		pieces, old = c.old[key.flat()]
	}
	c.mu.RUnlock()
	if old {
		c.put(key, pieces)
	}
	return pieces, young || old
}

// offer stores a copy of pieces if the key was offered recently.
func (c *cache) offer(key cacheKey, pieces []piece) {
	if slot, tag := c.sighting(key); slot.Swap(tag) == tag {
		c.add(key, pieces)
	}
}

func (c *cache) sighting(key cacheKey) (slot *atomic.Uint32, tag uint32) {
	sum := key.text[0] ^ key.shown
	return &c.sightings[sum%uint64(len(c.sightings))], uint32(sum >> 32)
}

// add stores a copy of pieces.
func (c *cache) add(key cacheKey, pieces []piece) {
	slot, tag := c.sighting(key)
	slot.Store(tag)
	pieces = slices.Clone(pieces)
	for i := range pieces {
		pieces[i].findings, pieces[i].filter = slices.Clone(pieces[i].findings), slices.Clone(pieces[i].filter)
	}
	c.put(key, pieces)
}

func (c *cache) put(key cacheKey, pieces []piece) {
	size := sizeOf(pieces)
	if size > c.budget/8 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.youngBytes+size > c.budget/2 {
		c.young, c.old, c.youngBytes = map[flatKey][]piece{}, c.young, 0
	}
	c.young[key.flat()] = pieces
	c.youngBytes += size
}

func sizeOf(pieces []piece) int {
	const mapOverhead = 2 * int(unsafe.Sizeof(flatKey{})+unsafe.Sizeof(pieces))
	size := mapOverhead
	for _, p := range pieces {
		size += int(unsafe.Sizeof(p)) + 8*len(p.filter)
		var last *leaf
		for _, f := range p.findings {
			size += int(unsafe.Sizeof(f))
			if f.leaf != last {
				size, last = size+int(unsafe.Sizeof(*f.leaf))+len(f.leaf.text), f.leaf
			}
		}
	}
	return size
}
