package playback

import (
	"slices"
	"strings"
)

// alike is same, but allows for a real value in the agent's own text, such as
// an address in a tool's description, of which the recording has the surrogate.
func (p *Playback) alike(same func(recorded, sent string) bool, recorded, sent string) bool {
	return same(recorded, sent) || (p.hasSurrogatesFor(recorded, sent) && same(recorded, p.key.AsRecorded(sent, recorded)))
}

func (p *Playback) hasSurrogatesFor(recorded, sent string) bool {
	isReplaced := func(value string) bool { return strings.Contains(recorded, value) && !strings.Contains(sent, value) }
	return p.key != nil && slices.ContainsFunc(p.recording.Redaction.Surrogates, isReplaced)
}
