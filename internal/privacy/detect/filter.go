package detect

import "math/bits"

// WordFilter is a Bloom filter of a text's words. It lets a later search for
// the names that a span has shown pass over texts that cannot hold them.
type WordFilter []uint64

// FilterSize returns the length of the filter for a text: about four bits a
// byte, at which under 0.2% of absent words seem present in ordinary prose.
func FilterSize(textBytes int) int { return 1 << bits.Len(uint(textBytes/24)) }

func (f WordFilter) index(hash uint64) int { return int(hash>>24) & (len(f) - 1) }

func filterMask(hash uint64) uint64 { return 1<<(hash>>58) | 1<<(hash>>52&63) | 1<<(hash>>46&63) }

func (f WordFilter) add(hash uint64) {
	if len(f) > 0 {
		f[f.index(hash)] |= filterMask(hash)
	}
}
