package gate

import (
	"cmp"
	"slices"
)

// Channel is a tool that carries one case run's work into the next.
type Channel struct {
	Tool string `json:"tool"`
	// Fields of its result held an id that one of the Writers had created.
	Fields  []string `json:"fields"`
	Writers []string `json:"writers"`
	// CaseID is the case that showed it, which is the one to check it on again.
	CaseID string `json:"caseId"`
}

// Probe is what running one case twice showed.
type Probe struct {
	CaseID string    `json:"caseId"`
	Leaks  []Channel `json:"leaks"`
	// Clean tools answered in the second run, with nothing of the first.
	Clean []string `json:"clean"`
	// Incomplete is set if a turn failed, so that the probe is still owed.
	Incomplete bool `json:"incomplete,omitzero"`
}

// Isolation is what the probes so far have shown. Channels outlive versions.
type Isolation struct {
	// VersionID and ManifestDigest are those of the last complete probe.
	VersionID      string    `json:"versionId"`
	ManifestDigest string    `json:"manifestDigest"`
	Open           []Channel `json:"open"`
}

// NeedsProbe also holds for a new manifest, which may have lost a reset or
// gained a live tool.
func (i Isolation) NeedsProbe(key Key) bool {
	return len(i.Open) > 0 || i.VersionID != key.VersionID || i.ManifestDigest != key.ManifestDigest
}

// After is the state once a probe has been made, if one was. A channel closes
// only when its own tool was checked and was clean.
func (i Isolation) After(probe *Probe, key Key) Isolation {
	if probe == nil {
		return i
	}
	open := slices.Clone(probe.Leaks)
	for _, channel := range i.Open {
		leaksAgain := slices.ContainsFunc(probe.Leaks, func(leak Channel) bool { return leak.Tool == channel.Tool })
		if !leaksAgain && (probe.Incomplete || !slices.Contains(probe.Clean, channel.Tool)) {
			open = append(open, channel)
		}
	}
	slices.SortFunc(open, func(a, b Channel) int { return cmp.Compare(a.Tool, b.Tool) })
	if i.Open = open; !probe.Incomplete {
		i.VersionID, i.ManifestDigest = key.VersionID, key.ManifestDigest
	}
	return i
}

// Close shuts a tool's channel, and reports whether it was open. The next job
// then probes again, so a leak that is still there reopens.
func (i *Isolation) Close(tool string) bool {
	left := slices.DeleteFunc(slices.Clone(i.Open), func(c Channel) bool { return c.Tool == tool })
	if len(left) == len(i.Open) {
		return false
	}
	*i = Isolation{Open: left}
	return true
}
